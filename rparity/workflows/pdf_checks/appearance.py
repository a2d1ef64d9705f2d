"""What a PDF shows, whichever program saved it last."""

import math
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.generic import IndirectObject, NameObject, StreamObject

# How an object is stored, as against what it holds.
STORAGE_KEYS = {"/Length", "/Filter", "/DecodeParms", "/DL", "/ProcSet"}
# Programs write numbers back with fewer digits. Of a page's height, this is a thousandth of a point.
RESAVED_RTOL = 1e-6
# Layers, scripts and the like, with which a viewer can show what is not on the pages.
ACTIVE_CONTENT = {"/OCProperties", "/AA", "/Collection", "/JavaScript", "/XFA", "/Templates"}


def page_text(page: PageObject) -> str:
    """Where a font lacks a character, WeasyPrint gives it an encoding that pypdf misreads. Its codes are the usual."""
    fonts = [font.get_object() for font in _get(_get(page, "/Resources"), "/Font").values()]
    encodings = [
        (font, font.raw_get("/Encoding")) for font in fonts if isinstance(_get(font, "/Encoding"), StreamObject)
    ]
    for font, _ in encodings:
        font[NameObject("/Encoding")] = NameObject("/Identity-H")
    try:
        return page.extract_text()
    finally:
        for font, encoding in encodings:
            font[NameObject("/Encoding")] = encoding


def drawing(page: PageObject) -> bytes:
    contents = page.get_contents()
    return b"" if contents is None else contents.get_data().strip()


def addition(pdf: PdfReader) -> str | None:
    """Anything that rparity never puts in a report, and that can change what a reader sees. Signatures are allowed."""
    root = pdf.root_object
    if active := ACTIVE_CONTENT & {*root, *_get(root, "/Names"), *_get(root, "/AcroForm")}:
        return f"the file has layers, scripts or forms ({', '.join(sorted(active))})"
    if _get(_get(root, "/OpenAction"), "/S") not in ({}, "/GoTo"):
        return "the file runs an action when it is opened"
    for number, page in enumerate(pdf.pages, start=1):
        if "/AA" in page:
            return f"page {number} runs an action when it is opened"
        for note in _annotations(page):
            if not (_is_plain_link(note) or _is_signature(note)):
                return f"page {number} has an annotation ({str(note.get('/Subtype')).lstrip('/')})"
    return None


def is_signed(pdf: PdfReader) -> bool:
    fields = [field.get_object() for field in _get(_get(pdf.root_object, "/AcroForm"), "/Fields")]
    return any(map(_holds_a_signature, [*fields, *(note for page in pdf.pages for note in _annotations(page))]))


def pages_with_visible_signatures(pdf: PdfReader) -> list[int]:
    return [
        number
        for number, page in enumerate(pdf.pages, start=1)
        if any(_is_signature(note) and _has_area(note["/Rect"]) for note in _annotations(page))
    ]


def difference(pdf: PdfReader, model: PdfReader) -> str | None:
    """The first thing that the two files show differently."""
    if len(pdf.pages) != len(model.pages):
        return "the number of pages"
    pairs = list(zip(pdf.pages, model.pages, strict=True))
    seen: set[tuple[int, int]] = set()
    for number, (page, model_page) in enumerate(pairs, start=1):
        if drawing(page) != drawing(model_page) or not _same(_layout(page), _layout(model_page), seen):
            return f"page {number}"
    # All pages share these, so they cannot tell which page is affected.
    if not all(_same(page.get("/Resources"), model_page.get("/Resources"), seen) for page, model_page in pairs):
        return "a figure or a font"
    return None


def _layout(page: PageObject) -> list[Any]:
    links = [[note["/Rect"], _get(note, "/A").get("/URI")] for note in _annotations(page) if _is_plain_link(note)]
    return [page.mediabox, page.cropbox, page.rotation, page.user_unit, page.get("/Group"), links]


def _same(ours: Any, theirs: Any, seen: set[tuple[int, int]]) -> bool:
    """`seen` are the pairs of objects that were reached before."""
    if isinstance(ours, IndirectObject) and isinstance(theirs, IndirectObject):
        if (ours.idnum, theirs.idnum) in seen:
            return True
        seen.add((ours.idnum, theirs.idnum))
    ours, theirs = _resolved(ours), _resolved(theirs)
    if isinstance(ours, dict) and isinstance(theirs, dict):
        keys = set(ours) - STORAGE_KEYS
        return (
            keys == set(theirs) - STORAGE_KEYS
            and _data(ours) == _data(theirs)
            and all(_same(ours.get(key), theirs.get(key), seen) for key in keys)
        )
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(_same(*pair, seen) for pair in zip(ours, theirs, strict=True))
    if isinstance(ours, int | float) and isinstance(theirs, int | float):
        return math.isclose(ours, theirs, rel_tol=RESAVED_RTOL)
    return bool(ours == theirs)


def _data(value: Any) -> bytes | None:
    return value.get_data() if isinstance(value, StreamObject) else None


def _annotations(page: PageObject) -> list[Any]:
    return [note.get_object() for note in _get(page, "/Annots")]


def _is_plain_link(note: Any) -> bool:
    """As WeasyPrint makes them: with nothing to see."""
    has_no_border = _get(_get(note, "/BS"), "/W") == 0
    leads_somewhere = _get(_get(note, "/A"), "/S") in ({}, "/URI", "/GoTo")
    return note.get("/Subtype") == "/Link" and has_no_border and leads_somewhere and not {"/AP", "/AA"} & set(note)


def _is_signature(note: Any) -> bool:
    """A field that is signed, or that waits for a signature and shows nothing."""
    if note.get("/Subtype") != "/Widget" or _field(note).get("/FT") != "/Sig" or {"/A", "/AA"} & set(note):
        return False
    return _holds_a_signature(note) or not _has_area(note["/Rect"])


def _holds_a_signature(note: Any) -> bool:
    value = _get(_field(note), "/V")
    return isinstance(value, dict) and "/ByteRange" in value


def _field(note: Any) -> Any:
    return note if _get(note, "/FT") else _get(note, "/Parent")


def _has_area(rectangle: Any) -> bool:
    left, bottom, right, top = rectangle
    return bool(left != right and bottom != top)


def _get(dictionary: Any, key: str) -> Any:
    """The value at `key`, or an empty dictionary, so that look-ups can be chained."""
    value = _resolved(dictionary.get(key)) if isinstance(dictionary, dict) else None
    return value if isinstance(value, dict | list | str | int | float) else {}


def _resolved(value: Any) -> Any:
    return value.get_object() if isinstance(value, IndirectObject) else value
