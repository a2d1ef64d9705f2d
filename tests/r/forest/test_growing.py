"""Forests on larger tables, grown as a study grows them, beside R's."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from oracle import live_cases, needs_r, stored_cases

from rparity import r
from rparity.r.forest.formulas import forest_data
from rparity.r.forest.growing import grow_forest
from rparity.r.forest.options import ForestOptions


def draw_table(case, generator):
    """The table of fixtures/forest/large.R."""
    counts = np.abs(case["distinct"])
    x = [np.floor(generator.runif(case["rows"]) * count) for count in counts]
    signal = (x[0] / counts[0] + x[1] / counts[1] + generator.runif(case["rows"])) / 3
    columns = {
        f"x{index}": r.factor(x[index]) if count < 0 else x[index] for index, count in enumerate(case["distinct"])
    }
    return pd.DataFrame({**columns, "y": r.factor(np.floor(signal * case["classes"]))})


def check(case):
    generator, options = r.Generator(case["seed"]), ForestOptions(**case["options"])
    data = forest_data("y ~ .", draw_table(case, generator))
    held = generator.runif(case["rows"]) <= 0.3
    forest = grow_forest(data, np.flatnonzero(~held), np.flatnonzero(held), options, generator)
    assert_array_equal(forest.error_rates[-50:], np.array(case["err_rate"], float))
    assert list(forest.mean_decrease_gini) == case["gini"]
    assert_array_equal(forest.holdout_probabilities[:, 0], np.array(case["holdout_votes"]) / options.ntree)
    assert generator.runif(1)[0] == case["next_draw"]
    assert forest.trees is None


@pytest.mark.parametrize("case", stored_cases("forest/large.json.gz"), ids=lambda case: str(case["seed"]))
def test_a_stored_forest_is_the_same(case):
    check(case)


@needs_r
def test_forests_grown_in_r_now_are_the_same(tmp_path):
    for case in live_cases("forest/large.R", tmp_path):
        check(case)


@pytest.mark.parametrize("formula", ["bad ~ age + debt", "bad ~ ."])
def test_rows_in_any_order_give_the_forest_of_that_table(loans, formula):
    development, holdout = r.Generator(3).sample(60, 40) - 1, np.array([59, 3, 3, 20, *range(60)])
    data = pickle.loads(pickle.dumps(forest_data(formula, loans)))
    grown = grow_forest(data, development, holdout, ForestOptions(ntree=30), r.Generator(1))
    fit = r.random_forest(formula, loans.iloc[development], ntree=30, generator=r.Generator(1))
    assert_array_equal(grown.holdout_probabilities, fit.predict(loans.iloc[holdout], type="prob"))


def test_threads_can_share_the_data(loans):
    data = forest_data("bad ~ .", loans)

    def grow(seed):
        forest = grow_forest(data, np.arange(40), np.arange(40, 60), ForestOptions(), r.Generator(seed))
        return forest.holdout_probabilities

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(grow, range(8))), list(map(grow, range(8))))
