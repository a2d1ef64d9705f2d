"""scale, cor, rank, order, ntile and the contrasts of ordered factors."""

import numpy as np
import pandas as pd
import pytest
from r_calls import cases_fixture, replay_all, same_numbers

from rparity import r
from rparity.errors import InputError, NotPortedError
from rparity.r.formula.polynomials import polynomial_contrasts

cases = cases_fixture("matrices")
FRAME = pd.DataFrame({"a": [1.0, 4, 2, 8], "b": [3, 1, 2, 2]}, list("wxyz"))
# Kendall's tau is scipy's, which divides in another order.
KENDALL_TOLERANCE = 1e-14
# With more levels the powers are not exact, and their last bit is the C library's.
EXACT_LEVELS, CONTRAST_TOLERANCE = 17, 1e-8


def same_cells(ours, theirs):
    same_numbers(np.ravel(ours, order="F"), theirs)


def order(x, y=None, **options):
    return r.order(*[x] if y is None else [x, y], **options)


@pytest.mark.parametrize("function", [r.scale, r.rank, order, r.ntile], ids=lambda function: function.__name__)
def test_equal_to_r_to_the_last_bit(cases, function):
    replay_all(cases, function.__name__, function, same_cells)


def test_cor_is_rs(cases):
    def close(ours, theirs):
        np.testing.assert_allclose(np.ravel(ours, order="F"), np.array(theirs, float), 0, KENDALL_TOLERANCE)

    kendall = [case for case in cases if dict(case["options"]).get("method") == "kendall"]
    replay_all([case for case in cases if case not in kendall], "cor", r.cor, same_cells)
    replay_all(kendall, "cor", r.cor, close)


def test_polynomial_contrasts_are_rs(cases):
    def check(ours, theirs):
        is_exact = len(ours) <= EXACT_LEVELS and not any("other_blas" in case for case in cases)
        tolerance = 0 if is_exact else CONTRAST_TOLERANCE
        np.testing.assert_allclose(ours.T.ravel(), theirs, 0, tolerance)

    replay_all(cases, "contr_poly", lambda n: polynomial_contrasts(n)[0], check)


def test_labels_are_kept_and_new_data_can_be_scaled_alike():
    scaled = r.scale(FRAME)
    again = r.scale(FRAME[2:], scaled.attrs["scaled:center"], scaled.attrs["scaled:scale"])
    pd.testing.assert_frame_equal(again, scaled[2:], check_exact=True)
    pd.testing.assert_series_equal(r.scale(FRAME["a"]), scaled["a"], check_exact=True)
    assert r.scale([1, 2, 3]).tolist() == [-1, 0, 1]
    assert r.cor(FRAME).loc["a", "b"] == r.cor(FRAME.to_numpy())[0, 1]
    assert r.cor(FRAME, FRAME["b"]).loc["a", "b"] == r.cor(FRAME["a"], FRAME["b"])


def test_order_takes_a_direction_for_each_key_and_dates():
    assert r.order([1, 1, 2, 2], ["a", "b", "a", "B"], decreasing=[True, False]).tolist() == [3, 4, 1, 2]
    assert r.order(pd.to_datetime(["2020-03-01", None, "2019-12-31"])).tolist() == [3, 1, 2]
    assert r.order(["a", "B"], collation="C").tolist() == [2, 1]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: r.cor(FRAME.assign(c=list("abcd"))), InputError, "column 'c'"),
        (lambda: r.cor([1, 2, 3]), InputError, "two vectors"),
        (lambda: r.cor([1, 2, 3], [1, 2]), InputError, "3 rows and y has 2"),
        (lambda: r.order([1, 2], [1]), InputError, "one length"),
        (lambda: r.order([1, 2], method="radix"), NotPortedError, "method"),
        (lambda: r.rank([1, 2], ties_method="dense"), InputError, "'average'"),
        (lambda: r.ntile([1, 2], 0), InputError, "n must be"),
    ],
)
def test_refusals_name_their_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()
