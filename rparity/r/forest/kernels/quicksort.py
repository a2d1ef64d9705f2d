"""R's unstable quicksort, whose order among equal keys decides how sums are rounded.

Singleton (1969), "Algorithm 347: an efficient algorithm for sorting with minimal storage", with a moving pivot. It
makes the same exchanges as that, but finds them without a branch that depends on a key. The constants are pinned by
the forests of fixtures/forest, which come out otherwise with any other order.
"""

from typing import NamedTuple

import numpy as np

from rparity.r.compiling import entry_point, kernel, merged
from rparity.r.forest.kernels.views import borrowed

SHORT_RANGE = 10
FIRST_FRACTION, FRACTION_STEP, FRACTION_LIMIT, FRACTION_FALL = 0.375, 0.0390625, 0.5898437, 0.21875
# The shorter part goes first, so the waiting ranges at least halve.
STACK_SHAPE = (64, 2)
# The last step works on whole vectors of keys, and looks this far past either end.
VECTOR = 16
MARGIN = SHORT_RANGE + VECTOR
HIGHEST_KEY = 2**31 - 1


class Sorter(NamedTuple):
    """Room for sorting. Put the keys, whole numbers from 0, in `keys_of(sorter, count)`."""

    padded_keys: np.ndarray
    origins: np.ndarray
    high_places: np.ndarray  # of the keys that are at least the pivot
    low_places: np.ndarray  # of those that are at most the pivot
    stack: np.ndarray
    sorted_keys: np.ndarray
    order: np.ndarray  # the position that each sorted key came from


def new_sorter(capacity: int) -> Sorter:
    """Room for `capacity` keys."""
    keys, origins, high_places, low_places, sorted_keys, order = np.full((6, capacity + 2 * MARGIN), -1, np.int32)
    return Sorter(keys, origins, high_places, low_places, np.empty(STACK_SHAPE, np.int64), sorted_keys, order)


def r_order(keys: np.ndarray) -> np.ndarray:
    """The positions of `keys` in the order that R's sort gives them."""
    sorter = new_sorter(keys.size)
    keys_of(sorter, keys.size)[:] = keys
    _sort(sorter, keys.size)
    return sorter.order[: keys.size]


@entry_point
def _sort(sorter: Sorter, count: int) -> None:
    quicksort(borrowed(sorter), count)


@kernel
def keys_of(sorter: Sorter, count: int) -> np.ndarray:
    """The place for `count` keys."""
    return sorter.padded_keys[MARGIN : MARGIN + count]


@kernel
def rank_numbers(numbers: np.ndarray, ranks: np.ndarray) -> None:
    """Keys that sort as a few `numbers` do: for each, how many are smaller."""
    for index in range(numbers.size):
        smaller = 0
        for other in range(numbers.size):
            smaller += numbers[other] < numbers[index]
        ranks[index] = smaller


@kernel
def quicksort(sorter: Sorter, count: int) -> None:
    """Fill `sorted_keys` and `order` from the first `count` keys, which are left in disorder."""
    keys, stack = keys_of(sorter, count), sorter.stack
    for index in range(count):
        sorter.origins[index] = index
    low, high, waiting, fraction, whole = 0, count - 1, 0, FIRST_FRACTION, True
    while True:
        short = high - low <= SHORT_RANGE
        if short and (low > 0 or high <= low):
            if waiting == 0:
                break
            waiting -= 1
            low, high = stack[waiting, 0], stack[waiting, 1]
            continue
        if whole or short:
            fraction += FRACTION_STEP if fraction < FRACTION_LIMIT else -FRACTION_FALL
        whole = False
        pivot = _median_of_three(keys, sorter.origins, low, low + np.int64((high - low) * fraction), high)
        first_end, second_start = _partition(keys, sorter, low, high, pivot)
        first_is_shorter = first_end - low <= high - second_start
        stack[waiting, 0] = second_start if first_is_shorter else low
        stack[waiting, 1] = high if first_is_shorter else first_end
        low, high = (low, first_end) if first_is_shorter else (second_start, high)
        waiting += 1
    _finish_short_ranges(sorter, count)


@merged
def _median_of_three(keys: np.ndarray, origins: np.ndarray, low: int, middle: int, high: int) -> int:
    _put_in_order(keys, origins, low, middle)
    _put_in_order(keys, origins, middle, high)
    _put_in_order(keys, origins, low, middle)
    return keys[middle]


@kernel
def _put_in_order(keys: np.ndarray, origins: np.ndarray, first: int, second: int) -> None:
    _swap(keys, origins, first, first + (second - first) * (keys[first] > keys[second]))


@kernel
def _swap(keys: np.ndarray, origins: np.ndarray, first: int, second: int) -> None:
    keys[first], keys[second] = keys[second], keys[first]
    origins[first], origins[second] = origins[second], origins[first]


@merged
def _partition(keys: np.ndarray, sorter: Sorter, low: int, high: int, pivot: int) -> tuple[int, int]:
    """List where a scan from either end would stop, then exchange those keys in pairs until the scans cross."""
    highs, lows, high_count, low_count = sorter.high_places, sorter.low_places, 0, 1
    lows[0] = low
    for place in range(low + 1, high):
        highs[high_count], lows[low_count] = place, place
        high_count += keys[place] >= pivot
        low_count += keys[place] <= pivot
    highs[high_count] = high
    pair = 0
    while highs[pair] <= lows[low_count - 1 - pair]:
        low, high = highs[pair], lows[low_count - 1 - pair]
        _swap(keys, sorter.origins, low, high)
        pair += 1
    # A scan also stops at the last key that was exchanged ahead of it, unless both scans stood on that key.
    down, up, apart = lows[low_count - 1 - pair], highs[pair], low < high
    if apart:
        return (down if down > low else low), (up if up < high else high)
    return low - 1, low + 1


@merged
def _finish_short_ranges(sorter: Sorter, count: int) -> None:
    """R's stable insertion sorts, all at once: a key moves past each near key that is on its wrong side."""
    keys, places = sorter.padded_keys, sorter.low_places
    for index in range(MARGIN):
        keys[MARGIN + count + index] = HIGHEST_KEY
    for index in range((count + VECTOR - 1) & -VECTOR):
        key, place = keys[MARGIN + index], index
        for distance in range(1, SHORT_RANGE + 1):
            place += (keys[MARGIN + index + distance] < key) - (keys[MARGIN + index - distance] > key)
        places[index] = place
    for index in range(count):
        sorter.sorted_keys[places[index]], sorter.order[places[index]] = keys[MARGIN + index], sorter.origins[index]
