"""Whether a model that cannot match R split for split matches it on average."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from rparity.results.base import Criterion, Finding
from rparity.results.validation import Equivalence
from rparity.validation.inference import SIGNIFICANCE, t_interval

MARGIN = 0.01


def equivalence(python_ginis: ArrayLike, r_ginis: ArrayLike, margin: float = MARGIN) -> Equivalence:
    """Two one-sided paired t tests, each at 5%.

    The question is about two programs on one data set, and given the data the splits are independent draws.
    So the plain standard error is right here, unlike in `compare_over_splits`.
    """
    differences = np.asarray(python_ginis, dtype=float) - np.asarray(r_ginis, dtype=float)
    splits, mean = differences.size, float(differences.mean())
    sd = interval = p_value = None
    if splits > 1:
        sd = float(differences.std(ddof=1))
        error, room = sd / math.sqrt(splits), margin - abs(mean)
        interval = t_interval(mean, error, splits - 1, tail=SIGNIFICANCE)
        p_value = stats.t.sf(room / error, splits - 1) if error else float(room <= 0)
    return Equivalence(
        margin=margin, splits=splits, difference=mean, difference_sd=sd, difference_ci=interval, p_value=p_value
    )


def equivalence_criterion(margin: float = MARGIN) -> Criterion:
    return Criterion(
        name="Equivalence of scikit-learn's forest",
        threshold=f"The 90% interval of the mean difference in Gini from R lies within ±{margin:g}",
        reason="Another engine draws other trees, so only its average can match. A difference beyond the "
        "margin is large enough to change which model is chosen.",
    )


def equivalence_finding(model: str, test: Equivalence) -> Finding:
    """The finding for a scikit-learn forest that was not shown to be equivalent to R's."""
    measured = f"Its mean Gini is {abs(test.difference):.4f} {'below' if test.difference < 0 else 'above'} R's"
    if test.difference_ci is None:
        measured += ", on one split, which gives no interval."
    else:
        lower, upper = test.difference_ci
        measured += f" over {test.splits:,} splits (90% interval {lower:+.4f} to {upper:+.4f})."
    if test.difference_ci is None or (lower < test.margin and upper > -test.margin):
        title = f"{model} is not shown to be equivalent to R's forest"
        meaning = f"That does not settle whether the difference is within the margin of {test.margin:g}."
        remedy = "Run more splits, or use R's own forest (--forest r)."
    else:
        title = f"{model} is not equivalent to R's forest"
        meaning = f"The whole interval is outside the margin of {test.margin:g}."
        remedy = "Use R's own forest (--forest r), or validate scikit-learn's as a new model."
    cause = (
        "The engines grow different trees: where none of the mtry predictors drawn can split a node, R makes "
        "a leaf, while scikit-learn draws more predictors and splits further."
    )
    detail = f"{measured} {meaning} {cause}"
    return Finding(id="forest-engine", severity="high", title=title, detail=detail, remedy=remedy, about="parity")
