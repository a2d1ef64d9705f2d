"""The `rparity` command."""

import importlib
import pkgutil
import sys

import typer

from rparity.cli import commands
from rparity.errors import RparityError

BAD_INPUT = 2

app = typer.Typer(
    help="R's own numbers in Python, proved against real R, with a PDF validation report.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)


def main() -> None:
    try:
        app()
    except (RparityError, OSError) as error:
        print(f"rparity: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
