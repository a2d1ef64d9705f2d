"""lm beside R's, and what the Python interface adds."""

import pickle

import numpy as np
import pandas as pd
import pytest
from oracle import stored_and_live, stored_cases
from r_models import TOLERANCE, assert_close, assert_same_table, check_all, fit_of, r_warnings, tolerance_of
from r_tables import numbers, table_of

from rparity import r
from rparity.errors import InputError, NotPortedError, RparityError

cases = stored_and_live("regression/lm")
TABLE = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6.5], "g": list("ababab"), "y": [1, 3, 2, 5, 4, 7.5]}, list("uvwxyz"))


def check(case, tolerance):
    if "error" in case:
        with pytest.raises(RparityError):
            fit_of(case)
        return
    fit = fit_of(case)
    check_summary(fit, case["summary"]["value"], tolerance)
    with r_warnings():
        assert_same_table(r.confint(fit, level=case["level"]), case["limits"]["value"], tolerance)
    check_prediction(fit, case, tolerance)


def check_summary(fit, expected, tolerance):
    assert list(fit.coefficients.index) == expected["names"]
    assert list(fit.dropped_rows + 1) == expected["dropped_rows"]
    for name in ("nobs", "df_residual", "rank"):
        assert getattr(fit, name) == expected[name], name
    for name in ("coefficients", "sigma", "deviance", "aic", "bic", "log_lik"):
        assert_close(getattr(fit, name), expected[name], tolerance, name)
    assert_close(fit.fitted_values[:6], expected["fitted_values"], tolerance, "fitted values")
    for kind, values in expected["residuals"].items():
        assert_close(fit.residuals(kind)[:6], values, tolerance, f"{kind} residuals")
    with r_warnings():
        summary = r.summary(fit)
    assert_close(summary.coefficients.to_numpy().T, expected["table"], tolerance, "summary")
    for name in expected.keys() & {"r_squared", "adj_r_squared", "fstatistic"}:  # see newer_r.py
        assert_close(np.array(getattr(summary, name), float), expected[name], tolerance, name)


def check_prediction(fit, case, tolerance):
    new = table_of(case["new"]) if "new" in case else None
    if "error" in case["predicted"]:
        if fit.rank:  # R has no standard errors for a model without columns
            with pytest.raises(InputError):
                fit.predict(new, se_fit=True, **case["options"])
        return
    with r_warnings() as given:
        ours = fit.predict(new, se_fit=True, **case["options"])
    expected = case["predicted"]["value"]
    assert_close(np.asarray(ours.fit)[:8].T, expected["fit"], tolerance, "predictions")
    assert_close(ours.se_fit[:8], expected["se_fit"], tolerance, "their standard errors")
    assert_close([ours.df, ours.residual_scale], [expected["df"], expected["residual_scale"]], tolerance)
    assert given == {text.strip() for text in case["predicted"]["warnings"]} - {"NaNs produced"}


def test_lm_is_rs(cases):
    check_all(cases, check)
    assert sum("summary" in case and tolerance_of(case) == TOLERANCE for case in cases) >= 0.8 * len(cases)


def test_lm_has_the_bits_of_r_with_its_reference_blas():
    """Even where those bits are rounding noise, which decides ranks and R's warning of a perfect fit."""
    # The last bits of these functions are the host's.
    fits = [
        case
        for case in stored_cases("regression/lm.json.gz")
        if "summary" in case and not any(name in case["call"]["formula"] for name in ("log(", "exp(", "poly(", "^3"))
    ]
    assert len(fits) >= 120
    for case in fits:
        fit, expected = fit_of(case), case["summary"]
        np.testing.assert_array_equal(fit.coefficients, numbers(expected["value"]["coefficients"]), fit.formula)
        np.testing.assert_array_equal(fit.fitted_values[:6], numbers(expected["value"]["fitted_values"]), fit.formula)
        with r_warnings() as given:
            fit.summary()
        assert given == set(expected["warnings"])


def test_predictions_are_an_array_and_intervals_keep_the_index():
    fit = pickle.loads(pickle.dumps(r.lm("y ~ x + g", TABLE)))
    limits = fit.predict(TABLE[2:], interval="confidence")
    assert list(limits.index) == list("wxyz")
    assert list(limits) == ["fit", "lwr", "upr"]
    np.testing.assert_array_equal(fit.predict()[2:], limits["fit"], strict=True)


def test_a_fit_does_not_see_later_edits_of_its_inputs():
    table, weights = TABLE.copy(), np.arange(1.0, 7)
    fit = r.lm("y ~ x + g", table, weights=weights)
    table.loc[:, "y"], weights[:] = 0.0, 1
    expected = r.step(r.lm("y ~ x + g", TABLE, weights=range(1, 7)))
    assert r.step(fit).coefficients.equals(expected.coefficients)


def test_the_summary_prints_rs_lines():
    text = str(r.lm("y ~ x + I(2 * x)", TABLE).summary())
    for part in ("Pr(>|t|)", "singularities: I(2 * x)", "on 4 degrees", "Adjusted R-squared", "on 1 and 4 DF"):
        assert part in text


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: r.lm("g ~ x", TABLE), InputError, "numeric response"),
        (lambda: r.lm("cbind(y, x) ~ g", TABLE), NotPortedError, "several responses"),
        (lambda: r.lm("y ~ x", TABLE).predict(TABLE, "terms"), NotPortedError, "terms"),
        (lambda: r.lm("y ~ x", TABLE).predict(TABLE, interval="tolerance"), InputError, "'confidence', 'prediction'"),
        (lambda: r.lm("y ~ x", TABLE).predict(TABLE, interval="confidence", level=95), InputError, "such as 0.95"),
    ],
)
def test_refusals_name_their_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()
