import pytest
from r_calls import cases_fixture, replay_all, same_numbers, same_vector

from rparity import r

cases = cases_fixture("statistics")


@pytest.mark.parametrize("call", ["sum", "mean", "var", "sd", "median", "mad", "round"])
def test_equal_to_r_to_the_last_bit(cases, call):
    replay_all(cases, call, getattr(r, call), same_vector)


def same_entries(ours, theirs):
    assert list(ours.index) == theirs["names"]
    if ours.dtype == object:
        assert list(map(str, ours)) == theirs["values"]
    else:
        same_numbers(ours, theirs["values"])


@pytest.mark.parametrize("call", ["quantile", "summary"])
def test_values_and_their_names_equal_r(cases, call):
    replay_all(cases, call, getattr(r, call), same_entries)


def test_boxplot_stats_equal_r(cases):
    def check(ours, theirs):
        for field, values in theirs.items():
            same_numbers(getattr(ours, field), values)

    replay_all(cases, "boxplot_stats", r.boxplot_stats, check)
