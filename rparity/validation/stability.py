"""How far a sample has moved from the baseline: in its scores (PSI) and in its AUC."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from rparity.results.validation import PsiBin, Stability
from rparity.validation.bins import bin_counts, inner_edges
from rparity.validation.discrimination import Ranking
from rparity.validation.inference import normal_interval

# An empty bin would make the PSI infinite, so it counts as half a row.
EMPTY_BIN_ROWS = 0.5


def stability(baseline: Ranking, other: Ranking) -> Stability:
    """The two samples are taken to be independent."""
    bins = psi_bins(baseline.sample.scores, other.sample.scores)
    psi = sum(entry.contribution for entry in bins)
    chance_scale = 1 / baseline.sample.scores.size + 1 / other.sample.scores.size
    change = other.auc - baseline.auc
    error = math.sqrt(baseline.variance + other.variance)
    return Stability(
        baseline=baseline.sample.name,
        sample=other.sample.name,
        psi=psi,
        psi_p_value=stats.chi2.sf(psi / chance_scale, len(bins) - 1) if len(bins) > 1 else None,
        bins=bins,
        auc_change=change,
        auc_change_ci=normal_interval(change, error) if error > 0 else None,
        auc_change_p_value=2 * stats.norm.sf(abs(change) / error) if error > 0 else None,
    )


def psi_bins(baseline: NDArray[np.float64], other: NDArray[np.float64]) -> list[PsiBin]:
    edges = inner_edges(baseline)
    limits = [-math.inf, *edges, math.inf]
    expected = bin_counts(baseline, edges) / baseline.size
    counts = bin_counts(other, edges)
    found = np.maximum(counts, EMPTY_BIN_ROWS) / other.size
    contributions = (found - expected) * np.log(found / expected)
    return [
        PsiBin(
            lower=limits[number],
            upper=limits[number + 1],
            baseline_share=expected[number],
            sample_share=counts[number] / other.size,
            contribution=contributions[number],
        )
        for number in range(counts.size)
    ]
