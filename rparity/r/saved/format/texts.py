"""A character vector as it is stored: bytes, each text with a mark of its encoding."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.r.saved.format.limits import damaged

# Bits 12 to 19 of a text's flags. `Encoding<-` and then `saveRDS(ascii = TRUE)` show each.
NATIVE, BYTES, LATIN1, UTF8, ASCII = 0, 2, 4, 8, 64
MARK_BITS = BYTES | LATIN1 | UTF8 | ASCII
MISSING = 1  # ours: R gives NA the length -1

# R reads "latin1" as Windows-1252 (see ?Encoding), which leaves five bytes undefined.
_WINDOWS_1252 = {code: bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(0x80, 0xA0)}


@dataclass(frozen=True, slots=True)
class StoredTexts:
    """Decoded only on demand, so that text which nobody asks for, such as a function's source, does no harm."""

    joined: bytes  # each text after a zero byte, which R's texts never hold
    marks: bytes
    native: str  # the encoding of the texts that have no mark

    def __len__(self) -> int:
        return len(self.marks)

    def expanded(self) -> NDArray[np.object_]:
        """The texts, with None for NA. Those that R marks as bytes stay bytes."""
        marks = np.frombuffer(self.marks, np.uint8)
        encodings = [mark for mark in (NATIVE, BYTES, LATIN1, UTF8) if mark in self.marks] or [UTF8]
        if len(encodings) == 1 and encodings != [BYTES]:
            texts = self._one_each(self._decoded(self.joined, encodings[0]).split("\0"))
        else:
            texts = self._one_each(self.joined.split(b"\0"))
            for position in np.flatnonzero(marks != BYTES):
                texts[position] = self._decoded(texts[position], self.marks[position])
        if MISSING in self.marks:
            texts[marks == MISSING] = None
        return texts

    def _one_each(self, pieces: list[str] | list[bytes]) -> NDArray[np.object_]:
        if len(pieces) != len(self.marks) + 1:
            raise damaged("a text holds a zero byte")
        return np.fromiter(pieces, object, len(pieces))[1:]

    def _decoded(self, content: bytes, mark: int) -> str:
        if mark == LATIN1:
            return content.decode("latin-1").translate(_WINDOWS_1252)
        encoding = self.native if mark == NATIVE else "utf-8"
        try:
            return content.decode(encoding)
        except (UnicodeError, LookupError) as error:
            at = getattr(error, "start", 0)
            sample = bytes(content[content.rfind(b"\0", 0, at) + 1 :][:40]).partition(b"\0")[0]
            hint = " Name the encoding of the R that saved it, such as encoding='cp1252'." * (mark == NATIVE)
            raise InputError(f"Its text {sample!r} is not valid {encoding}.{hint}") from None


def text_run(window: NDArray[np.uint8], most: int) -> tuple[bytes, bytes, int]:
    """Up to `most` whole texts from the start of `window`, at once: their bytes, their marks, and the bytes used.

    Each is 4 bytes of flags that end in 9, 4 of length, and its bytes. This finds what looks like such a head, and
    keeps the heads as far as each lies just where the text before it ends. So it may stop early, but is never wrong.
    """
    heads = np.flatnonzero((window[3:-4] == 9) & (window[:-7] == 0) & (window[4:-3] + np.uint8(1) <= 1))[:most]
    if not heads.size or heads[0]:
        return b"", b"", 0
    words = np.ndarray(window.size - 3, ">i4", window, strides=(1,))
    flags, lengths = words[heads], words[heads + 4].astype(np.int64)
    ends = heads + 8 + np.maximum(lengths, 0)
    sound = (ends <= window.size) & (lengths >= -1) & (flags & 0xFFF == 9)
    sound[1:] &= heads[1:] == ends[:-1]
    count = sound.size if sound.all() else int(sound.argmin())
    used = int(ends[count - 1]) if count else 0
    kept = np.ones(used, bool)
    for offset in range(1, 8):  # the first byte of each head stays, as the zero before its text
        kept[offset:][heads[:count]] = False
    marks = np.where(lengths < 0, MISSING, flags >> 12 & MARK_BITS)[:count].astype(np.uint8)
    return window[:used][kept].tobytes(), marks.tobytes(), used
