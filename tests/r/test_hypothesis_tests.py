import numpy as np
import pandas as pd
import pytest
from r_calls import cases_fixture, replay_all

from rparity import r
from rparity.errors import InputError, NotPortedError

cases = cases_fixture("tests")
# The promise of the docs.
TOLERANCE = 1e-8
# R 4.2 takes exact Kolmogorov-Smirnov p-values as 1 less a ratio of counts, which it has to about 13 digits.
NEAR_ZERO = 1e-12
PARTS = ("statistic", "parameter", "p_value", "estimate", "conf_int", "null_value", "stderr", "expected", "residuals")
LOANS = pd.DataFrame({"amount": [5, 1, 7, 2.5, None, 9, 4, 3], "kind": ["b", "A", "b", "A", "c", "b", None, "A"]})


def check(ours, theirs):
    assert (ours.method, ours.statistic_name) == (theirs["method"], theirs["statistic_name"])
    for name in (*PARTS, "stdres"):
        value, expected = getattr(ours, name), theirs.get(name.replace("_", "."))
        assert (value is None) == (expected is None), name
        if expected is not None:
            cells = np.ravel(np.asarray(value), order="F")
            np.testing.assert_allclose(cells, np.array(expected, float), TOLERANCE, NEAR_ZERO, err_msg=name)


@pytest.mark.parametrize("call", ["t_test", "wilcox_test", "ks_test", "chisq_test", "fisher_test"])
def test_the_test_is_rs(cases, call):
    def function(**options):
        return getattr(r, call)(**{"or_" if name == "or" else name: value for name, value in options.items()})

    replay_all(cases, call, function, check)


@pytest.mark.parametrize("test", [r.t_test, r.wilcox_test, r.ks_test])
def test_a_formula_gives_the_groups_in_the_order_of_their_levels(test):
    expected = repr(test([1, 2.5, 3], [5, 7, 9], alternative="less"))
    assert repr(test("amount ~ kind", LOANS, alternative="less")) == expected
    assert repr(test("amount ~ kind", data=LOANS, alternative="less")) == expected


def test_a_table_keeps_its_labels():
    counts = r.table(["a", "b"] * 20, ["x"] * 15 + ["y"] * 25)
    assert r.chisq_test(counts).expected.loc["b", "y"] == 12.5
    assert r.fisher_test(counts).p_value == r.fisher_test(counts.to_numpy().tolist()).p_value


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: r.t_test("amount ~ kind + log(amount)", LOANS), InputError, "a formula such as"),
        (lambda: r.t_test("amount ~ kind", LOANS.fillna({"amount": 1})), InputError, "two levels, but has 3"),
        (lambda: r.t_test([1, 2], [1, 2, 3], paired=True), InputError, "one length"),
        (lambda: r.t_test([1, 2], alternative="two-sided"), InputError, "'two.sided'"),
        (lambda: r.t_test([1, 2], subset=[0]), NotPortedError, "subset"),
        (lambda: r.wilcox_test([1, 2], conf_int=True), NotPortedError, "conf_int"),
        (lambda: r.chisq_test([10, 20], simulate_p_value=True), NotPortedError, "simulate_p_value"),
        (lambda: r.fisher_test(np.eye(3), hybrid=True), NotPortedError, "hybrid"),
        (lambda: r.fisher_test(np.full((6, 6), 500)), NotPortedError, "so large"),
        (lambda: r.ks_test([1, 2], "pcauchy"), NotPortedError, "pnorm"),
        (lambda: r.ks_test([1, 2], "pnorm", sd=-1), InputError, "parameters"),
        (lambda: r.ks_test([1, 2]), InputError, "second sample"),
    ],
)
def test_refusals_name_their_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()
