"""lm and glm calls as fixtures/regression/_models.R stores them, and how closely each is held to R."""

import warnings
from contextlib import contextmanager

import numpy as np
import pytest
from r_tables import numbers, table_of

from rparity import r
from rparity.errors import RWarning
from rparity.r.regression import messages

# The promise of the docs. It holds wherever R agrees with itself far more closely than that.
TOLERANCE = 1e-8
STEADY_NOISE = 1e-11
# Under separation, 1 - mu has few digits left, and one rounding of it moves R's own seventh digit.
EDGE_TOLERANCE = 1e-5
# Where the order of the rows alone moves R's answer by more than this, R has no one answer to compare with.
CHAOTIC_NOISE = 1e-8
# A value that is 0 but for rounding has no relative error. The data is of order 1, so judge it as if this large.
SMALLEST_SIZE = 1e-4


def tolerance_of(case):
    """The relative tolerance for a case, or None where R's own answer is rounding noise."""
    if case.get("noise", 0) > CHAOTIC_NOISE:
        return None
    return EDGE_TOLERANCE if case.get("at_edge") or case.get("noise", 0) > STEADY_NOISE else TOLERANCE


def fit_of(case, **changes):
    call = case["call"] | changes
    return (r.glm if "family" in call else r.lm)(data=table_of(call.pop("table")), warn=False, **call)


def check_all(cases, check):
    """`check(case, tolerance)` must hold for every case to which R has one answer."""
    failures = []
    for case in cases:
        try:
            if tolerance := tolerance_of(case):
                check(case, tolerance)
        except (Exception, pytest.fail.Exception) as error:
            failures.append(f"{described(case)} {case.get('options', '')}: {error!r}")
    assert not failures, f"{len(failures)} of {len(cases)} differ:\n" + "\n\n".join(failures[:12])


def assert_same_table(ours, rs, tolerance):
    assert (list(map(str, ours.index)), list(ours.columns)) == (rs["rows"], rs["columns"])
    assert_close(ours.to_numpy(float).T, rs["values"], tolerance)


def assert_close(ours, rs, tolerance, name=""):
    expected = numbers(rs).reshape(np.shape(ours))
    np.testing.assert_allclose(ours, expected, rtol=tolerance, atol=tolerance * SMALLEST_SIZE, err_msg=name)


@contextmanager
def r_warnings():
    """Collects the texts of the RWarnings given inside, as a set."""
    texts = set()
    with warnings.catch_warnings(record=True, action="always", category=RWarning) as caught:
        yield texts
    texts.update(str(warning.message) for warning in caught)


def without_echoes(texts):
    """R's warnings, less those that only repeat another one and that we do not give."""
    echoes = [text for text in texts if text.startswith("non-integer x")][1:]
    echoes += [text for text in texts if "no columns are assigned" in text or "collapsing to unique" in text]
    if messages.DIVERGED in texts:
        echoes.append("NaNs produced")
    return set(texts) - set(echoes)


def described(case):
    return "{family}({link}) {formula}".format(**{"family": "lm", "link": ""} | case["call"])
