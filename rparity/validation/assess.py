"""Every statistic of one model, on each of its samples."""

from collections.abc import Sequence

import numpy as np

from rparity.errors import InputError
from rparity.results.rates import Group
from rparity.results.validation import ModelValidation, SampleValidation
from rparity.validation.calibration import calibration
from rparity.validation.discrimination import Ranking
from rparity.validation.rates import GroupRates
from rparity.validation.sample import Rows, Sample
from rparity.validation.stability import stability


def assess_model(samples: Sequence[Sample], *, probability: bool, higher_is_event: bool = True) -> ModelValidation:
    """The first sample is the baseline for stability, and the last gives the headline figures.

    With `probability`, a score is the chance of the event, or of the non-event unless `higher_is_event`.
    """
    rankings = [Ranking(sample, higher_is_event) for sample in samples]
    assessed = [_assess_sample(ranking, probability) for ranking in rankings]
    headline = assessed[-1]
    return ModelValidation(
        auc=headline.auc,
        auc_ci=headline.auc_ci,
        gini=headline.gini,
        ks=headline.ks,
        brier=headline.calibration.brier if headline.calibration else None,
        sample=headline.name,
        higher_is_event=higher_is_event,
        distinct_scores=np.unique(np.concatenate([sample.scores for sample in samples])).size,
        samples=assessed,
        stability=[stability(rankings[0], other) for other in rankings[1:]],
        portfolio=headline.portfolio,
    )


def as_pds(rows: Rows, higher_is_event: bool) -> Rows:
    """Rows whose scores are probabilities of one outcome, with those of the event."""
    return rows if higher_is_event else rows.with_scores(1 - rows.scores)


def _assess_sample(ranking: Ranking, probability: bool) -> SampleValidation:
    sample = ranking.sample
    if probability and (sample.scores.min() < 0 or sample.scores.max() > 1):
        raise InputError(f"Sample {sample.name!r} has a score outside 0 to 1, which is no probability.")
    pds = as_pds(sample, ranking.higher_is_event)
    return SampleValidation(
        name=sample.name,
        rows=sample.size,
        events=int(sample.outcomes.sum()),
        auc=ranking.auc,
        auc_ci=ranking.auc_interval(),
        auc_error=ranking.error,
        gini=2 * ranking.auc - 1,
        ks=ranking.ks(),
        roc=ranking.roc_points(),
        confusion=ranking.confusion(),
        calibration=calibration(pds) if probability else None,
        portfolio=Group(**GroupRates(pds, probability=probability).group_fields(0)),
    )
