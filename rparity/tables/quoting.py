"""Refuse quotation marks that leave in doubt where a cell ends."""

import re

from rparity.errors import InputError


def has_quoted_cells(name: str, text: str, separator: str, skipped_lines: int) -> bool:
    """Whether the rows after `skipped_lines` wrap cells in quotation marks.

    A mark inside a bare cell (5'10") is plain text only in a file that quotes no cell. Anywhere else R
    would take it to open a cell and swallow the rows that follow.
    """
    start = 0
    for _ in range(skipped_lines):
        start = text.find("\n", start) + 1 or len(text)
    if text.find('"', start) < 0:
        return False
    edge = re.escape(separator) + r"\n"
    blank = "" if separator == " " else " *+"
    opening = rf'(?<![^{edge}]){blank}"'
    if not re.compile(opening).search(text, start):
        return False
    quoted_cell = rf'{blank}"[^"]*+(?:""[^"]*+)*+"{blank}'
    sound = re.compile(rf'(?:(?:{quoted_cell}|[^"{edge}]*+)(?:[{edge}]|\Z))*+').match(text, start)
    if sound and sound.end() < len(text):
        line = text.count("\n", 0, sound.end()) + 1
        cell = text[sound.end() : sound.end() + 40].partition("\n")[0]
        raise InputError(
            f"{name}, line {line}: the quoting is broken at {cell!r}. A quotation mark inside a cell must be "
            "doubled, and the whole cell quoted. Mend the line, or export the file again."
        )
    return True
