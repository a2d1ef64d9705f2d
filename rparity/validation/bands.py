"""Predicted against observed rates in bands of probability, and the tests on them."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from rparity.results.validation import Band, HosmerLemeshow
from rparity.validation.bins import bin_numbers, inner_edges
from rparity.validation.inference import SIGNIFICANCE


def calibration_bands(outcomes: NDArray[np.bool_], probabilities: NDArray[np.float64]) -> list[Band]:
    edges = inner_edges(probabilities)
    numbers = bin_numbers(probabilities, edges)
    limits = [probabilities.min(), *edges, probabilities.max()]
    return [
        _band(limits[band], limits[band + 1], outcomes[numbers == band], probabilities[numbers == band])
        for band in range(edges.size + 1)
    ]


def _band(lower: float, upper: float, outcomes: NDArray[np.bool_], probabilities: NDArray[np.float64]) -> Band:
    rows, events, predicted = outcomes.size, int(outcomes.sum()), float(probabilities.mean())
    posterior = (events + 0.5, rows - events + 0.5)
    lowest, highest = stats.beta.ppf([SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2], *posterior)
    return Band(
        lower=lower,
        upper=upper,
        rows=rows,
        events=events,
        predicted=predicted,
        observed=events / rows,
        # The interval must reach an observed rate of 0 or 1, which no quantile of the posterior does.
        observed_ci=(lowest if events else 0.0, highest if events < rows else 1.0),
        binomial_p=stats.binom.sf(events - 1, rows, predicted),
        jeffreys_p=stats.beta.cdf(predicted, *posterior),
    )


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
    variance = band.predicted * (1 - band.predicted) / band.rows
    return (band.observed - band.predicted) ** 2 / variance if variance else math.inf
