"""The outside of a saved file: its compression, and the bytes within, read as they are needed."""

import bz2
import gzip
import io
import lzma
import math
import re
import zlib
from typing import IO, Any

from rparity.errors import InputError
from rparity.r.saved.format.limits import MAX_UNPACKED_BYTES, Allowance, damaged

CHUNK_BYTES = 1 << 20
ZSTD = b"\x28\xb5\x2f\xfd"
# `save` writes a line of its own before the serialization, whose first letter names its form.
START = re.compile(rb"(?P<workspace>RD[XAB][23]\r?\n)?(?P<form>X\n(?=\0\0\0)|B\n(?=.\0\0\0)|A\r?\n(?=\d\r?\n\d{6}))")
START_BYTES = 24
# A file that unpacks to more than both of these is first unpacked to its end without keeping anything.
SUSPICIOUS_BYTES, SUSPICIOUS_RATIO = 100_000_000, 20

_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ\0": lzma.open}


class Bytes:
    """The unpacked bytes of a file. Memory follows the bytes that are there, never a length that is claimed."""

    def __init__(self, file: IO[bytes], rehearses: bool = True) -> None:
        magic = file.read(8)
        if magic.startswith(ZSTD):
            raise InputError('It is compressed with zstd, which is not read. Save it with compress = "xz" or "gzip".')
        self._allowance = Allowance(MAX_UNPACKED_BYTES, "bytes after decompression")
        self._allowance.require(size := file.seek(0, io.SEEK_END))
        file.seek(0)
        self._packed = file
        self._file = next((opener(file) for start, opener in _OPENERS.items() if magic.startswith(start)), file)
        self._unsuspicious = max(SUSPICIOUS_BYTES, SUSPICIOUS_RATIO * size) if rehearses else math.inf
        self.buffer, self.at = b"", 0

    def ahead(self, count: int) -> int:
        """Buffer `count` bytes from `at`, or all that are left. Returns how many are buffered."""
        if len(self.buffer) - self.at < count:
            self.buffer, self.at = self.buffer[self.at :] + self._unpacked(max(count, CHUNK_BYTES)), 0
        return len(self.buffer) - self.at

    def expect(self, count: int) -> None:
        """Refuse at once a claim of more bytes than the limit leaves."""
        self._allowance.require(count - (len(self.buffer) - self.at))

    def take(self, count: int) -> bytearray:
        taken = bytearray(memoryview(self.buffer)[self.at : self.at + count])
        self.at += len(taken)
        if len(taken) < count:
            self.expect(count - len(taken))
        while len(taken) < count:
            if not (chunk := self._unpacked(min(count - len(taken), CHUNK_BYTES))):
                raise cut_short()
            taken += chunk
        return taken

    def line(self) -> bytes:
        while (end := self.buffer.find(b"\n", self.at)) < 0:
            buffered = len(self.buffer) - self.at
            if self.ahead(buffered + 1 + buffered // 2) == buffered:
                raise cut_short()
        line, self.at = self.buffer[self.at : end], end + 1
        return line.removesuffix(b"\r")

    def finish(self) -> None:
        """Read to the end, which is where a compressed file's checksum is tested."""
        if self.ahead(1):
            raise damaged("bytes follow the end of its object")

    def _unpacked(self, count: int) -> bytes:
        try:
            chunk = self._file.read(count)
        except EOFError:
            raise cut_short() from None
        except (OSError, zlib.error, lzma.LZMAError) as error:
            raise damaged(f"it does not decompress ({error})") from None
        self._allowance.spend(len(chunk))
        self._unsuspicious -= len(chunk)
        if self._unsuspicious < 0:
            self._rehearse()
        return chunk

    def _rehearse(self) -> None:
        """So that a small file which unpacks past the limit is refused before it fills the memory."""
        self._unsuspicious, position = math.inf, self._packed.tell()
        self._packed.seek(0)
        whole = Bytes(self._packed, rehearses=False)
        while whole._unpacked(CHUNK_BYTES):
            pass
        self._packed.seek(position)


def cut_short() -> InputError:
    return InputError("It ends too early, so it is truncated or damaged. Copy it again, or save it again in R.")


def is_saved_file(content: bytes) -> bool:
    """Whether `content` begins as a file from `saveRDS` or `save` does, compressed or not."""
    try:
        source = Bytes(io.BytesIO(content))
        source.ahead(START_BYTES)
    except InputError:
        return False
    return START.match(source.buffer) is not None
