"""Tell decimal points from decimal commas, or say that the file does not."""

from collections.abc import Callable, Mapping

from rparity.errors import InputError
from rparity.tables.options import setting
from rparity.tables.source import Texts
from rparity.tables.spelling import NUMBER, USUAL_MARKERS


def find_decimal(values: Mapping[str, Texts], separator: str | None, place: Callable[[str, str], str]) -> str:
    """`values` has each column's distinct texts, and `place(column, text)` names the first line with one."""
    proofs: dict[str, tuple[str, str]] = {}
    doubts: dict[str, tuple[str, str]] = {}
    for column, texts in values.items():
        marked = (text for text in texts if ("." in text or "," in text) and not USUAL_MARKERS.fullmatch(text))
        example = next(marked, "")
        fitting = [mark for mark in NUMBER if example and _all_numbers(texts, mark)]
        if len(fitting) == 1:
            proofs.setdefault(fitting[0], (column, example))
        elif fitting:
            doubts.setdefault("." if "." in example else ",", (column, example))
    # Between commas, 1.234 keeps the meaning that read.csv gives it, whatever another column suggests.
    if separator == "," and ("." in proofs or ("." in doubts and "," not in doubts)):
        return "."
    if len(proofs) == 1:
        return next(iter(proofs))
    # Decimal points are the rule, except between semicolons.
    unsettled = proofs or doubts
    if not unsettled or ("," not in unsettled and separator != ";"):
        return "."
    column, text = unsettled.get(",") or unsettled["."]
    cause = (
        f"has a decimal comma, but {proofs['.'][1]!r} in column {proofs['.'][0]!r} has a decimal point"
        if proofs
        else "could have a decimal mark or a thousands mark"
    )
    raise InputError(
        f"{place(column, text)}: {text!r} in column {column!r} {cause}. "
        f"Say whether the decimal mark is '.' or ',': {setting('decimal', ',')}."
    )


def _all_numbers(texts: Texts, mark: str) -> bool:
    number = NUMBER[mark].fullmatch
    return all(number(text) or USUAL_MARKERS.fullmatch(text) for text in texts)
