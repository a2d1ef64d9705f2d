import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from rparity import RandomForest, r
from rparity.errors import InputError, NotPortedError
from rparity.r.forest.regressor import RandomForestRegressor


@parametrize_with_checks([RandomForest(ntree=51, random_state=1), RandomForestRegressor(ntree=30, random_state=1)])
def test_scikit_learn_finds_no_fault(estimator, check):
    check(estimator)


@pytest.mark.parametrize("options", [{}, {"r_version": "3.3", "classwt": {"yes": 2, "no": 1}, "nodesize": 3}])
def test_it_is_the_forest_of_r_with_the_same_tied_votes(loans, options):
    x, y = loans.drop(columns="bad"), loans["bad"]
    r.set_seed(5)
    forest = r.random_forest(x[:30], y[:30], ntree=4, **options)
    estimator = RandomForest(4, random_state=5, **options).fit(x[:30], y[:30])
    assert list(estimator.predict(x)) == list(forest.predict(x))
    assert_array_equal(estimator.predict_proba(x), forest.predict(x, type="prob"))
    assert (estimator.predict_proba(x) == 0.5).any()
    assert estimator.oob_score_ == 1 - forest.err_rate["OOB"].iloc[-1]


def test_without_a_seed_it_draws_from_the_session(loans):
    x, y = loans[["age", "debt"]], loans["bad"]
    r.set_seed(5)
    from_session, own = RandomForest(9).fit(x, y), r.Generator(5)
    assert_array_equal(from_session.predict_proba(x), RandomForest(9, random_state=own).fit(x, y).predict_proba(x))
    assert r.runif(1) == own.runif(1)


def test_classes_are_grown_in_the_order_of_r_and_reported_in_that_of_numpy(loans):
    x, y = loans[["age", "debt"]], np.where(loans["bad"] == "yes", "a", "B")
    estimator = RandomForest(9, random_state=2).fit(x, y)
    forest = r.random_forest(x, r.factor(y), ntree=9, generator=r.Generator(2))
    assert (list(forest.classes), list(estimator.classes_)) == (["a", "B"], ["B", "a"])
    assert_array_equal(estimator.predict_proba(x), forest.predict(x, type="prob")[["B", "a"]])
    assert_array_equal(estimator.to_sklearn().predict_proba(x), estimator.predict_proba(x))


def test_it_works_in_a_pipeline_and_in_cross_validation(loans):
    pipeline = make_pipeline(StandardScaler(), RandomForest(50, random_state=1))
    assert cross_val_score(pipeline, loans[["age", "debt"]], loans["bad"], cv=3, scoring="roc_auc").mean() > 0.7
    search = GridSearchCV(RandomForest(20, random_state=1), {"mtry": [1, 3]}, cv=2, error_score="raise")
    assert search.fit(loans.drop(columns="bad"), loans["bad"]).best_score_ > 0.6


@pytest.mark.parametrize("wrap", [np.asarray, lambda x: pd.DataFrame(x, columns=list("abcd"))])
def test_the_trees_of_scikit_learn_cast_the_same_votes(wrap):
    draws = r.Generator(4)
    # Single precision cannot tell the values of the second column apart, and the last column is never split.
    x = np.column_stack([draws.rnorm(400), 1 + draws.runif(400) * 1e-9, draws.rbinom(400, 3, 0.5), np.ones(400)])
    y = np.digitize(x[:, 0] + (x[:, 1] - 1) * 2e9 + draws.rnorm(400), [0.5, 1.5])
    estimator = RandomForest(25, random_state=1).fit(wrap(x[:200]), y[:200])
    x[200:300, 2] += 0.5  # on a threshold
    stored = pickle.dumps(estimator.to_sklearn())
    converted = pickle.loads(stored)
    assert_array_equal(converted.predict_proba(wrap(x)), estimator.predict_proba(wrap(x)))
    assert [type(tree) for tree in converted[-1].estimators_] == [DecisionTreeClassifier] * 25
    assert b"rparity" not in stored


def test_factors_cannot_be_converted(loans):
    with pytest.raises(NotPortedError, match="numeric predictors"):
        RandomForest(3).fit(loans.drop(columns="bad"), loans["bad"]).to_sklearn()


def test_a_generator_of_numpy_is_refused(loans):
    with pytest.raises(InputError, match="R's seed"):
        RandomForest(random_state=np.random.RandomState(1)).fit(loans[["age"]], loans["bad"])
