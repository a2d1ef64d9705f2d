"""What the Python interface adds to R's. The numbers are compared with R's in test_against_r.py."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rparity import r
from rparity.errors import InputError, NotPortedError, RWarning
from rparity.r.regression import messages


@pytest.fixture
def loans():
    draws = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "bad": draws.integers(0, 2, 200),
            "age": draws.uniform(20, 70, 200),
            "years": draws.integers(1, 5, 200),
            "housing": pd.Categorical(draws.choice(["own", "rent", "free"], 200)),
        },
        index=draws.permutation(200) + 1000,
    )


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
def test_equal_rows_get_equal_bits_wherever_they_stand(loans, link):
    fit = r.glm("bad ~ poly(age, 3) * housing + log(years)", loans, "binomial", link)
    rows = np.random.default_rng(2).integers(0, len(loans), 1_003)
    scores = fit.predict(loans.iloc[rows], type="response")
    assert (scores == fit.fitted_values[rows]).all()
    assert scores[0] == fit.predict(loans.iloc[rows[:1]], type="response")[0]


def test_weights_and_offset_may_name_columns(loans):
    named = r.glm("bad ~ age", loans, "poisson", weights="years", offset="years")
    given = r.glm("bad ~ age", loans, "poisson", weights=loans["years"], offset=list(loans["years"]))
    assert named.coefficients.equals(given.coefficients)
    assert (named.predict(loans[:5]) == named.linear_predictors[:5]).all()
    assert (given.predict(loans[:5], offset="years") == given.linear_predictors[:5]).all()
    with pytest.raises(InputError, match="Give predict an offset="):
        given.predict(loans[:5])


def test_warnings_are_raised_at_the_callers_line_or_only_kept():
    separated = {"x": [1, 2, 3, 5, 7, 8], "y": [0, 0, 0, 1, 1, 1]}
    with pytest.warns(RWarning, match="numerically 0 or 1") as caught:
        r.glm("y ~ x", separated, "binomial")
    assert caught[0].filename == __file__
    assert r.glm("y ~ x", separated, "binomial", warn=False).warnings == (messages.PROBABILITIES_0_OR_1,)


def test_an_unseen_level_is_named(loans):
    fit = r.glm("bad ~ housing", loans[loans["housing"] != "free"], "binomial")
    assert fit.levels == {"housing": ("own", "rent")}
    with pytest.raises(InputError, match="housing has the new level 'free'"):
        fit.predict(loans)


def test_no_new_rows_give_no_predictions(loans):
    assert r.glm("bad ~ poly(age, 2) * housing", loans).predict(loans[:0]).shape == (0,)


def test_a_fit_survives_pickling_and_edits_of_its_table(loans):
    fit = r.glm("bad ~ poly(age, 2) + scale(years) + housing", loans, "binomial", "probit")
    assert (pickle.loads(pickle.dumps(fit)).predict(loans) == fit.linear_predictors).all()
    expected = r.glm("age ~ bad", loans.copy(), weights="age").aic
    fit = r.glm("age ~ bad", loans, weights="age")
    loans.loc[:, "age"] = 1.0
    assert fit.aic == expected


def test_the_summary_prints_the_table_and_what_was_left_out(loans):
    loans.loc[1000, "age"] = None
    text = str(r.glm("bad ~ age + I(2 * age)", loans, "binomial").summary())
    for part in ("Pr(>|z|)", "singularities: I(2 * age)", "missingness: 1", "on 197 degrees"):
        assert part in text


@pytest.mark.parametrize(
    ("formula", "options", "error", "message"),
    [
        ("bad ~ age", {"family": "logistic"}, InputError, "'binomial', 'gaussian'"),
        ("bad ~ age", {"family": "poisson", "link": "logit"}, InputError, "'log', 'identity', 'sqrt'"),
        ("bad ~ age", {"family": "inverse.gaussian"}, NotPortedError, "not ported"),
        ("bad ~ age", {"weights": [1, 2]}, InputError, "2 values, but the data has 200 rows"),
        ("bad ~ age", {"weights": "year"}, InputError, "Did you mean 'years'"),
        ("bad ~ age", {"maxit": 0}, InputError, "maxit"),
        ("bad ~ age", {"epsilon": 0}, InputError, "epsilon"),
        ("years ~ age", {"family": "binomial"}, InputError, r"write factor\(years\)"),
        ("housing ~ age", {}, InputError, "family='binomial'"),
        ("age ~ log(bad)", {}, InputError, r"log\(bad\) is -inf in row 1;"),
        (None, {}, InputError, "A formula is a text"),
    ],
)
def test_refusals_name_their_cause(loans, formula, options, error, message):
    with pytest.raises(error, match=message):
        r.glm(formula, loans, **options)
