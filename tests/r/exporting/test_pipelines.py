import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from r_saved import LINEAR_TOLERANCE, assert_same_numbers, saved

from rparity import r
from rparity.errors import NotPortedError

# A forest's mean is the same sum, so only the order of a division can differ.
TREE_TOLERANCE = 1e-15
LOGITS = ("glm", "stripped", "contrasts")
OTHER_LINEAR = ("lm", "offsets", "gamma", "aliased", "aov", "few_contrasts", "learned", "knots", "tied_knots")
CLASSIFIERS = ("forest", "forest_xy", "forest_cutoff", "forest_combined", "tree_plain", "tree_root")


def exported(name, **options):
    return pickle.loads(pickle.dumps(saved().models[name].to_sklearn(**options)))


def new(data="new"):
    return saved().tables[data]


@pytest.mark.parametrize("name", LOGITS)
def test_a_logit_gives_rs_probabilities_with_rs_coefficients(name):
    pipeline = exported(name)
    assert_same_numbers(pipeline.predict_proba(new())[:, 1], saved().expected(name, "response"), LINEAR_TOLERANCE)
    np.testing.assert_array_equal(pipeline[-1].coef_[0], saved().models[name].coefficients.fillna(0)[1:])


@pytest.mark.parametrize("name", [*OTHER_LINEAR, "local_cap", "na_level"])
def test_other_linear_models_give_rs_means(name):
    assert_same_numbers(exported(name).predict(new()), saved().expected(name, "response"), LINEAR_TOLERANCE)


def test_splines_give_rs_linear_predictor():
    ours = exported("splines").decision_function(new())
    assert_same_numbers(ours, saved().expected("splines", "link"), LINEAR_TOLERANCE)


@pytest.mark.parametrize(
    "terms",
    [
        "cut(x, c(-Inf, 0, 0.5, Inf)) + cut(pay, c(0, 20, 900), right = FALSE)",
        "I(x > 0) * I(-k / (1 + pay)) + I(k == 2) + I(2 <= k):x + pmax(x, 0, debt)",
        "ns(x, 3) * l + scale(pay) + poly(k, 2) + bs(debt, degree = 2)",
    ],
)
def test_a_model_fitted_here_is_exported_too(terms):
    table = new().assign(x=new()["x"].round() / 2)  # so that values lie on the breaks
    fit = r.lm(f"amount ~ {terms}", table, weights=table["k"])
    assert_same_numbers(fit.to_sklearn().predict(table), fit.fitted_values, LINEAR_TOLERANCE)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_trees_and_forests_give_rs_probabilities(name):
    assert_same_numbers(exported(name).predict_proba(new()), saved().expected(name, "prob"), TREE_TOLERANCE)


@pytest.mark.parametrize(
    ("name", "type"), [("forest", "response"), ("forest_cutoff", "response"), ("tree_plain", "class")]
)
def test_they_give_rs_classes(name, type):
    assert list(exported(name).predict(new())) == saved().expected(name, type)


def test_they_give_rs_numbers():
    theirs = saved().expected("forest_numbers", "response")
    assert_same_numbers(exported("forest_numbers").predict(new()), theirs, TREE_TOLERANCE)
    theirs = saved().expected("tree_numbers", "vector", "holes")
    assert_same_numbers(exported("tree_numbers").predict(new("holes")), theirs, 0)


@pytest.mark.parametrize("name", ["tree", "tree_plain"])
def test_a_missing_value_goes_down_a_tree_as_in_r(name):
    ours = exported(name, unroll_surrogates=True).predict_proba(new("holes"))
    assert_same_numbers(ours, saved().expected(name, "prob", "holes"), 0)


@pytest.mark.parametrize(
    ("name", "data"), [("train_glm", "new"), ("train_forest", "new"), ("train_xy_glm", "narrow"), ("train_tree", "new")]
)
def test_a_tuned_model_brings_its_centring_and_scaling(name, data):
    pipeline = exported(name, **({"unroll_surrogates": True} if "tree" in name else {}))
    assert_same_numbers(pipeline.predict_proba(new(data)), saved().expected(name, "prob", data), LINEAR_TOLERANCE)
    assert list(pipeline.predict(new(data))) == saved().expected(name, "raw", data)


def test_a_value_on_a_threshold_or_just_past_it_falls_as_in_r():
    forest = saved().models["forest_xy"]
    points = pd.concat([r.get_tree(forest, k) for k in range(1, 8)]).query("`split var` == 1")["split point"]
    table = new().sample(2 * len(points), replace=True, random_state=1)
    table["x"] = np.append(points, np.nextafter(points, np.inf))
    np.testing.assert_array_equal(forest.to_sklearn().predict_proba(table), forest.predict(table, type="prob"))


def test_factors_may_come_as_pandas_reads_them():
    plain = new().astype({"g": object, "o": object, "k": int}).iloc[:, ::-1]
    np.testing.assert_array_equal(exported("glm").predict_proba(plain), exported("glm").predict_proba(new()))


@pytest.mark.parametrize("name", ["glm", "forest"])
@pytest.mark.parametrize("change", [{"g": "boat"}, {"g": None}, {"x": np.nan}])
def test_an_unseen_level_or_a_gap_is_an_error(name, change):
    with pytest.raises(ValueError, match=r"unknown categories|NaN"):
        exported(name).predict_proba(new().assign(**change))


@pytest.mark.parametrize(
    ("name", "named"),
    [
        ("tree", "surrogate splits"),
        ("probit", "'probit'"),
        ("bands", "cannot express"),
        ("forest_corrected", "corr.bias"),
    ],
)
def test_what_scikit_learn_cannot_express_is_refused_by_name(name, named):
    with pytest.raises(NotPortedError, match=named):
        saved().models[name].to_sklearn()


def test_a_pipeline_needs_no_rparity():
    pipelines = [saved().models[name].to_sklearn() for name in ("splines", "forest", "tree_plain", "train_glm")]
    code = (
        "import pickle, sys; sys.modules['rparity'] = None; pipelines, new = pickle.load(sys.stdin.buffer); "
        "print([pipeline.predict_proba(new).tolist() for pipeline in pipelines])"
    )
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps((pipelines, new())), capture_output=True)
    assert done.stdout.decode().strip() == str([pipeline.predict_proba(new()).tolist() for pipeline in pipelines])


def test_a_forest_on_a_matrix_with_no_names_takes_one():
    x = new("new_x").to_numpy()
    forest = r.random_forest(x, new()["bad"], ntree=5, generator=r.Generator(1))
    np.testing.assert_array_equal(forest.to_sklearn().predict_proba(x), forest.predict(x, type="prob"))
