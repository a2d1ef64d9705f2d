"""Discrimination, calibration, stability and model comparison in results.json.

A statistic that the data cannot give is None.
"""

from typing import Literal

from rparity.results.base import Part

Interval = tuple[float, float]


class RocPoints(Part):
    """The ROC curve from (0, 0) to (1, 1), thinned for plotting. No statistic is taken from it."""

    false_positive_rate: list[float]
    true_positive_rate: list[float]


class Confusion(Part):
    """The counts at the threshold that makes sensitivity plus specificity largest."""

    threshold: float
    true_positives: int
    false_positives: int
    true_negatives: int
    false_negatives: int
    sensitivity: float
    specificity: float
    accuracy: float


class Band(Part):
    """The rows whose probability is above `lower` and at most `upper`; the first band includes `lower`.

    Both p-values are one-sided: a small one says that the probability is too low. `observed_ci` is the
    95% Jeffreys interval of the observed rate.
    """

    lower: float
    upper: float
    rows: int
    events: int
    predicted: float
    observed: float
    observed_ci: Interval
    binomial_p: float
    jeffreys_p: float


class HosmerLemeshow(Part):
    statistic: float
    df: int
    p_value: float


class Calibration(Part):
    """`slope` and `intercept` are of the outcome's logistic regression on the log odds of the score.

    `certain_rows` have a probability of exactly 0 or 1, so no log odds, and are left out of that regression;
    `certain_and_wrong` of them had the other outcome. `notes` say why a statistic is None or weak.
    """

    brier: float
    brier_of_event_rate: float
    predicted: float
    observed: float
    slope: float | None
    slope_ci: Interval | None
    intercept: float | None
    certain_rows: int
    certain_and_wrong: int
    hosmer_lemeshow: HosmerLemeshow | None
    bands: list[Band]
    notes: list[str]


class SampleValidation(Part):
    """One model on one sample. `calibration` is None unless the scores are probabilities."""

    name: str
    rows: int
    events: int
    auc: float
    auc_ci: Interval | None
    gini: float
    ks: float
    roc: RocPoints
    confusion: Confusion
    calibration: Calibration | None


class PsiBin(Part):
    """The scores above `lower` and at most `upper`. The outer edges are infinite."""

    lower: float
    upper: float
    baseline_share: float
    sample_share: float
    contribution: float


class Stability(Part):
    """A sample beside the baseline. `auc_change` is the sample's AUC minus the baseline's.

    `psi_p_value` is the chance of so large a PSI between two samples of these sizes from one population.
    """

    baseline: str
    sample: str
    psi: float
    psi_p_value: float | None
    bins: list[PsiBin]
    auc_change: float
    auc_change_ci: Interval | None
    auc_change_p_value: float | None


class ModelValidation(Part):
    """One model on every sample, the baseline first. The first five figures are those of `sample`."""

    auc: float
    auc_ci: Interval | None
    gini: float
    ks: float
    brier: float | None
    sample: str
    higher_is_event: bool
    distinct_scores: int
    samples: list[SampleValidation]
    stability: list[Stability]


class ModelComparison(Part):
    """The Gini of `first` minus that of `second`, with a 95% interval and a two-sided test.

    "nadeau-bengio" is over a study's splits: `statistic` is the corrected t, and `plain_statistic` the t that
    takes the splits as independent. "delong" is on the rows of one `sample`, and `statistic` is a z.
    """

    first: str
    second: str
    method: Literal["nadeau-bengio", "delong"]
    sample: str | None = None
    difference: float
    difference_ci: Interval | None
    statistic: float | None
    df: int | None = None
    p_value: float | None
    plain_statistic: float | None = None


class Equivalence(Part):
    """Two one-sided t tests on paired Ginis, Python's minus R's. `difference_ci` is the 90% interval."""

    margin: float
    splits: int
    difference: float
    difference_sd: float | None
    difference_ci: Interval | None
    p_value: float | None

    @property
    def equivalent(self) -> bool:
        """Whether the whole interval lies inside the margin. One split gives no interval, and no proof."""
        return self.difference_ci is not None and max(map(abs, self.difference_ci)) < self.margin


class ScoredData(Part):
    """The table that `rparity validate` read. `rows` have an outcome and a sample."""

    file: str
    reading: dict[str, str]
    target: str
    event: str
    non_event: str
    sample_column: str | None
    rows_in_file: int
    rows: int
