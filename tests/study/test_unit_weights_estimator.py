import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from oracle import live_cases, needs_r, stored_cases
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from rparity import UnitWeights
from rparity.errors import InputError

LOANS = pd.DataFrame({"name": list("abc"), "debt": [1, 2, 3], "age": [20.0, 60, 40], "branch": 7})


def assert_as_in_r(cases):
    assert cases
    for case in cases:
        data = pd.DataFrame(case["data"])
        model = UnitWeights(case["signs"], scale=case["scale"]).fit(data)
        assert model.weights_.to_dict() == case["weights"]
        assert_array_equal(model.decision_function(data), np.array(case["score"], dtype=float))


def test_weights_and_scores_are_those_stored_from_r():
    assert_as_in_r(stored_cases("tables/unit_weights.json.gz"))


@needs_r
def test_weights_and_scores_are_those_of_live_r(tmp_path):
    assert_as_in_r(live_cases("tables/unit_weights.R", tmp_path))


@pytest.mark.parametrize("signs", [{"debt": 1, "age": -1}, {1: 1, 2: -1, 3: 0}, [0, 1, -1, 0]])
def test_columns_with_no_sign_may_be_text_or_constant(signs):
    model = UnitWeights(signs).fit(LOANS)
    assert model.coef_.tolist() == [0, 1, -0.05, 0]
    assert model.predict(LOANS).tolist() == [0, -1, 1]


def test_new_rows_are_scaled_as_the_fitted_ones():
    model = UnitWeights([1, -1], scale="range").fit([[0, 0], [2, 4]])
    assert model.decision_function([[10, 4]]).tolist() == [4]


def test_it_is_scored_by_auc_in_a_pipeline():
    X = np.column_stack([np.arange(20.0), -np.arange(20.0)])
    X[9, 0] = np.nan
    pipeline = make_pipeline(SimpleImputer(), UnitWeights([1, -1]))
    folds = [(np.arange(0, 20, 2), np.arange(1, 20, 2))]
    assert cross_val_score(pipeline, X, np.arange(20) > 12, cv=folds, scoring="roc_auc").tolist() == [1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"signs": {"debt": 2}}, "sign of column 'debt' is 2"),
        ({"signs": {"debt": 0}}, "at least one column"),
        ({"signs": {"dept": 1}}, "Did you mean 'debt'"),
        ({"signs": [1, -1]}, "each of the 4 columns"),
        ({"signs": {"name": 1}}, "'name' is not numbers"),
        ({"signs": {"branch": 1}}, "'branch' is constant"),
        ({"scale": "mad"}, "the choices are 'sd' and 'range'"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        UnitWeights(**options).fit(LOANS)


@parametrize_with_checks([UnitWeights()])
def test_scikit_learn_accepts_it(estimator, check):
    check(estimator)
