"""pROC's `roc`: Robin and others (2011), "pROC: an open-source package for R and S+"."""

import math
import warnings
from collections.abc import Sequence
from functools import cached_property
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.errors import InputError, NotPortedError, RWarning
from rparity.r.arguments import Doubles, doubles, one_of
from rparity.r.roc_curves import coordinates, delong, points
from rparity.r.roc_curves.observations import CASE, CONTROL, Observations, observe
from rparity.r.statistics import sorted_median


class AucInterval(NamedTuple):
    """The three numbers of pROC's `ci.auc`."""

    lower: float
    auc: float
    upper: float


def roc(
    response: Any,
    predictor: Any,
    levels: Sequence[Any] | None = None,
    direction: str = "auto",
    na_rm: bool = True,
    smooth: bool = False,
    quiet: bool = True,
) -> "RocCurve":
    """`pROC::roc(response, predictor, levels, direction = , na.rm = )`.

    Equal scores share one point of the curve, so a case that ties with a control counts as half in the AUC.

    Args:
        response: The classes of n rows.
        predictor: Their n scores, paired by position: numbers, or an ordered factor.
        levels: The control's class and the case's; by default the response's first two levels.
        direction: "<" where cases score higher, or ">". "auto" is "<" where the controls' median is at most the cases',
            so an AUC can be under 0.5.
        na_rm: Whether to leave out rows with a missing value, which are otherwise an error.
        smooth: False. Smoothing is not ported.
        quiet: Has no effect: nothing is printed.
    """
    if smooth:
        raise NotPortedError("Smoothed ROC curves are not ported; leave smooth=False for the empirical curve.")
    one_of(direction, ("auto", "<", ">"), "direction")
    return RocCurve(observe(response, predictor, levels, na_rm), direction)


class RocCurve:
    """An empirical ROC curve, with the fields of pROC's object.

    Attributes:
        auc: The area under the curve.
        direction: With "<" a score at or above a threshold is called a case; with ">" one at or below it.
        sensitivities: One for each of `thresholds`, which number one more than the distinct scores.
        specificities: Likewise.
        controls: The controls' scores, in their first order.
        cases: The cases' scores.
        levels: The control's class and the case's.
    """

    def __init__(self, observations: Observations, direction: str) -> None:
        self.observations, self.levels = observations, observations.levels
        self.controls, self.cases = observations.scores_of(CONTROL), observations.scores_of(CASE)
        controls, cases = np.sort(self.controls), np.sort(self.cases)
        for scores, group, level in zip((controls, cases), ("control", "case"), self.levels, strict=True):
            if not scores.size:
                raise InputError(f"The curve has no {group}: no row with the response {level!r} has a score.")
            if math.isinf(scores[0]) or math.isinf(scores[-1]):
                raise InputError("The predictor has infinite values, which no threshold can separate.")
        if direction == "auto":
            direction = "<" if sorted_median(controls) <= sorted_median(cases) else ">"
        self.direction = direction
        self._sign = 1.0 if direction == "<" else -1.0
        self._rising = (controls, cases) if direction == "<" else (-controls[::-1], -cases[::-1])
        self.specificities, self.sensitivities = points.all_points(*self._rising)
        self.auc = points.area(self.specificities, self.sensitivities)

    def __repr__(self) -> str:
        controls, cases = f"{self.controls.size} controls", f"{self.cases.size} cases"
        groups = f"{controls} ({self.levels[0]}) {self.direction} {cases} ({self.levels[1]})"
        return f"<ROC curve of {groups}, AUC {self.auc:.4f}>"

    @cached_property
    def thresholds(self) -> Doubles:
        """The threshold of each point: midway between two scores, or infinite at the ends."""
        return self._sign * points.midpoints(points.distinct_scores(*self._rising))

    @cached_property
    def placements(self) -> delong.Placements:
        """DeLong's placement values of the controls and of the cases."""
        return delong.placements(self._sign * self.controls, self._sign * self.cases)

    def var(self) -> float:
        """`var(curve)`: DeLong's variance of the AUC."""
        self._warn_if_perfect("var() of a ROC curve with AUC == 1 is always 0")
        return self.placements.variance()

    def ci(self, conf_level: float = 0.95, method: str = "delong") -> AucInterval:
        """`ci.auc(curve, conf.level)`: DeLong's interval, cut off at 0 and 1.

        Args:
            conf_level: The coverage.
            method: "delong". The bootstrap is not ported.
        """
        if method == "bootstrap":
            raise NotPortedError("The bootstrap interval of an AUC is not ported; DeLong's is.")
        one_of(method, ("delong",), "method")
        self._warn_if_perfect("ci.auc() of a ROC curve with AUC == 1 is always 1-1")
        reach = normal_reach(conf_level) * math.sqrt(self.placements.variance())
        lower, upper = np.clip([self.auc - reach, self.auc + reach], 0, 1).tolist()
        return AucInterval(lower, self.auc if reach >= 0 else math.nan, upper)

    def _warn_if_perfect(self, fact: str) -> None:
        if self._rising[0][-1] < self._rising[1][0]:
            warnings.warn(f"{fact} and can be misleading.", RWarning, stacklevel=3)

    def partial_auc(self, start: float, end: float, focus: str = "specificity", correct: bool = False) -> float:
        """`auc(curve, partial.auc = c(start, end), partial.auc.focus, partial.auc.correct)`.

        Args:
            start: One end of the range, from 0 to 1.
            end: The other end.
            focus: Whether the range is of "specificity" or of "sensitivity".
            correct: Whether to rescale the area as McClish does, so that chance is 0.5 and perfection 1.
        """
        x, y = self.specificities, self.sensitivities
        if coordinates.full_name(focus, ("specificity", "sensitivity"), "focus") == "sensitivity":
            x, y = y[::-1], x[::-1]
        low, high = sorted((start, end))
        partial = points.partial_area(x, y, low, high)
        return points.standardised(partial, low, high) if correct else partial

    def coords(
        self,
        x: Any = "all",
        input: str = "threshold",
        ret: str | Sequence[str] = coordinates.DEFAULT_COORDINATES,
        best_method: str = "youden",
        best_weights: Sequence[float] = (1, 0.5),
    ) -> pd.DataFrame:
        """`coords(curve, x, input, ret, best.method = , best.weights = )`: a row for each point.

        Args:
            x: "all", "best" (every threshold that ties), "local maximas", or values of the coordinate `input`.
            input: "threshold", or a coordinate that moves one way along the curve, such as "specificity".
            ret: Names of pROC's coordinates, such as "ppv" or "lr_pos"; or "all" for those of pROC 1.18.
            best_method: "youden" or "closest.topleft".
            best_weights: The cost of a missed case beside that of a false alarm, and the prevalence.
        """
        counts = self.controls.size, self.cases.size, coordinates.specificity_weight(best_weights)
        table = coordinates.coordinate_table(self.thresholds, self.specificities, self.sensitivities, *counts)
        if isinstance(x, str):
            table = coordinates.named_points(table, x, best_method)
        else:
            table = coordinates.coordinate_table(*self._points_at(doubles(x), input, table), *counts)
        asked = [ret] if isinstance(ret, str) else list(ret)
        if asked == ["all"]:
            table = table.drop(columns=coordinates.LATER_COORDINATES)
        else:
            table = table[[coordinates.full_name(name, list(table.columns), "ret") for name in asked]]
        return table.reset_index(drop=True)

    def _points_at(self, targets: Doubles, input: str, table: pd.DataFrame) -> tuple[Doubles, Doubles, Doubles]:
        if not targets.size or np.isnan(targets).any():
            raise InputError("x must hold at least one number, and none that is missing.")
        coordinate = coordinates.full_name(input, coordinates.INPUTS, "input")
        if coordinate == "threshold":
            return targets, *points.points_at(self._sign * targets, *self._rising)
        return coordinates.points_reaching(table, coordinate, targets)


def normal_reach(conf_level: float) -> float:
    """How many standard errors a two-sided interval reaches each way."""
    if not 0 < conf_level < 1:
        raise InputError(f"conf_level must lie between 0 and 1, as 0.95 does, not at {conf_level!r}.")
    return -NormalDist().inv_cdf((1 - conf_level) / 2)
