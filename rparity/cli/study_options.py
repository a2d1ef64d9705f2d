"""The options that override a study file, for the commands that run one."""

from pathlib import Path
from typing import Annotated

import typer

PANEL = "In place of the study file's"

Iterations = Annotated[
    int | None, typer.Option(metavar="N", help="The number of splits, or of rounds of folds.", rich_help_panel=PANEL)
]
Seed = Annotated[int | None, typer.Option(metavar="S", help="The seed.", rich_help_panel=PANEL)]
RVersion = Annotated[
    str | None, typer.Option(metavar="3.3|4", help="Whose sampler and forest to follow.", rich_help_panel=PANEL)
]
Data = Annotated[Path | None, typer.Option(metavar="FILE", help="The data file.", rich_help_panel=PANEL)]
