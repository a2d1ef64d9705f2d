"""pROC's `roc.test`: do two curves differ in AUC?"""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtr

from rparity.errors import InputError, NotPortedError, RWarning
from rparity.r.arguments import Doubles, one_of, whole_number
from rparity.r.random.generator import Generator
from rparity.r.random.session import current_generator
from rparity.r.roc_curves import points
from rparity.r.roc_curves.coordinates import full_name
from rparity.r.roc_curves.curve import RocCurve, normal_reach
from rparity.r.roc_curves.observations import LEFT_OUT
from rparity.r.statistics import sd

PORTED_METHODS = {"delong": "DeLong's", "bootstrap": "Bootstrap"}
OTHER_METHODS = ("venkatraman", "sensitivity", "specificity")
MOST_REPLICATES = 1_000_000


@dataclass(frozen=True)
class RocTest:
    """What `roc.test` returns."""

    method: str
    alternative: str
    paired: bool
    estimate: tuple[float, float]  # the two AUCs
    statistic: float
    p_value: float
    df: float | None = None  # of the unpaired DeLong test
    conf_int: tuple[float, float] | None = None  # of the difference, in the paired DeLong test


def roc_test(
    roc1: RocCurve,
    roc2: RocCurve,
    method: str | None = None,
    alternative: str = "two.sided",
    paired: bool | None = None,
    conf_level: float = 0.95,
    boot_n: int = 2000,
    generator: Generator | None = None,
) -> RocTest:
    """`roc.test(roc1, roc2, method, alternative = , paired = , conf.level = , boot.n = )`: do two AUCs differ?

    Args:
        roc1: A curve from `roc`.
        roc2: Another.
        method: "delong", in which a tied pair counts as half, or the stratified "bootstrap". By default DeLong's, but
            for curves of opposite directions.
        alternative: "two.sided", or that the first AUC is "less" or "greater".
        paired: By default, whether the curves have the same response. Paired curves use the rows that both score.
        conf_level: The coverage of `conf_int`, in the paired DeLong test.
        boot_n: The number of bootstrap replicates.
        generator: The stream that the bootstrap draws from; by default that of `set_seed`.
    """
    if not (isinstance(roc1, RocCurve) and isinstance(roc2, RocCurve)):
        raise InputError("roc_test compares two curves made by r.roc.")
    alternative = full_name(alternative, ("two.sided", "less", "greater"), "alternative")
    reach = normal_reach(conf_level)
    paired = _pairing(roc1, roc2, paired)
    if paired:
        roc1, roc2 = _on_shared_rows(roc1, roc2), _on_shared_rows(roc2, roc1)
    method = _method(method, same_direction=roc1.direction == roc2.direction)
    if roc1.auc == roc2.auc == 1:
        message = "roc.test() of two ROC curves with AUC == 1 has always p.value = 1 and can be misleading."
        warnings.warn(message, RWarning, stacklevel=2)
    difference, df, conf_int = roc1.auc - roc2.auc, None, None
    if method == "bootstrap":
        replicates = whole_number(boot_n, "boot_n", 2, MOST_REPLICATES)
        error = sd(_bootstrap_differences(roc1, roc2, paired, replicates, generator or current_generator()))
    elif paired:
        differences = roc1.placements.less(roc2.placements)
        # Two curves that rank alike must differ by 0, not by the rounding of their trapezoids.
        difference, error = float(differences.cases.mean()), math.sqrt(differences.variance())
        conf_int = (difference - reach * error, difference + reach * error)
    else:
        error, df = _welch(roc1, roc2)
    if paired and difference == 0 and math.isnan(error):
        raise InputError("DeLong's test needs at least two controls and two cases in each curve.")
    with np.errstate(all="ignore"):
        statistic = 0.0 if df is None and difference == error == 0 else float(np.divide(difference, error))
    title = f"{PORTED_METHODS[method]} test for two {'correlated ' if paired else ''}ROC curves"
    p_value = _p_value(statistic, alternative, df)
    return RocTest(title, alternative, paired, (roc1.auc, roc2.auc), statistic, p_value, df, conf_int)


def _pairing(roc1: RocCurve, roc2: RocCurve, asked: bool | None) -> bool:
    one_of(asked, (None, True, False), "paired")
    alike = roc1.observations.pairs_with(roc2.observations)
    if asked and not alike:
        raise InputError("The curves cannot be paired: their responses or levels differ, in value or in type.")
    if alike and asked is not None and not asked:
        warnings.warn(
            "The ROC curves seem to be paired. Consider performing a paired roc.test.", RWarning, stacklevel=3
        )
    return alike if asked is None else bool(asked)


def _on_shared_rows(curve: RocCurve, other: RocCurve) -> RocCurve:
    unscored = np.isnan(other.observations.scores)
    if not unscored.any():
        return curve
    groups = np.where(unscored, LEFT_OUT, curve.observations.groups)
    return RocCurve(curve.observations._replace(groups=groups), curve.direction)


def _method(asked: str | None, same_direction: bool) -> str:
    if asked is None:
        return "delong" if same_direction else "bootstrap"
    method = full_name(asked, (*PORTED_METHODS, *OTHER_METHODS), "method")
    if method in OTHER_METHODS:
        raise NotPortedError(f"roc.test's method {method!r} is not ported; 'delong' and 'bootstrap' are.")
    if method == "delong" and not same_direction:
        message = "DeLong's test should not be applied to ROC curves with a different direction."
        warnings.warn(message, RWarning, stacklevel=3)
    return method


def _welch(*curves: RocCurve) -> tuple[float, float]:
    """The standard error of an unpaired difference, and its degrees of freedom."""
    variances = np.array([curve.placements.variance() for curve in curves])
    rows = np.array([curve.controls.size + curve.cases.size for curve in curves])
    with np.errstate(invalid="ignore"):
        return math.sqrt(variances.sum()), float(variances.sum() ** 2 / (variances**2 / (rows - 1)).sum())


def _bootstrap_differences(
    roc1: RocCurve, roc2: RocCurve, paired: bool, replicates: int, generator: Generator
) -> Doubles:
    differences = np.empty(replicates)
    for replicate in range(replicates):
        rows1 = _resampled_rows(roc1, generator)
        rows2 = rows1 if paired else _resampled_rows(roc2, generator)
        differences[replicate] = _auc_of_rows(roc1, *rows1) - _auc_of_rows(roc2, *rows2)
    return differences


def _resampled_rows(curve: RocCurve, generator: Generator) -> list[np.ndarray]:
    return [generator.sample(group.size, replace=True) - 1 for group in (curve.controls, curve.cases)]


def _auc_of_rows(curve: RocCurve, controls: np.ndarray, cases: np.ndarray) -> float:
    sign = 1 if curve.direction == "<" else -1
    return points.area(*points.all_points(np.sort(sign * curve.controls[controls]), np.sort(sign * curve.cases[cases])))


def _p_value(statistic: float, alternative: str, df: float | None) -> float:
    tail = {"two.sided": -abs(statistic), "less": statistic, "greater": -statistic}[alternative]
    return float(ndtr(tail) if df is None else stdtr(df, tail)) * (2 if alternative == "two.sided" else 1)
