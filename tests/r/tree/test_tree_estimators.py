from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

from rparity import r
from rparity.r.tree.estimators import RpartClassifier, RpartRegressor


@parametrize_with_checks([RpartClassifier(minsplit=4, xval=0), RpartRegressor(minsplit=4, xval=0)])
def test_scikit_learn_finds_no_fault(estimator, check):
    check(estimator)


def test_the_classifier_is_the_tree_of_r_with_its_columns_sorted(claims):
    x = claims[["age", "region"]]
    tree = r.rpart("fraud ~ age + region", claims, generator=r.Generator(5))
    estimator = RpartClassifier(random_state=5).fit(x, claims["fraud"])
    assert_frame_equal(estimator.tree_.cptable, tree.cptable)
    assert tree.ylevels == ("no", "Yes")
    assert list(estimator.classes_) == ["Yes", "no"]
    assert_array_equal(estimator.predict_proba(x), tree.predict(x)[["Yes", "no"]])
    assert list(estimator.predict(x)) == list(tree.predict(x, "class"))


def test_the_regressor_can_be_tuned(claims):
    x = claims[["age", "region"]]
    search = GridSearchCV(RpartRegressor(xval=0), {"cp": [0.9, 0.01]}, cv=2).fit(x, claims["amount"])
    assert search.best_params_ == {"cp": 0.01}
    assert_array_equal(search.predict(x), r.rpart("amount ~ age + region", claims).predict(x))
