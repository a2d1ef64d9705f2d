"""Predicted against observed rates in bands of probability, and the tests on them."""

import math

import numpy as np
from scipy import stats

from rparity.results.rates import Band
from rparity.results.validation import HosmerLemeshow
from rparity.validation.bins import bin_numbers, inner_edges
from rparity.validation.rates import GroupRates
from rparity.validation.sample import Doubles, Groups, Rows

# More values than a master scale or a set of retail pools has are taken as a continuous score.
MAX_LEVELS = 100
# The steps of a usual master scale, each about 1.5 times the one before.
SCALE_PERCENTS = (0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 5, 7.5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90)


def calibration_bands(rows: Rows) -> list[Band]:
    """Deciles of `rows`, whose scores are probabilities."""
    return _bands(rows, inner_edges(rows))


def calibration_levels(rows: Rows) -> list[Band]:
    """A band for each PD, or each step of a fixed scale. A decile would merge a small, risky group with safer rows."""
    values = np.unique(rows.scores)
    if values.size <= MAX_LEVELS:
        return [band.model_copy(update={"lower": band.upper}) for band in _bands(rows, values[:-1])]
    edges = np.array(SCALE_PERCENTS) / 100
    return _bands(rows, edges[(edges >= values[0]) & (edges < values[-1])])


def _bands(rows: Rows, edges: Doubles) -> list[Band]:
    limits = [rows.scores.min(), *edges, rows.scores.max()]
    rates = GroupRates(rows, Groups([""] * (edges.size + 1), bin_numbers(rows.scores, edges)))
    return [
        Band(lower=limits[band], upper=limits[band + 1], predicted=rates.pd[band], **rates.fields(band))
        for band in np.flatnonzero(rates.rows).tolist()
    ]


def hosmer_lemeshow(bands: list[Band]) -> HosmerLemeshow | None:
    """One degree of freedom a band, as nothing was fitted to these rows here.

    A band that is certain and right cannot vary, so it has none. Certain and wrong, it refutes the model.
    """
    terms = [_chi_square(band) for band in bands if 0 < band.predicted < 1 or band.observed != band.predicted]
    if not terms:
        return None
    statistic = sum(terms)
    return HosmerLemeshow(statistic=statistic, df=len(terms), p_value=stats.chi2.sf(statistic, len(terms)))


def _chi_square(band: Band) -> float:
    variance = band.predicted * (1 - band.predicted) / (band.effective_rows or band.rows)
    return (band.observed - band.predicted) ** 2 / variance if variance else math.inf
