"""How far rows have moved from a baseline: in their scores (PSI) and in their AUC."""

import math
from typing import NamedTuple

import numpy as np
from scipy import stats

from rparity.results.rating import AucAgainstInitial
from rparity.results.validation import PsiBin, Stability
from rparity.validation.bins import bin_totals, inner_edges
from rparity.validation.discrimination import Ranking
from rparity.validation.inference import normal_interval
from rparity.validation.sample import Rows

# An empty bin would make the PSI infinite, so it counts as half a row.
EMPTY_BIN_ROWS = 0.5


class Shift(NamedTuple):
    psi: float
    p_value: float | None
    bins: list[PsiBin]
    smaller_size: float


class InitialAuc(NamedTuple):
    """`error` is None for a value that was only stated."""

    source: str
    auc: float
    error: float | None = None


class Baseline:
    """The distribution of scores that others are compared with.

    Rows from several `periods` may be the same obligors over again, so they count only as those of one period.
    """

    def __init__(self, rows: Rows, periods: int = 1) -> None:
        self._edges, self._size = inner_edges(rows), rows.kish_size / periods
        self._shares = bin_totals(rows, self._edges) / rows.repeats.sum()

    def shift(self, other: Rows, periods: int = 1) -> Shift:
        """The two are taken to be independent."""
        totals, limits = bin_totals(other, self._edges), [-math.inf, *self._edges, math.inf]
        found = np.where(totals > 0, totals, EMPTY_BIN_ROWS) / totals.sum()
        contributions = (found - self._shares) * np.log(found / self._shares)
        bins = [
            PsiBin(
                lower=limits[number],
                upper=limits[number + 1],
                baseline_share=self._shares[number],
                sample_share=totals[number] / totals.sum(),
                contribution=contributions[number],
            )
            for number in range(totals.size)
        ]
        psi, size = sum(contributions.tolist()), other.kish_size / periods
        p_value = stats.chi2.sf(psi / (1 / self._size + 1 / size), len(bins) - 1) if len(bins) > 1 else None
        return Shift(psi, p_value, bins, min(size, self._size))


def stability(baseline: Ranking, other: Ranking) -> Stability:
    """The two samples are taken to be independent."""
    shift = Baseline(baseline.sample).shift(other.sample)
    change = other.auc - baseline.auc
    error = 0 if baseline.error is None or other.error is None else math.hypot(baseline.error, other.error)
    return Stability(
        baseline=baseline.sample.name,
        sample=other.sample.name,
        psi=shift.psi,
        psi_p_value=shift.p_value,
        bins=shift.bins,
        auc_change=change,
        auc_change_ci=normal_interval(change, error) if error else None,
        auc_change_p_value=2 * stats.norm.sf(abs(change) / error) if error else None,
    )


def auc_against_initial(initial: InitialAuc, current: Ranking) -> AucAgainstInitial:
    fall = initial.auc - current.auc
    statistic = fall / current.error if current.error else None
    return AucAgainstInitial(
        initial_source=initial.source,
        current_source=current.sample.name,
        initial=initial.auc,
        initial_error=initial.error,
        current=current.auc,
        current_error=current.error,
        statistic=statistic,
        p_value=None if statistic is None else stats.norm.sf(statistic),
        p_value_of_both=fall_p_value(fall, current.error, initial.error),
    )


def fall_p_value(fall: float, error: float | None, other_error: float | None = None) -> float | None:
    """One-sided, for the difference between two independent estimates."""
    spread = 0 if error is None else math.hypot(error, other_error or 0)
    return float(stats.norm.sf(fall / spread)) if spread else None
