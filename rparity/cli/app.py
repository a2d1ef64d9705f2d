"""The `rparity` command."""

import sys

import typer

from rparity.cli.commands import audit, init, record, report, robustness, run, score, validate, verify
from rparity.errors import RparityError

BAD_INPUT = 2

app = typer.Typer(
    help="R's own numbers in Python, proved against real R, with a PDF validation report.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (run, init, record, audit, validate, score, robustness, report, verify):
    app.command(module.__name__.rpartition(".")[2])(module.command)


def main() -> None:
    try:
        app()
    except (RparityError, OSError) as error:
        print(f"rparity: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
