"""The upper tails of the Kolmogorov-Smirnov statistics."""

import math
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from rparity.errors import NotPortedError

# R's series for the limiting law stops at a term this small. The large samples in fixtures/base/tests.R pin it.
SERIES_TOLERANCE = 1e-6
# Past this size scipy's law for one sample is an approximation.
LARGEST_EXACT_SAMPLE = 140
# Past this product of the sizes, the exact law for two samples takes more than seconds.
LARGEST_EXACT_PRODUCT = 100_000_000


def limit_tail(scaled: float, alternative: str) -> float:
    """Kolmogorov's law with R's few terms. Below 1 it takes only one, and is then up to 4e-5 from the true value."""
    if alternative != "two.sided":
        return math.exp(-2 * scaled**2)
    if scaled < 1:
        return 1 - math.sqrt(2 * math.pi) / scaled * math.exp(-((math.pi / scaled) ** 2) / 8) if scaled else 1.0
    below = 1.0
    for k in count(1):
        below += (term := 2 * (-1) ** k * math.exp(-2 * (k * scaled) ** 2))
        if abs(term) <= SERIES_TOLERANCE:
            break
    return 1 - below


def one_sample_tail(statistic: float, size: int, alternative: str) -> float:
    if alternative != "two.sided":
        return float(special.smirnov(size, np.clip(statistic, 0, 1)))
    if size > LARGEST_EXACT_SAMPLE:
        raise NotPortedError(f"An exact two-sided test of over {LARGEST_EXACT_SAMPLE} values is not ported.")
    return float(stats.kstwo.sf(statistic, size))


def two_sample_tail(widest: int, m: int, n: int, ends: NDArray[np.intp], alternative: str) -> float:
    """The chance that a random sharing of the pooled values has a gap of `widest` / (m n) (Schröer and Trenkler 1995).

    The gap is looked at only after each run of equal values; `ends` counts the values up to there.
    """
    if m * n > LARGEST_EXACT_PRODUCT:
        raise NotPortedError("An exact test of samples so large is not ported. Use exact=False.")
    taken, looked_at, reached = np.arange(m + 1), set(ends.tolist()), 0.0
    chances = np.eye(1, m + 1)[0]  # of having taken so many for the first sample, with no such gap yet
    for step in range(1, m + n + 1):
        to_first = chances * (m - taken) / (m + n - step + 1)
        chances = chances * (n - (step - 1 - taken)) / (m + n - step + 1)
        chances[1:] += to_first[:-1]
        if step in looked_at:
            gaps = taken * n - (step - taken) * m
            # R 4.2 uses the law of the gap above for "less" too, though with ties the two differ.
            is_wide = (np.abs(gaps) if alternative == "two.sided" else gaps) >= widest
            reached += chances[is_wide].sum()
            chances[is_wide] = 0
    return min(float(reached), 1.0)
