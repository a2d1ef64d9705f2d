import pandas as pd
from r_calls import cases_fixture, replay_all, same_numbers, same_vector

from rparity import r
from rparity.r.reading.names import make_names

cases = cases_fixture("factors")


def test_factor_has_the_levels_of_r(cases):
    replay_all(cases, "factor", lambda x, **options: r.factor(x, **options), same_vector)


def test_cut_has_the_intervals_and_labels_of_r(cases):
    replay_all(cases, "cut", r.cut, same_vector)


def test_make_names_equals_r(cases):
    replay_all(cases, "make_names", make_names, same_vector)


def test_table_has_the_counts_and_order_of_r(cases):
    def check(ours, theirs):
        same_numbers(ours, theirs["counts"])
        cells = pd.MultiIndex.from_product(ours.axes) if ours.ndim == 2 else ours.index
        expected = pd.MultiIndex.from_product(theirs["levels"]).to_frame()
        assert cells.to_frame().fillna("<NA>").values.tolist() == expected.fillna("<NA>").values.tolist()

    replay_all(cases, "table", lambda use_na, **vectors: r.table(*vectors.values(), use_na=use_na), check)
