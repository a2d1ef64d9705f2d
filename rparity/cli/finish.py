"""How every command that writes an output folder ends."""

import sys
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from rparity.workflows.publish import Published

FAILED = 1


def list_files(published: "Published") -> None:
    for path in published.files:
        print(f"Wrote {path}")


def finish(published: "Published") -> None:
    """List the files and set the exit status. A failed check outranks a missing PDF."""
    list_files(published)
    if published.results.verdict == "fail":
        if published.pdf_error:
            print(f"rparity: {published.pdf_error}", file=sys.stderr)
        raise typer.Exit(FAILED)
    if published.pdf_error:
        raise published.pdf_error
