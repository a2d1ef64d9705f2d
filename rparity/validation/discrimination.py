"""How well scores rank events above non-events."""

import math
import warnings
from functools import cached_property

import numpy as np

from rparity import r
from rparity.errors import RWarning
from rparity.results.validation import Confusion, Interval, RocPoints
from rparity.validation.sample import Sample

# A curve's length along its two axes is 2, so a step of 2/200 is finer than a printed line is thick.
ROC_STEPS = 200
ROC_DECIMALS = 5


class Ranking:
    """A sample's ROC curve. The direction is stated, not picked, so that a backward score shows."""

    def __init__(self, sample: Sample, higher_is_event: bool = True) -> None:
        self.sample = sample
        self.higher_is_event = higher_is_event
        self.events = int(sample.outcomes.sum())
        self.non_events = sample.outcomes.size - self.events
        self.curve = r.roc(sample.outcomes, sample.scores, direction="<" if higher_is_event else ">")
        self.auc = float(self.curve.auc)

    @cached_property
    def variance(self) -> float:
        """DeLong's variance of the AUC; NaN where a class has one row."""
        return self.curve.placements.variance()

    def auc_interval(self) -> Interval | None:
        with warnings.catch_warnings(action="ignore", category=RWarning):  # an AUC of 1 becomes a finding
            lower, _, upper = self.curve.ci()
        return None if math.isnan(lower) else (lower, upper)

    def ks(self) -> float:
        """The largest gap, either way, between the score distributions of events and non-events."""
        return float(np.abs(self.curve.sensitivities + self.curve.specificities - 1).max())

    def confusion(self) -> Confusion:
        """Youden's threshold. Of several that pROC finds tied, the one that flags the most rows."""
        hits = np.rint(self.curve.sensitivities * self.events).astype(np.int64)
        rejections = np.rint(self.curve.specificities * self.non_events).astype(np.int64)
        best = int(np.argmax(self.curve.sensitivities + self.curve.specificities))
        return Confusion(
            threshold=self.curve.thresholds[best],
            true_positives=hits[best],
            false_positives=self.non_events - rejections[best],
            true_negatives=rejections[best],
            false_negatives=self.events - hits[best],
            sensitivity=self.curve.sensitivities[best],
            specificity=self.curve.specificities[best],
            accuracy=(hits[best] + rejections[best]) / self.sample.outcomes.size,
        )

    def roc_points(self) -> RocPoints:
        """The points on both sides of each step along the curve, so that the corners of long ties stay."""
        across, up = 1 - self.curve.specificities[::-1], self.curve.sensitivities[::-1]
        after = np.searchsorted(across + up, np.linspace(0, 2, ROC_STEPS + 1))
        kept = np.unique(np.clip([after - 1, after], 0, across.size - 1))
        return RocPoints(
            false_positive_rate=across[kept].round(ROC_DECIMALS).tolist(),
            true_positive_rate=up[kept].round(ROC_DECIMALS).tolist(),
        )
