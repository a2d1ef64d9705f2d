"""Characters that no font on this machine has, such as Chinese on a bare server.

WeasyPrint would draw each with a font's `.notdef`, which PDF/A forbids. So a font is made that has a box for each. The
file then stays PDF/A, and its text can still be searched and copied.
"""

import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rparity.report.logo import data_uri

FAMILY = "Missing Characters"
UNITS_PER_EM, ASCENT, DESCENT = 1000, 800, -200
# The outer edge runs clockwise and the inner the other way, which leaves the middle empty.
BOX = ([(100, 0), (100, 700), (900, 700), (900, 0)], [(150, 50), (850, 50), (850, 650), (150, 650)])
# A glyph's width and its left margin.
BOX_METRICS, SPACE_METRICS = (1000, 100), (250, 0)
SPACES = {ord(" "), ord("\N{NO-BREAK SPACE}")}


@contextmanager
def noting_missing_characters() -> Iterator[set[int]]:
    """The code points that WeasyPrint logs as missing while the block runs."""
    missing: set[int] = set()

    def note(record: logging.LogRecord) -> bool:
        if str(record.msg).startswith(".notdef glyph") and isinstance(record.args, tuple):
            missing.update(argument for argument in record.args if isinstance(argument, int))
        return True

    logger = logging.getLogger("weasyprint")
    logger.addFilter(note)
    try:
        yield missing
    finally:
        logger.removeFilter(note)


def boxes_face(code_points: set[int]) -> str:
    """A CSS rule for the font. No style need name it, since Pango falls back on any font that has a character."""
    from fontTools.fontBuilder import FontBuilder

    # Pango sets a space in the font of the text before it.
    characters = {code: f"u{code:05X}" for code in sorted(code_points | SPACES)}
    blank = {characters[code] for code in SPACES}
    names = [".notdef", *characters.values()]
    builder = FontBuilder(UNITS_PER_EM)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(characters)
    builder.setupGlyf({name: _glyph(() if name in blank else BOX) for name in names})
    builder.setupHorizontalMetrics({name: SPACE_METRICS if name in blank else BOX_METRICS for name in names})
    builder.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    builder.setupNameTable({"familyName": FAMILY, "styleName": "Regular"})
    builder.setupOS2(fsType=0, usWinAscent=ASCENT, usWinDescent=-DESCENT)
    builder.setupPost()
    font = io.BytesIO()
    builder.save(font)
    return f'@font-face {{ font-family: "{FAMILY}"; src: url("{data_uri("font/ttf", font.getvalue())}") }}'


def _glyph(contours: Iterable[list[tuple[int, int]]]) -> Any:
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen = TTGlyphPen(None)
    for start, *corners in contours:
        pen.moveTo(start)
        for corner in corners:
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()
