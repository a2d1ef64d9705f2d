"""Each of R's hidden thresholds, from both sides."""

import numpy as np
import pytest
from oracle import stored_cases
from r_models import r_warnings

from rparity import r
from rparity.errors import InputError
from rparity.r.reading.numbers import parse_numbers
from rparity.r.regression.links import LINKS

IN_R = stored_cases("base/thresholds.json")[0]
# The links call the host's exp and its normal law.
LINK_TOLERANCE = 1e-13
X, WOBBLE = np.array([-1, -1, 1, 1]), np.array([-1, 1, -1, 1])


def warns(call, *arguments, **options):
    with r_warnings() as given:
        call(*arguments, **options)
    return bool(given)


def refuses(call, *arguments):
    try:
        call(*arguments)
    except InputError:
        return True
    return False


def link(name):
    @np.errstate(over="ignore")
    def mean_and_slope(eta):
        return [LINKS[name].inverse(np.array([eta])), LINKS[name].slope(np.array([eta]))]

    return mean_and_slope


def nearly_exact(size):
    return r.lm("y ~ x", {"x": X, "y": X + size * WOBBLE})


OURS = {
    "MOST_LABEL_DIGITS": lambda gap: "Range" in r.cut([1], [1, 1 + gap, 2]).categories[0],
    "PROBABILITY_SLACK": lambda excess: refuses(r.quantile, [1, 2, 3], 1 + excess),
    "POSITION_SLACK": lambda excess: r.quantile([0, 1e16], (1 + excess) / 2, type=4),
    "TINY_EXPONENT": lambda text: parse_numbers([text]),
    "LINES_LOOKED_AT": lambda short: r.read_csv(text="1\n" * (short + 1) + "1,2\n", header=False).shape[1],
    "WHOLE_COUNT_MARGIN": lambda part: warns(r.glm, "y ~ 1", {"y": [part, 1]}, "binomial"),
    "WHOLE_EVENT_MARGIN": lambda part: warns(r.glm, "y ~ 1", {"y": [1 + part, 1]}, "poisson"),
    "NUMERICALLY_ZERO": lambda rate: warns(r.glm, "y ~ 1", {"y": [0, 1]}, "poisson", offset=np.log([rate, 1])),
    "LOGIT_REACH": link("logit"),
    "PROBIT_REACH": link("probit"),
    "CAUCHIT_REACH": link("cauchit"),
    "CLOGLOG_REACH": link("cloglog"),
    "TOLERANCE": lambda size: r.lm("y ~ x + z", {"y": [1, 2, 3, 4], "x": X, "z": X + size * WOBBLE}).rank,
    "EXACT_FIT_SHARE": lambda size: warns(r.anova, nearly_exact(size)),
    "PERFECT_FIT_SHARE": lambda size: warns(nearly_exact(size).summary),
}


@pytest.mark.parametrize("name", IN_R)
def test_we_turn_where_r_turns(name):
    theirs = np.array(IN_R[name]["answers"], float)
    assert np.unique(theirs).size > 1
    ours = np.ravel([OURS[name](value) for value in IN_R[name]["at"]]).astype(float)
    np.testing.assert_allclose(ours, theirs, rtol=LINK_TOLERANCE if name.endswith("REACH") else 0)
