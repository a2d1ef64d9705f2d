"""How `set.seed` fills an engine's state, and how `.Random.seed` spells that state."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.errors import InputError, NotPortedError
from rparity.r.random.engines import LECUYER_FIRST_MODULUS, LECUYER_SECOND_MODULUS, LECUYER_WORDS, TWISTER_DEGREE, Words

TWISTER = "Mersenne-Twister"
LECUYER = "L'Ecuyer-CMRG"
# ?.Random.seed: its first value is the engine's code + 100 * the normal kind's + 10000 * the sample kind's.
KIND_CODES = {TWISTER: 3, LECUYER: 7}
SAMPLE_KIND_CODES = {"Rounding": 0, "Rejection": 1}
INVERSION_CODE = 4
WORD_COUNTS = {TWISTER: TWISTER_DEGREE + 1, LECUYER: LECUYER_WORDS}
OTHER_KINDS = (
    "Wichmann-Hill", "Marsaglia-Multicarry", "Super-Duper", "Knuth-TAOCP", "Knuth-TAOCP-2002", "user-supplied",
)  # fmt: skip
# Pinned, with the multiplier below, by the stored values of `.Random.seed` after `set.seed`.
WARM_UP_STEPS = 50


def seeded_words(seed: int, kind: str) -> Words:
    """The state after `set.seed(seed, kind)`: successive values of a congruential generator."""
    ceiling = LECUYER_SECOND_MODULUS if kind == LECUYER else 2**32
    for _ in range(WARM_UP_STEPS):
        seed = _scramble(seed)
    words: list[int] = []
    while len(words) < WORD_COUNTS[kind]:
        seed = _scramble(seed)
        if seed < ceiling:
            words.append(seed)
    if kind == TWISTER:
        words[0] = TWISTER_DEGREE
    return np.array(words, np.uint32)


def _scramble(seed: int) -> int:
    return (69069 * seed + 1) & 0xFFFFFFFF


def encode_state(words: Words, kind: str, sample_kind: str) -> NDArray[np.int32]:
    """The state as `.Random.seed`."""
    code = KIND_CODES[kind] + 100 * INVERSION_CODE + 10000 * SAMPLE_KIND_CODES[sample_kind]
    return np.concatenate([np.array([code], np.int32), words.view(np.int32)])


def decode_state(random_seed: ArrayLike) -> tuple[Words, str]:
    """The words and the sample kind in a `.Random.seed`."""
    integers = _signed_integers(random_seed)
    code = int(integers[0])
    kind = {number: name for name, number in KIND_CODES.items()}.get(code % 100)
    sample_kind = {number: name for name, number in SAMPLE_KIND_CODES.items()}.get(code // 10000)
    if sample_kind is None or code % 100 > max(KIND_CODES.values()):
        raise InputError(f"{code} is not a code that starts a .Random.seed; R's default is 10403.")
    if kind is None or code // 100 % 100 != INVERSION_CODE:
        raise NotPortedError(
            f".Random.seed starts with {code}, a generator that is not ported. "
            f"Ported are {TWISTER} and {LECUYER}, with normal.kind Inversion."
        )
    words = integers[1:].view(np.uint32).copy()
    if words.size != WORD_COUNTS[kind]:
        raise InputError(f"A {kind} .Random.seed has {WORD_COUNTS[kind] + 1} values, not {integers.size}.")
    if not _is_reachable(words):
        raise InputError(f"This .Random.seed is not a state that {kind} can be in.")
    return words, sample_kind


def _signed_integers(random_seed: ArrayLike) -> NDArray[np.int32]:
    values = np.asarray(random_seed)
    if values.ndim != 1 or not values.size or values.dtype.kind not in "iuf":
        raise InputError(".Random.seed must be a vector of integers.")
    # R shows the word 0x80000000 as NA.
    values = np.where(np.isnan(values), -(2.0**31), values)
    if (values != np.trunc(values)).any() or values.min() < -(2**31) or values.max() >= 2**31:
        raise InputError(".Random.seed must hold signed 32-bit integers, as R prints them.")
    return values.astype(np.int32)


def _is_reachable(words: Words) -> bool:
    if words.size != LECUYER_WORDS:
        return bool(1 <= words[0] <= TWISTER_DEGREE and words[1:].any())
    halves = (words[:3], LECUYER_FIRST_MODULUS), (words[3:], LECUYER_SECOND_MODULUS)
    return all(half.any() and (half < modulus).all() for half, modulus in halves)
