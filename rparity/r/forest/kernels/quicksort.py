"""R's unstable quicksort, whose order among equal values decides how weights are summed.

Singleton (1969), "Algorithm 347: an efficient algorithm for sorting with minimal storage", with a moving pivot.
"""

import numpy as np

from rparity.r.forest.kernels.compiling import entry_point, kernel

SHORT_RANGE = 10
# The shorter part goes first, so the waiting ranges at least halve.
STACK_SHAPE = (64, 2)


@entry_point
def quicksort(values: np.ndarray, order: np.ndarray, stack: np.ndarray) -> None:
    """Sort `values` in place, and set `order` to the position that each came from."""
    for index in range(values.size):
        order[index] = index
    low, high, waiting, fraction = 0, values.size - 1, 0, 0.375
    whole = True
    while True:
        short = high - low <= SHORT_RANGE
        if short and (low > 0 or high <= low):
            _insertion_sort(values, order, low, high)
            if waiting == 0:
                return
            waiting -= 1
            low, high = stack[waiting, 0], stack[waiting, 1]
            continue
        if whole or short:
            fraction += 0.0390625 if fraction < 0.5898437 else -0.21875
        whole = False
        first_end, second_start = _partition(values, order, low, high, low + int((high - low) * fraction))
        if first_end - low <= high - second_start:
            stack[waiting, 0], stack[waiting, 1] = second_start, high
            high = first_end
        else:
            stack[waiting, 0], stack[waiting, 1] = low, first_end
            low = second_start
        waiting += 1


@kernel
def _partition(values: np.ndarray, order: np.ndarray, low: int, high: int, middle: int) -> tuple[int, int]:
    if values[low] > values[middle]:
        _swap(values, order, low, middle)
    if values[high] < values[middle]:
        _swap(values, order, high, middle)
        if values[low] > values[middle]:
            _swap(values, order, low, middle)
    pivot = values[middle]
    while True:
        high -= 1
        while values[high] > pivot:
            high -= 1
        low += 1
        while values[low] < pivot:
            low += 1
        if low > high:
            return high, low
        _swap(values, order, low, high)


@kernel
def _insertion_sort(values: np.ndarray, order: np.ndarray, low: int, high: int) -> None:
    for end in range(low + 1, high + 1):
        position = end
        while position > low and values[position - 1] > values[position]:
            _swap(values, order, position - 1, position)
            position -= 1


@kernel
def _swap(values: np.ndarray, order: np.ndarray, first: int, second: int) -> None:
    values[first], values[second] = values[second], values[first]
    order[first], order[second] = order[second], order[first]
