"""Replays the calls that the scripts in fixtures/base/ made in R, and holds our answers beside R's."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest
from oracle import stored_and_live

from rparity import r
from rparity.errors import NotPortedError, RparityError, RWarning
from rparity.r.text import text_array

# Saying "not ported" is honest, but only the rare degenerate case may get that answer.
MOST_NOT_PORTED = 0.01
DTYPES = {"numeric": "float64", "integer": "Int64", "logical": "boolean", "character": text_array([]).dtype}


def cases_fixture(name):
    return stored_and_live(f"base/{name}")


def vector(typed):
    """An R vector as a user would hold it: in numpy where numpy can, else in pandas."""
    if typed["class"] == "matrix":
        return np.array(typed["values"], float).reshape(typed["rows"], -1, order="F")
    if typed["levels"] is not None:
        return pd.Categorical(typed["values"], typed["levels"], ordered=typed["class"] == "ordered")
    values = pd.Series(typed["values"], dtype=DTYPES[typed["class"]])
    return values if values.hasnans or typed["class"] == "character" else values.to_numpy()


def keywords(case):
    """The call's arguments under their names in snake case."""
    vectors = {name: vector(typed) for name, typed in dict(case.get("vectors", {})).items()}
    given = {**vectors, **dict(case["options"])}
    return {re.sub(r"\.|(?=[A-Z])", "_", name).lower(): value for name, value in given.items()}


def replay(case, function, check):
    """Call as R did. We must refuse where R refused, warn where it warned, and `check(ours, R's value)` must hold."""
    if "refused" in case:
        with warnings.catch_warnings(action="ignore", category=RWarning), pytest.raises(RparityError):
            function(**keywords(case))
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RWarning)
        ours = function(**keywords(case))
    check(ours, case["value"])
    assert bool(caught) == case["warned"], [str(warning.message) for warning in caught]


def replay_all(cases, call, function, check):
    """Replay every case of one call, in its own random stream where it has one."""
    chosen = [case for case in cases if case["call"] == call]
    assert any("value" in case for case in chosen)
    failures, not_ported = [], 0
    for case in chosen:
        try:
            if "stream" in case:
                r.set_seed(**case["stream"])
            replay(case, function, check)
            if "stream" in case and "value" in case:
                assert r.runif(1)[0] == case["next_uniform"], "the stream ends elsewhere"
        except NotPortedError:
            not_ported += 1
        except (Exception, pytest.fail.Exception) as error:
            failures.append(f"{' '.join(str(error).split())}\n{case}")
    assert not_ported <= MOST_NOT_PORTED * len(chosen)
    assert not failures, f"{len(failures)} of {len(chosen)} differ:\n" + "\n\n".join(sorted(failures, key=len)[:4])


def same_numbers(ours, theirs):
    """Equal to the last bit; NA and NaN are one."""
    np.testing.assert_array_equal(np.ravel(ours).astype(float), np.ravel(np.array(theirs, float)), strict=True)


def same_vector(ours, typed):
    """The same values, and for a factor the same levels in the same order."""
    if typed["class"] in ("numeric", "integer"):
        return same_numbers(ours, typed["values"])
    ours = pd.Series(ours)
    if typed["levels"] is not None:
        assert list(ours.cat.categories) == typed["levels"], list(ours.cat.categories)
        assert ours.cat.ordered == (typed["class"] == "ordered")
    assert [None if pd.isna(value) else value for value in ours] == typed["values"], ours.tolist()
    return None
