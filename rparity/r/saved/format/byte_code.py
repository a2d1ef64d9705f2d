"""Steps over a compiled function's body. It must be read all the same: later items refer to the symbols in it."""

from typing import TYPE_CHECKING

from rparity.r.saved.format.nesting import Steps

if TYPE_CHECKING:
    from rparity.r.saved.format.parser import Parser

BYTE_CODE = 21
SHARED_CELL, CELL_SEEN_BEFORE = 244, 243
PLAIN_CELLS, CELLS_WITH_ATTRIBUTES = (2, 6), (239, 240)


def skip_byte_code(parser: "Parser") -> Steps:
    parser.source.integer()  # how many cells are shared
    yield _body(parser)


def _body(parser: "Parser") -> Steps:
    yield parser.item()  # the instructions
    parser.objects.require(constants := parser.count())
    for _ in range(constants):
        code = parser.source.integer()
        yield _body(parser) if code == BYTE_CODE else _constant(parser, code)


def _constant(parser: "Parser", code: int) -> Steps:
    """An ordinary item, or a call, whose cells have a form of their own here."""
    while code in (SHARED_CELL, *PLAIN_CELLS, *CELLS_WITH_ATTRIBUTES):
        if code == SHARED_CELL:
            parser.source.integer()
            code = parser.source.integer()
        if code in CELLS_WITH_ATTRIBUTES:
            yield parser.item()
        yield parser.item()  # the tag
        yield _constant(parser, parser.source.integer())
        code = parser.source.integer()
    if code == CELL_SEEN_BEFORE:
        parser.objects.spend(1)
        parser.source.integer()
    else:
        yield parser.item()
