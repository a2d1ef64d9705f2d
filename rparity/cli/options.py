"""The options that every command with a report shares."""

from pathlib import Path
from typing import Annotated

import typer

PANEL = "Report"

Title = Annotated[str | None, typer.Option("--title", help="The report's title.", rich_help_panel=PANEL)]
Organisation = Annotated[
    str | None, typer.Option("--organisation", help="Who issues the report.", rich_help_panel=PANEL)
]
Logo = Annotated[
    Path | None, typer.Option("--logo", metavar="FILE", help="An image for the first page.", rich_help_panel=PANEL)
]
Templates = Annotated[
    Path | None, typer.Option("--templates", metavar="DIR", help="Templates that replace ours.", rich_help_panel=PANEL)
]
Narrative = Annotated[
    Path | None,
    typer.Option(
        "--narrative",
        metavar="FILE",
        help="Your words, in TOML: the model's identity and purpose, an opinion, and responses to findings.",
        rich_help_panel=PANEL,
    ),
]
NoReport = Annotated[
    bool, typer.Option("--no-report", help="Write the results, but no HTML or PDF.", rich_help_panel=PANEL)
]
