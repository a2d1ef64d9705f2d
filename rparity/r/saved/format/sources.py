"""The three forms in which R writes numbers and texts: big-endian binary, the machine's binary, and ASCII."""

import re
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rparity.r.saved.format.container import CHUNK_BYTES, Bytes, cut_short
from rparity.r.saved.format.limits import damaged
from rparity.r.saved.format.texts import MARK_BITS, MISSING, text_run

NA_INTEGER = -(2**31)
# The low word tells NA from other NaNs: see writeBin(NA_real_, raw()).
NA_DOUBLE_LOW_WORD = 1954
NA_DOUBLE = float(np.uint64(0x7FF8 << 48 | NA_DOUBLE_LOW_WORD).view(np.float64))
TEXT_TYPE = 9
# Fewer texts than this are read faster one by one.
SHORTEST_RUN = 64
WINDOW_BYTES_A_TEXT = 64


class BinarySource:
    def __init__(self, content: Bytes, byte_order: str) -> None:
        self.content, self._byte_order = content, byte_order
        self._unpack = struct.Struct(f"{byte_order}i").unpack_from

    def integer(self) -> int:
        content = self.content
        if content.at + 4 > len(content.buffer) and content.ahead(4) < 4:
            raise cut_short()
        content.at += 4
        return self._unpack(content.buffer, content.at - 4)[0]

    def numbers(self, count: int, code: str) -> NDArray[Any]:
        """`count` numbers of the numpy type `code`."""
        stored = np.dtype(self._byte_order + code)
        values = np.frombuffer(self.content.take(count * stored.itemsize), stored)
        return values if stored.isnative else values.byteswap(inplace=True).view(code)

    def characters(self, count: int) -> bytes:
        return self.content.take(count)  # type: ignore[return-value]

    def texts(self, count: int) -> tuple[bytes, bytes]:
        """The fields `joined` and `marks` of `StoredTexts`."""
        joined, marks = bytearray(), bytearray()
        while left := count - len(marks):
            if left >= SHORTEST_RUN and self._read_run(left, joined, marks):
                continue
            for _ in range(min(count - len(marks), SHORTEST_RUN**2)):
                flags, length = self.integer(), self.integer()
                if flags & 0xFFF != TEXT_TYPE or length < -1:
                    raise damaged("a text is not where one must be")
                joined += b"\0" + self.characters(length) if length >= 0 else b"\0"
                marks.append(MISSING if length < 0 else flags >> 12 & MARK_BITS)
        return bytes(joined), bytes(marks)

    def _read_run(self, most: int, joined: bytearray, marks: bytearray) -> bool:
        """Read many texts at once. Returns whether they were enough to make another try worth its cost."""
        if self._byte_order != ">":
            return False
        content, wanted = self.content, min(most * WINDOW_BYTES_A_TEXT, CHUNK_BYTES // 4)
        size = min(content.ahead(wanted), wanted)
        run, run_marks, used = text_run(np.frombuffer(content.buffer, np.uint8, size, content.at), most)
        joined += run
        marks += run_marks
        content.at += used
        return used > size // 2


class AsciiSource(BinarySource):
    """One value to a line."""

    def __init__(self, content: Bytes) -> None:
        super().__init__(content, "=")

    def integer(self) -> int:
        return int(self.numbers(1, "i4")[0])

    def numbers(self, count: int, code: str) -> NDArray[Any]:
        if code == "c16":
            return self.numbers(2 * count, "f8").view(code)
        self.content.expect(2 * count)
        parse = _PARSERS[code]
        lines = (self.content.line() for _ in range(count))
        return np.fromiter((_parsed(parse, line) for line in lines), code)

    def characters(self, count: int) -> bytes:
        text = _parsed(_unescaped, self.content.line())
        if len(text) != count:
            raise damaged("a text has not the length that it claims")
        return text


def _parsed(parse: Any, line: bytes) -> Any:
    try:
        return parse(line)
    except (ValueError, OverflowError):
        raise damaged(f"the line {line[:40]!r} makes no sense where it stands") from None


def _double(line: bytes) -> float:
    return NA_DOUBLE if line == b"NA" else float.fromhex(line.decode()) if b"x" in line else float(line)


def _unescaped(line: bytes) -> bytes:
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1]) or bytes([int(found[1], 8)]), line)


_ESCAPE = re.compile(rb"\\([0-7]{1,3}|.)")
_ESCAPED = {bytes([key]): bytes([value]) for key, value in zip(b"ntvbrfa\\?'\"", b"\n\t\v\b\r\f\a\\?'\"", strict=True)}
_PARSERS = {
    "i4": lambda line: NA_INTEGER if line == b"NA" else np.int32(int(line)),
    "f8": _double,
    "u1": lambda line: np.uint8(int(line, 16)),
}
