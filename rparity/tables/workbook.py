"""The rows of an Excel workbook, as the text that saving it as CSV would give."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rparity.errors import InputError
from rparity.tables.limits import MAX_UNPACKED_BYTES, check_size
from rparity.tables.source import Record, SheetSource

SIGNATURES = {b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xls"}
# Excel itself shows and exports 15 significant digits.
NUMBER_FORMAT = "%.15g"
# A sheet with a smaller share of the largest sheet's cells is a cover or a page of notes.
COVER_SHARE = 0.2
DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
# A workbook counts its days from 1900 or, as Excel for the Mac once did, from 1904.
FROM_1904 = re.compile(rb"""date1904=["'](1|true)""")
# The record of an .xls file that says so, after the one for hidden objects.
FROM_1904_RECORD = b"\x8d\x00\x02\x00\x00\x00\x22\x00\x02\x00\x01\x00"


def workbook_kind(content: bytes) -> str | None:
    """Told by the first bytes, since workbooks do get saved under a .csv name."""
    return SIGNATURES.get(content[:4])


def open_sheet(name: str, content: bytes, kind: str, decimal: str) -> tuple[SheetSource, Iterator[Record]]:
    try:
        if kind == "xlsx":
            _check_archive(name, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            book.get_sheet_by_name(sheet.name)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{name} is damaged, locked or not an Excel workbook: {error}") from None
    largest = max((sheet.height * sheet.width for sheet in sheets), default=0)
    if not largest:
        raise InputError(f"{name} is empty.")
    sheet = next(sheet for sheet in sheets if sheet.height * sheet.width >= COVER_SHARE * largest)
    check_size(name, sheet.total_height, sheet.total_width + 1)
    source = SheetSource(kind, sheet.name, "1904-01-01" if _counts_from_1904(content, kind) else SheetSource.day_zero)
    return source, _records(sheet, decimal, datetime.datetime.fromisoformat(source.day_zero))


def _counts_from_1904(content: bytes, kind: str) -> bool:
    if kind == "xls":
        return FROM_1904_RECORD in content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return bool(FROM_1904.search(archive.read("xl/workbook.xml")))


def _check_archive(name: str, content: bytes) -> None:
    """A small archive can unpack to a huge sheet, and the engine holds a sheet whole."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{name} is an archive but no .xlsx workbook. Unpack it, or save it as .xlsx or CSV.")
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes.")
        for path in archive.namelist():
            with archive.open(path) as part:
                if corner := DIMENSION.search(part.read(4096)):
                    columns = sum(26**place * (letter - 64) for place, letter in enumerate(corner[1][::-1]))
                    check_size(name, int(corner[2]), columns)


def _records(sheet: CalamineSheet, decimal: str, day_zero: datetime.datetime) -> Iterator[Record]:
    for line, values in enumerate(sheet.to_python(skip_empty_area=False), start=1):
        yield Record(line, line, [_as_text(value, decimal, day_zero) for value in values])


def _as_text(value: object, decimal: str, day_zero: datetime.datetime) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return (NUMBER_FORMAT % value).replace(".", decimal)
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(day_zero, value)
    if isinstance(value, datetime.timedelta):
        value = day_zero + value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removeprefix(f"{day_zero.date()} ").removesuffix(" 00:00:00")
    return str(value).replace("\r\n", "\n").replace("\r", "\n")
