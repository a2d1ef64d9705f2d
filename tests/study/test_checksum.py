from hypothesis import assume, given
from hypothesis import strategies as st

from rparity.study.checksum import checksum

rows = st.lists(st.integers(1, 2000), min_size=2, max_size=50, unique=True)


@given(rows, st.data())
def test_one_changed_row_changes_it(numbers, data):
    changed = list(numbers)
    changed[data.draw(st.integers(0, len(numbers) - 1))] = data.draw(st.integers(1, 2000))
    assume(changed != numbers)
    assert checksum(changed) != checksum(numbers)


@given(rows)
def test_two_rows_swapped_change_it(numbers):
    assert checksum([numbers[1], numbers[0], *numbers[2:]]) != checksum(numbers)
