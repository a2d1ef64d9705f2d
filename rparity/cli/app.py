"""The `rparity` command."""

import gc
import sys

import typer

from rparity.cli.commands import audit, init, record, report, robustness, run, score, validate, verify
from rparity.errors import RparityError

BAD_INPUT = 2
# Loading the libraries makes many objects that all stay, so a search for garbage among the old ones should be rare.
COLLECTOR_THRESHOLDS = (700, 10, 1000)

app = typer.Typer(
    help="R's own numbers in Python, proved against real R, with a PDF validation report.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (run, init, record, audit, validate, score, robustness, report, verify):
    app.command(module.__name__.rpartition(".")[2])(module.command)


def main() -> None:
    gc.set_threshold(*COLLECTOR_THRESHOLDS)
    try:
        app()
    except (RparityError, OSError) as error:
        print(f"rparity: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    finally:
        gc.freeze()  # nor is it worth a last look on the way out
