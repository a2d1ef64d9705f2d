import sys
from pathlib import Path
from typing import Annotated

import typer

from rparity.cli.options import Templates


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An output folder with a results.json.")],
    templates: Templates = None,
) -> None:
    """Render a report again from its results.json alone."""
    from rparity.cli.finish import list_files
    from rparity.workflows.report import read_evidence, render_again

    evidence = read_evidence(folder)
    if not evidence.is_as_sealed:
        print(
            "rparity: results.json was changed after the run. The report says so, and will not verify.", file=sys.stderr
        )
    published = render_again(evidence, folder, templates)
    list_files(published)
    if published.pdf_error:
        raise published.pdf_error
