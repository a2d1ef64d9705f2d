"""The tests of the claims made for unit weights, in results.json."""

from typing import Literal

from rparity.results.base import Part


class GiniPoint(Part):
    """A model's mean Ginis at one setting `x`, over the `splits` in which it could be fitted.

    `lower` and `upper` are the quartiles of its holdout Ginis. A forest's `development` Gini is that of the
    rows it was grown on, not out of bag.
    """

    x: float
    splits: int
    holdout: float
    lower: float
    upper: float
    development: float


class GiniCurve(Part):
    """One model's points in order of `x`. A setting at which it could seldom be fitted has no point."""

    model: str
    kind: str
    points: list[GiniPoint]


class Crossover(Part):
    """The fewest development rows tried from which `model` stays ahead of unit weights; None for never."""

    model: str
    rows: int | None


class Overfitting(Part):
    """Mean Ginis with all development rows. `gap` is development minus holdout."""

    model: str
    development: float
    holdout: float
    gap: float


class EqualWeightsPoint(Part):
    """The expected loss of explained variance with `predictors` predictors, all pairs at `correlation`.

    `bound` is the article's k/96. `half_*` sets every weight to 0.5, `common_*` to the best common weight.
    """

    predictors: int
    correlation: float
    bound: float
    half_simulated: float
    half_exact: float
    common_simulated: float
    common_exact: float


class Claim(Part):
    """A claim of the article, and what this run found. Its texts are plain, never markup."""

    id: str
    claim: str
    outcome: Literal["supported", "partly supported", "contradicted", "not tested"]
    evidence: str


class Robustness(Part):
    """In `learning`, x counts development rows; in `outliers` and `wrong_labels`, it is the share spoiled.

    `baseline` names the unit-weight model. `method` goes from a label to a sentence, in print order.
    """

    file: str
    target: str
    rows: int
    seed: int
    splits: int
    baseline: str
    method: dict[str, str]
    claims: list[Claim]
    learning: list[GiniCurve]
    crossovers: list[Crossover]
    overfitting: list[Overfitting]
    outliers: list[GiniCurve]
    wrong_labels: list[GiniCurve]
    equal_weights: list[EqualWeightsPoint]
    signs_are_learnt: bool = False
