import pickle
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure
from pandas.testing import assert_frame_equal

from rparity import r
from rparity.errors import InputError, NotPortedError
from rparity.r.tree import growing

FORMULA = "fraud ~ age + region"


@pytest.mark.parametrize(
    ("formula", "options", "error", "message"),
    [
        ("fraud ~ age * region", {}, InputError, "Leave out age:region"),
        ("fraud ~ 1", {}, InputError, "a response and a predictor"),
        ("fraud ~ age - 1", {}, NotPortedError, "intercept"),
        ("amount ~ region + offset(age)", {}, NotPortedError, "offset"),
        ("amount ~ poly(amount, 2)", {}, NotPortedError, "matrix"),
        ("amount ~ age", {"method": "poisson"}, NotPortedError, "'poisson'"),
        ("amount ~ age", {"minsplit": 1}, NotPortedError, "minbucket of 0"),
        ("I(amount / 0) ~ age", {}, InputError, "infinite"),
        (FORMULA, {"method": "anova"}, InputError, "text"),
        (FORMULA, {"subset": [1, 2]}, NotPortedError, "subset"),
        (FORMULA, {"max_depth": 3}, InputError, "Did you mean 'maxdepth'"),
        (FORMULA, {"control": {"maxdepth": 31}}, InputError, "maxdepth must be"),
        (FORMULA, {"cp": [0.1, 0.2]}, InputError, "one finite number"),
        (FORMULA, {"xval": [1, 2]}, InputError, "a fold for each of the 200 rows"),
        (FORMULA, {"weights": -np.ones(200)}, InputError, "weights"),
        (FORMULA, {"cost": [1]}, InputError, "each of the 2 predictors"),
        (FORMULA, {"parms": {"prior": [0.5, 0.6]}}, InputError, "exactly 1"),
        (FORMULA, {"parms": {"loss": np.ones((2, 2))}}, InputError, "diagonal"),
        (FORMULA, {"parms": {"split": "entropy"}}, InputError, "'information'"),
        (FORMULA, {"na_action": "fail"}, InputError, "age has missing values"),
        ("region ~ factor(amount)", {}, InputError, "200 levels"),
    ],
)
def test_what_cannot_be_done_as_in_r_is_refused(claims, formula, options, error, message):
    with pytest.raises(error, match=message):
        r.rpart(formula, claims, **options)


def test_a_control_replaces_only_the_options_that_it_names(claims):
    def sizes(**options):
        return r.rpart(FORMULA, claims, xval=0, cp=0, **options).frame["n"]

    assert sizes(control={"minsplit": 4}).min() >= 7
    assert sizes(minsplit=4).min() < 7
    assert r.rpart_control(minbucket=2)["minsplit"] == 6


def test_predictions_keep_the_index_and_refuse_an_unseen_level(claims):
    tree = pickle.loads(pickle.dumps(r.rpart(FORMULA, claims)))
    new = claims.iloc[[7, 2]]
    assert_frame_equal(tree.predict(new), tree.predict().loc[[7, 2]])
    assert tree.predict(new.iloc[:0], "class").empty
    with pytest.raises(InputError, match="new level 'west'"):
        tree.predict(new.assign(region="west"))
    with pytest.raises(InputError, match='method="class"'):
        r.rpart("amount ~ age", claims).predict(new, "prob")


def test_a_tree_that_outgrows_its_first_arrays_is_the_same(claims, monkeypatch):
    roomy = r.rpart("amount ~ age + region", claims, cp=0, minsplit=4, generator=r.Generator(1))
    monkeypatch.setattr(growing, "FIRST_NODE_CAPACITY", 4)
    cramped = r.rpart("amount ~ age + region", claims, cp=0, minsplit=4, generator=r.Generator(1))
    assert len(roomy.frame) > 32
    assert_frame_equal(cramped.frame, roomy.frame)
    assert_frame_equal(cramped.cptable, roomy.cptable)


def test_the_plot_shows_every_node_and_rule_as_plain_text(claims):
    tree = r.rpart("fraud ~ .", claims.drop(columns="amount").replace({"region": {"east": r"$\east$"}}))
    figure = Figure()
    texts = [text.get_text() for text in tree.plot(figure.subplots()).texts]
    figure.draw_without_rendering()
    assert len(texts) == 2 * len(tree.frame) - 1
    assert any(r"$\east$" in text for text in texts)
    assert any(text.endswith("n = 200") for text in texts)


def test_a_fitted_tree_predicts_without_numba(claims, tmp_path):
    (tmp_path / "tree").write_bytes(pickle.dumps((r.rpart(FORMULA, claims), claims)))
    code = "import pickle, sys; tree, new = pickle.load(open('tree', 'rb')); tree.predict(new); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert "rparity.r.tree.fit" in modules
    assert "numba" not in modules
