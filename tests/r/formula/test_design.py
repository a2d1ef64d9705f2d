import warnings

import numpy as np
import pandas as pd
import pytest
from oracle import live_cases, needs_r, stored_cases
from r_tables import numbers, table_of

from rparity import r
from rparity.errors import InputError, NotPortedError, RWarning
from rparity.r.formula.terms import expand_terms

# R gets orthogonal polynomials by QR and we by recurrence; contrasts of a dozen levels differ by this much.
CELL_TOLERANCE = 1e-10


def check(case):
    table = table_of(case["table"])
    if "error" in case:
        with pytest.raises(InputError):
            r.model_matrix(case["formula"], table)
        return
    with warnings.catch_warnings(record=True, action="always", category=RWarning) as caught:
        matrix = r.model_matrix(case["formula"], table)
    expected = case["value"]
    assert list(expand_terms(case["formula"], table.columns).labels) == expected["labels"]
    assert list(matrix.columns) == expected["names"]
    assert list(matrix.index + 1) == expected["rows"]
    cells = numbers(expected["cells"]).reshape(matrix.shape, order="F")
    sizes = np.maximum(np.abs(cells).max(axis=0), 1)
    np.testing.assert_allclose(matrix / sizes, cells / sizes, rtol=0, atol=CELL_TOLERANCE)
    # R says a second time that a dropped response has no columns.
    assert [str(one.message) for one in caught] == [text for text in case["warnings"] if "no columns" not in text]


@pytest.mark.parametrize("case", stored_cases("formula/model_matrix.json.gz"), ids=lambda case: case["formula"])
def test_model_matrix_is_rs(case):
    check(case)


@needs_r
def test_model_matrix_is_live_rs(tmp_path, subtests):
    for case in live_cases("formula/model_matrix.R", tmp_path):
        with subtests.test(case["formula"]):
            check(case)


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([1, None, 3], dtype="Int32"),
        pd.Series([1, None, 3], dtype="Float32"),
        pd.Series([1, None, 3.0], dtype=object),
        pd.Series([1, pd.NA, 3], dtype=object),
    ],
)
def test_numbers_of_any_dtype_are_numbers(column):
    assert r.model_matrix("~ x - 1", {"x": column})["x"].to_dict() == {0: 1, 2: 3}


@pytest.mark.parametrize(
    ("column", "names"),
    [
        (pd.Series([True, None, False], dtype=object), ["xTRUE"]),
        (pd.Series(["b", None, "A", "a"], dtype=object), ["xA", "xb"]),
        (pd.Categorical([2.0, 1e5, 0.5]), ["x2", "x1e+05"]),
        (pd.Categorical([True, False]), ["xTRUE"]),
    ],
)
def test_labels_of_any_dtype_get_rs_names(column, names):
    assert list(r.model_matrix("~ x", {"x": column}).columns[1:]) == names


@pytest.mark.parametrize(
    ("formula", "data", "error", "message"),
    [
        ("~ x", {"x": [1, "a"]}, InputError, "Column 'x'.*mixed"),
        ("~ x", {"x": pd.to_datetime(["2020-01-01"])}, NotPortedError, "Dates"),
        ("~ x", pd.DataFrame([[1, 2]], columns=["x", "x"]), InputError, "more than one column"),
        ("~ x", {"x": [1, 2], "z": [1]}, InputError, "one length"),
        ("~ x", np.ones((2, 2)), InputError, "data frame"),
        ("~ x + z", {"x": [1, 2], "z": [None, None]}, InputError, "z is missing in 2 rows"),
        ("~ I(x * x)", {"x": [50_000]}, InputError, "overflows R's integers"),
        ("~ I(x == c(1, 2))", {"x": [1, 2, 3, 4]}, NotPortedError, "%in%"),
        ("~ I(x %in% 1:1e9)", {"x": [1]}, InputError, "at most 10,000"),
        ("~ poly(x, 1e9, raw = TRUE)", {"x": [1]}, InputError, "from 1 to 50"),
        ("~ ordered(x)", {"x": range(40)}, NotPortedError, "own rounding"),
        ("~ factor(x)", {"x": range(2_500)}, InputError, r"widest term is factor\(x\)"),
        ("~ factor(x):factor(-x):factor(2 * x)", {"x": range(1_000)}, InputError, "1,000,000,000 columns"),
        ("~ factor(x %% 2000)", {"x": range(110_000)}, InputError, "200,000,000 cells"),
    ],
)
def test_refusals_name_their_cause(formula, data, error, message):
    with pytest.raises(error, match=message):
        r.model_matrix(formula, data)
