import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from oracle import live_cases, needs_r, stored_cases
from r_tables import numbers, table_of

from rparity import r
from rparity.errors import InputError

# R and scipy find a beta's quantiles and tails by other routes. Its counts and shares are exact.
DISTRIBUTIONS = 1e-10


def assert_same_scores(ours, theirs):
    assert list(ours.index) == list(theirs)
    assert_allclose(ours.to_numpy(), numbers(list(theirs.values())), rtol=DISTRIBUTIONS, atol=1e-15)


def check(case):
    data = table_of(case["data"])
    assert_same_scores(r.post_resample(data["predicted"], data["reference"]), case["scores"])
    inputs = [r.table(data)] if case["as_table"] else [data["predicted"], data["reference"]]
    if "error" in case:
        with pytest.raises(InputError):
            r.confusion_matrix(*inputs, **dict(case["options"]))
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ours, theirs = r.confusion_matrix(*inputs, **dict(case["options"])), case["value"]
    assert [str(warning.message) for warning in caught] == [text for text in case["warnings"] if "evels" in text]
    assert ours.table.to_numpy().tolist() == theirs["table"]
    assert list(ours.table.index) == list(ours.table.columns) == theirs["levels"]
    assert ours.positive == theirs["positive"]
    assert_same_scores(ours.overall, theirs["overall"])
    by_class = ours.by_class.to_frame().T if len(ours.table) == 2 else ours.by_class
    assert list(by_class.columns) == list(theirs["by_class"]["columns"])
    assert_allclose(by_class.T, numbers(list(theirs["by_class"]["columns"].values())), rtol=1e-14)
    assert len(ours.table) == 2 or list(by_class.index) == theirs["by_class"]["rows"]


@pytest.mark.parametrize("source", ["stored", pytest.param("live", marks=needs_r)])
def test_confusion_matrices_equal_carets(source, tmp_path):
    stored = source == "stored"
    cases = stored_cases("caret/confusion.json.gz") if stored else live_cases("caret/confusion.R", tmp_path)
    assert sum("value" in case for case in cases) >= (200 if stored else 20)
    for number, case in enumerate(cases):
        try:
            check(case)
        except (AssertionError, InputError, pytest.fail.Exception) as error:
            error.add_note(f"in case {number}: {case}")
            raise


def test_rows_pair_by_position_and_the_first_level_is_the_event():
    predicted = pd.Series(r.factor([0, 0, 1, 1, 1]), index=[4, 3, 2, 1, 0])
    table = r.confusion_matrix(predicted, pd.Series(r.factor([0, 1, 1, 1, 1])))
    assert table.by_class[["Sensitivity", "Specificity"]].tolist() == [1, 0.75]
    assert "'Positive' Class : 0" in str(table)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.array([0, 1]), r.factor([0, 1])), "data must be a factor"),
        ((r.factor([0, 1]), r.factor([0, 1, 1])), "2 predictions for 3 rows"),
        ((r.factor([0, 1]), r.factor([0, 1]), 1), "as text, such as '1'"),
        ((r.factor([0, 1]), r.factor([0, 1]), "yes"), "positive must be one of '0', '1'"),
        ((r.factor([0, 1]),), "predictions and the reference"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        r.confusion_matrix(*arguments)
