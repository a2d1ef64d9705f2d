"""The issuer's own words: the file given with --narrative, as results.json stores it."""

import datetime
from typing import Annotated

from pydantic import BeforeValidator, StringConstraints

from rparity.results.base import Part

MAX_LINE_CHARACTERS = 200
MAX_TEXT_CHARACTERS = 50_000


def _whole_number_as_text(value: object) -> object:
    """`version = 3` is plain enough, but 3.10 would lose its 0, so it must be quoted."""
    return str(value) if type(value) is int else value


Line = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=MAX_LINE_CHARACTERS),
    BeforeValidator(_whole_number_as_text),
]
Markdown = Annotated[str, StringConstraints(max_length=MAX_TEXT_CHARACTERS)]


class ModelCard(Part):
    name: Line = ""
    id: Line = ""
    version: Line = ""
    owner: Line = ""
    developer: Line = ""
    purpose: Markdown = ""
    limitations: Markdown = ""


class Validator(Part):
    name: Line = ""
    opinion: Markdown = ""


class Response(Part):
    """`date` is when the action is due."""

    response: Markdown = ""
    owner: Line = ""
    date: datetime.date | None = None


class Narrative(Part):
    """`findings` goes from a finding's id to the response to it."""

    model: ModelCard = ModelCard()
    validator: Validator = Validator()
    findings: dict[Line, Response] = {}
