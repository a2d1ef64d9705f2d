"""`r.random_forest` as a user meets it: its two ways of calling, its results and its refusals."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rparity import r
from rparity.errors import InputError, NotPortedError, RWarning

PREDICTORS = ["age", "debt", "home"]


def grow(*arguments, **options):
    return r.random_forest(*arguments, **{"ntree": 15, "generator": r.Generator(1), **options})


def test_the_session_seed_gives_the_probabilities_that_r_prints():
    # In R: set.seed(11); predict(randomForest(factor(y) ~ ., d, ntree = 50), d[1:3, ], type = "prob")[, 2]
    data = {
        "a": range(1, 13),
        "b": [5, 3, 8, 1, 9, 2, 7, 4, 6, 12, 10, 11],
        "c": [2, 9, 4, 7, 1, 8, 3, 12, 5, 11, 6, 10],
        "y": [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1],
    }
    r.set_seed(11)
    forest = r.random_forest("factor(y) ~ .", pd.DataFrame(data), ntree=50)
    assert list(forest.predict(pd.DataFrame(data)[:3], type="prob")["1"]) == [0.14, 0.2, 0.74]


def test_x_and_y_give_the_forest_of_the_formula(loans):
    expected = grow("bad ~ .", loans).predict(loans, type="prob")
    assert grow(loans[PREDICTORS], loans["bad"]).predict(loans.iloc[:, ::-1], type="prob").equals(expected)
    assert grow(formula="bad ~ .", data=loans).predict(loans, type="prob").equals(expected)


def test_a_matrix_is_matched_by_position(loans):
    matrix = loans[["age", "debt"]].to_numpy()
    assert grow(matrix, loans["bad"].array).predict(matrix).equals(grow("bad ~ age + debt", loans).predict(loans))


def test_results_keep_the_labels_of_the_rows(loans):
    loans.index = [f"loan {number % 50}" for number in range(60)]
    forest = grow("bad ~ .", loans)
    for result in (forest.votes, forest.predict(), forest.predict(loans), forest.predict(loans, type="prob")):
        assert result.index.equals(loans.index)


def test_no_rows_and_only_incomplete_rows_can_be_predicted(loans):
    forest = grow("bad ~ .", loans)
    assert forest.predict(loans[:0], type="prob").shape == (0, 2)
    assert forest.predict(loans.assign(age=np.nan)).isna().all()


@pytest.mark.parametrize("by_formula", [True, False])
def test_a_forest_survives_pickling(loans, by_formula):
    forest = grow("bad ~ .", loans) if by_formula else grow(loans[PREDICTORS], loans["bad"])
    copy = pickle.loads(pickle.dumps(forest))
    assert copy.predict(loans, type="prob").equals(forest.predict(loans, type="prob"))
    assert "OOB estimate of error rate" in repr(copy)


def test_a_tree_can_name_its_predictors_and_classes(loans):
    forest = grow("bad ~ .", loans)
    plain, labelled = r.get_tree(forest, 2), r.get_tree(forest, 2, label_var=True)
    splits = plain["status"] == 1
    assert list(labelled["split var"][splits]) == [PREDICTORS[k - 1] for k in plain["split var"][splits]]
    assert list(labelled["prediction"][~splits]) == [["no", "yes"][k - 1] for k in plain["prediction"][~splits]]


@pytest.mark.parametrize(("zone", "second_day"), [(None, 1.0), ("UTC", 86400.0)])
def test_a_date_counts_in_days_and_a_time_in_seconds(zone, second_day):
    when = pd.to_datetime(["1970-01-01", "1970-01-02"] * 9).tz_localize(zone)
    forest = grow(pd.DataFrame({"when": when}), r.factor(["a", "b"] * 9))
    assert r.get_tree(forest)["split point"][1] == second_day / 2


def test_r_warns_of_an_mtry_out_of_range(loans):
    with pytest.warns(RWarning, match="invalid mtry"):
        assert grow("bad ~ .", loans, mtry=9).mtry == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ntree": 0}, "ntree must be a whole number of at least 1"),
        ({"ntree": 10**9}, "the limit is 1,000,000"),
        ({"ntree": "500"}, "ntree must be"),
        ({"mtry": float("nan")}, "mtry must be a number"),
        ({"maxnodes": 1}, "maxnodes must be a whole number of at least 2"),
        ({"replace": "no"}, "replace must be true or false"),
        ({"r_version": "5"}, "r_version"),
        ({"nodesize": 61, "r_version": "3.3"}, "no room for a split"),
        ({"classwt": {"no": 1, "Yes": 2}}, "Did you mean 'yes'"),
        ({"classwt": [1e308, 1e308]}, "classwt"),
        ({"sampsize": 1}, "held only one class"),
        ({"strata": "hom", "sampsize": [2, 2, 2]}, "Did you mean 'home'"),
        ({"na_action": "drop"}, "na_action must be one of"),
        ({"ntrees": 5}, "Did you mean 'ntree'"),
        ({"generator": 42}, "generator must be"),
    ],
)
def test_a_bad_option_is_named(loans, options, message):
    with pytest.raises(InputError, match=message):
        grow("bad ~ .", loans, **options)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data.assign(age=1.0, debt=2.0, home=r.factor(["a"] * 60)), "No predictor varies"),
        (lambda data: data.assign(age=data["age"].mask(data.index == 4)), "'age' is missing .* row 5"),
        (lambda data: data.assign(age=np.inf), "'age' is infinite in row 1"),
        (lambda data: data.assign(home=r.factor(range(60))), "60 levels"),
        (lambda data: data.assign(bad=data["bad"].cat.add_categories("late")), "class 'late'"),
        (lambda data: data.assign(bad=r.factor(["no"] * 60)), "one class"),
        (lambda data: data.astype({"bad": str}), "must be a factor"),
        (lambda data: data[:0], "needs rows"),
        (lambda data: data.rename(columns={"debt": "age"}), "two columns named 'age'"),
    ],
)
def test_bad_data_is_named(loans, change, message):
    with pytest.raises(InputError, match=message):
        grow("bad ~ .", change(loans))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data.drop(columns="debt"), r"lacks the columns \['debt'\]"),
        (lambda data: data.assign(home=r.factor(["boat"] * 60)), "the level 'boat'"),
        (lambda data: data.astype({"home": str}), "Convert it with r.factor"),
        (lambda data: data.assign(age=data["home"]), "'age' is an unordered factor"),
    ],
)
def test_bad_new_data_is_named(loans, change, message):
    forest = grow("bad ~ .", loans)
    with pytest.raises(InputError, match=message):
        forest.predict(change(loans))


@pytest.mark.parametrize(
    "call",
    [
        lambda data: grow("age ~ debt", data, corr_bias=True),
        lambda data: grow("age ~ debt", data, r_version="3.3"),
        lambda data: grow("~ age + debt", data),
        lambda data: grow(data[PREDICTORS]),
        lambda data: grow("bad ~ .", data, proximity=True),
        lambda data: grow("bad ~ .", data, weights=np.ones(60)),
        lambda data: grow("bad ~ .", data).predict(data, nodes=True),
    ],
)
def test_what_is_not_ported_says_so(loans, call):
    with pytest.raises(NotPortedError, match="not ported"):
        call(loans)


def test_a_forest_without_trees_has_only_its_out_of_bag_results(loans):
    forest = grow("bad ~ .", loans, keep_forest=False)
    assert forest.predict().equals(grow("bad ~ .", loans).predict())
    with pytest.raises(InputError, match="kept no trees"):
        forest.predict(loans)


def test_a_forest_that_r_would_try_to_grow_for_ever_is_refused():
    x, y = pd.DataFrame({"x": [0, 0, 0, 1, 2, 3]}), r.factor(list("aaabbb"))
    with pytest.raises(InputError, match="could not be split"):
        grow(x, y, classwt=[1, 1e-12])


def test_a_refusal_leaves_the_generator_where_it_was(loans):
    generator = r.Generator(1)
    with pytest.raises(InputError):
        grow("bad ~ .", loans, sampsize=1, generator=generator)
    assert generator.runif(1) == r.Generator(1).runif(1)
