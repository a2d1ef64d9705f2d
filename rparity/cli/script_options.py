"""The arguments that a user's own scripts are given."""

import shlex
import sys
from typing import Annotated

import typer

from rparity.errors import InputError

RArguments = Annotated[str, typer.Option(metavar="TEXT", help="R's arguments, split as a shell would.")]
PythonArguments = Annotated[str, typer.Option(metavar="TEXT", help="The port's arguments, split as a shell would.")]


def split_arguments(text: str, option: str) -> list[str]:
    """No shell runs, so nothing is expanded. On Windows a backslash belongs to a path."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""
    try:
        return list(lexer)
    except ValueError as error:
        raise InputError(f"{option} cannot be split into arguments: {str(error).lower()}.") from None
