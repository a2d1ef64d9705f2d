import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from rparity import r
from rparity.r.regression.subsets import SubsetFitter

DRAWS = r.Generator(3)
TABLE = pd.DataFrame({"y": DRAWS.rbinom(90, 1, 0.4), "x": DRAWS.rnorm(90), "g": r.factor(list("abc") * 30)})


@pytest.mark.parametrize("formula", ["y ~ .", "y ~ x * g", "y ~ g - 1"])
def test_a_subset_gets_the_fit_of_glm_to_the_last_bit(formula):
    fitter, rows = SubsetFitter.of(formula, TABLE, "binomial", "probit"), r.Generator(1).sample(90, 60) - 1
    solution, fit = fitter.fit(rows), r.glm(formula, TABLE.take(rows), "binomial", "probit")
    assert dict(zip(fitter.names, solution.estimates, strict=True)) == fit.coefficients.to_dict()
    assert_array_equal(fitter.predict(solution, np.arange(90)), fit.predict(TABLE, "response"))


@pytest.mark.parametrize("level", ["a", "c"])
@pytest.mark.parametrize("formula", ["y ~ .", "y ~ x:g", "y ~ g - 1"])
def test_rows_that_lack_a_level_are_left_to_glm(formula, level):
    assert SubsetFitter.of(formula, TABLE, "binomial", "logit").fit(np.flatnonzero(TABLE["g"] != level)) is None


def test_a_call_or_a_missing_value_is_left_to_glm():
    assert SubsetFitter.of("y ~ poly(x, 2)", TABLE, "binomial", "logit") is None
    assert SubsetFitter.of("y ~ x", TABLE.assign(x=TABLE["x"].shift()), "binomial", "logit") is None
