"""Formulas, missing values and refusals, beside R's."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from oracle import live_cases, needs_r, stored_cases

from rparity import r
from rparity.errors import InputError
from rparity.r.forest.formulas import forest_data

(STORED,) = stored_cases("forest/calls.json.gz")


def check(case, call, frame):
    generator, theirs = r.Generator(case["seed"]), call["result"]
    arguments = {"data": frame(case["development"]), "ntree": 9, "generator": generator, **call["options"]}
    if theirs is None:
        with pytest.raises(InputError):
            r.random_forest(call["formula"], **arguments)
        return
    forest = r.random_forest(call["formula"], **arguments)
    assert list(forest.importance.index) == theirs["predictors"]
    assert list(forest.importance["MeanDecreaseGini"]) == theirs["gini"]
    assert_array_equal(forest.votes, np.array(theirs["votes"], float))
    probabilities = forest.predict(frame(case["new_rows"]), type="prob")
    assert_array_equal(probabilities, np.array(theirs["new_probabilities"], float))
    assert generator.runif(1)[0] == theirs["next_draw"]


@pytest.mark.parametrize("call", STORED["calls"], ids=lambda call: f"{call['formula']} {call['options']}")
def test_a_call_gives_what_r_gives_or_is_refused_as_r_refuses_it(call, frame):
    check(STORED, call, frame)


def test_the_stored_calls_hold_both_results_and_refusals():
    assert [call["result"] is None for call in STORED["calls"]] == [False] * 20 + [True] * 18


@needs_r
def test_calls_made_in_r_now_give_the_same(frame, tmp_path):
    (case,) = live_cases("forest/calls.R", tmp_path)
    for call in case["calls"]:
        check(case, call, frame)


def test_a_name_that_r_would_rewrite_can_be_a_predictor(loans):
    renamed = loans.rename(columns={"age": "age, years", "debt": "долг"})
    forests = [r.random_forest("bad ~ .", data, ntree=5, generator=r.Generator(1)) for data in (loans, renamed)]
    assert list(forests[1].importance.index) == ["age, years", "долг", "home"]
    assert forests[1].predict(renamed, type="prob").equals(forests[0].predict(loans, type="prob"))


def test_strata_by_name_lose_the_omitted_rows(loans):
    loans.loc[[0, 5], "age"] = np.nan
    forest = r.random_forest(
        "bad ~ age", loans, strata="home", sampsize=[2, 3, 5], na_action="omit", ntree=1, keep_inbag=True
    )
    assert list(forest.inbag[0].groupby(loans["home"]).sum()) == [2, 3, 5]


def test_strata_that_r_would_pair_with_the_wrong_rows_are_refused(loans):
    loans.loc[0, "age"] = np.nan
    with pytest.raises(InputError, match=r"59 rows .* but has 60"):
        r.random_forest("bad ~ age", loans, strata=loans["home"], sampsize=[2, 3, 5], na_action="omit")


def test_data_for_many_forests_takes_no_text(loans):
    with pytest.raises(InputError, match="'home' is text"):
        forest_data("bad ~ .", loans.astype({"home": str}))
