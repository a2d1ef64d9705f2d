"""A regression forest as a user meets it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from rparity import r
from rparity.errors import InputError
from rparity.r.forest import prediction
from rparity.r.forest.regressor import RandomForestRegressor

PREDICTORS = ["age", "home", "bad"]


def grow(*arguments, **options):
    return r.random_forest(*arguments, **{"ntree": 15, "generator": r.Generator(1), **options})


def test_x_and_y_and_the_estimator_give_the_forest_of_the_formula(loans):
    forest = grow("debt ~ .", loans)
    estimator = RandomForestRegressor(15, random_state=1).fit(loans[PREDICTORS], loans["debt"])
    assert grow(loans[PREDICTORS], loans["debt"]).predict(loans).equals(forest.predict(loans))
    assert_array_equal(estimator.predict(loans[PREDICTORS]), forest.predict(loans))
    assert_array_equal(estimator.oob_prediction_, forest.predict())
    assert estimator.oob_score_ == forest.rsq[-1]


def test_it_survives_pickling_and_prints_the_figures_of_r(loans):
    forest = grow("debt ~ .", loans)
    copy = pickle.loads(pickle.dumps(forest))
    assert copy.predict(loans).equals(forest.predict(loans))
    assert f"% Var explained: {100 * forest.rsq[-1]:.2f}" in repr(copy)


def test_weights_may_name_a_column_and_then_follow_the_omitted_rows(loans):
    loans = loans.assign(exposure=np.arange(1, 61), age=loans["age"].mask(loans.index == 3))
    by_name = grow("debt ~ age", loans, weights="exposure", na_action="omit")
    assert by_name.predicted.equals(grow("debt ~ age", loans.dropna(), weights=loans.dropna()["exposure"]).predicted)
    assert not by_name.predicted.equals(grow("debt ~ age", loans, na_action="omit").predicted)


@pytest.mark.parametrize("formula", ["debt ~ .", "bad ~ ."])
def test_blocks_of_rows_give_the_same_predictions(loans, formula, monkeypatch):
    forest = grow(formula, loans)
    whole = forest.predict(loans)
    monkeypatch.setattr(prediction, "BLOCK_ROWS", 7)
    assert forest.predict(loans).equals(whole)


@pytest.mark.parametrize("formula", ["debt ~ .", "bad ~ ."])
def test_levels_in_another_order_are_matched_by_label_with_a_warning(loans, formula):
    forest = grow(formula, loans)
    reordered = loans.assign(home=loans["home"].cat.reorder_categories(["own", "rent", "free"]))
    with pytest.warns(UserWarning, match="levels of 'home' come in another order") as caught:
        assert forest.predict(reordered).equals(forest.predict(loans))
    assert [warning.filename for warning in caught] == [__file__]


def test_each_tree_has_its_say_in_classification_too(loans):
    result = grow("bad ~ .", loans).predict(loans, type="prob", predict_all=True)
    assert_array_equal((result["individual"] == "yes").sum(axis=1) / 15, result["aggregate"]["yes"])


def test_a_tree_can_name_its_predictors(loans):
    tree = r.get_tree(grow("debt ~ .", loans), label_var=True)
    assert set(tree["split var"].dropna()) <= set(PREDICTORS)
    assert tree["prediction"].between(0, 1).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: grow("debt ~ .", data, sampsize=[5, 5]), "sampsize must be one number"),
        (lambda data: grow("debt ~ .", data, sampsize=61), "asks for 61 rows"),
        (lambda data: grow("debt ~ .", data, weights=np.zeros(60)), "above 0"),
        (lambda data: grow("debt ~ .", data, weights=[1, 2]), "one value for each of the 60 rows"),
        (lambda data: grow("debt ~ .", data, n_perm=0), "n_perm"),
        (lambda data: grow("debt ~ .", data.assign(debt=np.inf)), "The response is inf in row 1"),
        (lambda data: grow(data[PREDICTORS], pd.Series([None, *range(59)], dtype="Int64")), "is missing in 1 of 60"),
        (lambda data: grow("debt ~ .", data).predict(data, type="prob"), "make the response a factor"),
        (lambda data: r.importance(grow("debt ~ .", data), type=1), "importance=True"),
    ],
)
def test_bad_input_is_named(loans, call, message):
    with pytest.raises(InputError, match=message):
        call(loans)


def test_text_in_place_of_an_ordered_factor_warns(loans):
    forest = grow("debt ~ .", loans.assign(home=loans["home"].cat.as_ordered()))
    with pytest.warns(UserWarning, match="'home' was an ordered factor"):
        forest.predict(loans.astype({"home": str}))
