import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

from rparity import r
from rparity.errors import InputError, NotPortedError, RWarning

OUTCOMES = [0, 0, 0, 0, 0, 1, 1, 1, 1, 1]
SCORES = [0.1, 0.2, 0.3, 0.45, 0.7, 0.35, 0.55, 0.6, 0.8, 0.9]
# A sum of trapezoids and a count of pairs round differently.
AREA_TOLERANCE = 1e-12


def test_a_large_curve_with_ties_has_the_mann_whitney_area():
    generator = r.Generator(1)
    events = generator.runif(200_000) < 0.3
    scores = np.round(generator.rnorm(events.size) + events, 3)
    curve = r.roc(events, scores)
    pairs_won = mannwhitneyu(scores[events], scores[~events]).statistic
    assert curve.auc == pytest.approx(pairs_won / events.sum() / (~events).sum(), abs=AREA_TOLERANCE)
    assert curve.ci().lower < curve.auc < curve.ci().upper


def test_rows_pair_by_position_whatever_their_index():
    backwards = pd.Series(SCORES, index=range(10, 0, -1))
    assert r.roc(pd.Series(OUTCOMES), backwards).auc == r.roc(OUTCOMES, SCORES).auc


def test_a_curve_is_not_changed_by_later_edits_of_its_inputs():
    outcomes, scores = np.array(OUTCOMES), np.array(SCORES)
    curve, other = r.roc(outcomes, scores), r.roc(OUTCOMES, np.roll(SCORES, -1))
    before = r.roc_test(curve, other)
    outcomes[:], scores[:] = 0, np.nan
    assert r.roc_test(curve, other) == before


def test_a_perfect_curve_warns_that_its_interval_misleads():
    with pytest.warns(RWarning, match="misleading"):
        assert r.roc(OUTCOMES, OUTCOMES).ci() == (1, 1, 1)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda curve: r.roc([1, 1], [0.2, 0.3]), InputError, "two levels"),
        (lambda curve: r.roc([], []), InputError, "two levels"),
        (lambda curve: r.roc([0, 1], [0.2, None]), InputError, "has no case"),
        (lambda curve: r.roc([0, 1], [0.2]), InputError, "2 values but the predictor has 1"),
        (lambda curve: r.roc([0, 1], [0.2, np.inf]), InputError, "infinite"),
        (lambda curve: r.roc([0, 1], [False, True]), InputError, "predicted classes"),
        (lambda curve: r.roc([0, 1, 1], [1, 2, None], na_rm=False), InputError, "missing values"),
        (lambda curve: r.roc([0, 1], [1, 2], direction="up"), InputError, "'auto', '<', '>'"),
        (lambda curve: curve.partial_auc(100, 70), InputError, "from 0 to 1"),
        (lambda curve: curve.ci(95), InputError, "between 0 and 1"),
        (lambda curve: curve.coords("worst"), InputError, "'best'"),
        (lambda curve: curve.coords(1.5, input="specificity"), InputError, "from 0 to 1"),
        (lambda curve: r.roc_test(curve, SCORES), InputError, "two curves"),
        (lambda curve: r.roc(OUTCOMES, SCORES, smooth=True), NotPortedError, "not ported"),
        (lambda curve: curve.ci(method="bootstrap"), NotPortedError, "not ported"),
        (lambda curve: r.roc_test(curve, curve, method="venkatraman"), NotPortedError, "not ported"),
    ],
)
def test_a_refusal_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call(r.roc(OUTCOMES, SCORES))
