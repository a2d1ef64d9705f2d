import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rparity.r.forest.kernels.quicksort import STACK_SHAPE, quicksort


@given(st.lists(st.integers(0, 20), min_size=1, max_size=300))
def test_it_sorts_and_says_where_each_value_came_from(numbers):
    values, order = np.array(numbers, float), np.empty(len(numbers), np.uint32)
    quicksort(values, order, np.empty(STACK_SHAPE, np.int64))
    assert list(values) == sorted(numbers) == [numbers[position] for position in order]
    assert sorted(order) == list(range(len(numbers)))
