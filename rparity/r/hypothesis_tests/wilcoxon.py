"""R's `wilcox.test`: the signed rank test, and the rank sum test of Mann and Whitney."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from rparity.errors import NotPortedError, RWarning
from rparity.r.arguments import Doubles, finite_number, refuse_options
from rparity.r.hypothesis_tests.inputs import alternative_of, samples
from rparity.r.hypothesis_tests.result import HypothesisTest
from rparity.r.ranks import rank

# By default samples under this size get exact p-values, as ?wilcox.test says.
EXACT_BELOW = 50
# Past this, an exact distribution takes more than seconds.
LARGEST_EXACT_STATISTIC = 250_000


def wilcox_test(
    x: Any,
    y: Any = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool = True,
    *,
    conf_int: bool = False,
    data: Any = None,
    **unported: Any,
) -> HypothesisTest:
    """`wilcox.test(x, y, alternative, mu, paired, exact, correct)`.

    Tied values share their mean rank, and the signed rank test drops differences of 0. With either, the p-value is
    from the normal approximation, corrected for the ties; R's warning says so where an exact one was due.

    Args:
        x: A vector of numbers, whose missing values are left out; or a formula such as "amount ~ group", in which
            the group's first level gives x and its second y.
        y: A second vector, or None for one sample. After a formula, the data.
        alternative: "two.sided", or that x is "less" or "greater" than y shifted by `mu`.
        mu: The location, or the shift, under the null hypothesis.
        paired: Whether to test the differences of x and y, by position.
        exact: Whether the p-value is exact; by default where each sample has under 50 values.
        correct: Whether the normal approximation has a continuity correction.
        conf_int: False. R's interval is not ported.
        data: The data frame for a formula.
    """
    refuse_options("wilcox_test", unported | ({"conf_int": True} if conf_int else {}))
    alternative, mu = alternative_of(alternative), finite_number(mu, "mu")
    x, y = samples(x, y, data, paired)
    shifted = x - mu
    if y is None:
        nonzero = shifted[shifted != 0]
        ranks, sizes = rank(np.abs(nonzero)), [nonzero.size]
        statistic, largest = float(ranks[nonzero > 0].sum()), nonzero.size * (nonzero.size + 1) // 2
    else:
        ranks, sizes = rank(np.concatenate([shifted, y])), [x.size, y.size]
        statistic, largest = float(ranks[: x.size].sum() - x.size * (x.size + 1) / 2), x.size * y.size
    obstacles = ["ties"] * (np.unique(ranks).size < ranks.size) + ["zeroes"] * (sizes[0] < x.size)
    wants_exact = max(sizes) < EXACT_BELOW if exact is None else exact
    if wants_exact and not obstacles:
        ending, (below, above) = "exact test", _exact_tails(int(statistic), largest, sizes)
    else:
        for obstacle in obstacles * wants_exact:
            warnings.warn(f"cannot compute exact p-value with {obstacle}", RWarning, stacklevel=2)
        ending = "test with continuity correction" if correct else "test"
        excess = statistic - largest / 2
        is_centred = excess == 0 and alternative == "two.sided"
        below, above = _normal_tails(excess, ranks, sizes, 0.5 * (correct and not is_centred))
    p_values = {"less": below, "greater": above, "two.sided": np.minimum(2 * min(below, above), 1)}
    return HypothesisTest(
        method=f"Wilcoxon {'signed rank' if y is None else 'rank sum'} {ending}",
        p_value=float(p_values[alternative]),
        statistic=statistic,
        statistic_name="V" if y is None else "W",
        alternative=alternative,
        null_value=mu,
    )


@np.errstate(all="ignore")
def _normal_tails(excess: float, ranks: Doubles, sizes: list[int], correction: float) -> tuple[float, float]:
    """The variance is that of the ranks as they are, which corrects it for ties."""
    variance = np.sum(ranks**2) / 4 if len(sizes) == 1 else np.prod(sizes) * np.var(ranks, ddof=1) / ranks.size
    below, above = special.ndtr(np.array([excess + correction, correction - excess]) / np.sqrt(variance))
    return below, above


def _exact_tails(statistic: int, largest: int, sizes: list[int]) -> tuple[float, float]:
    if largest > LARGEST_EXACT_STATISTIC:
        raise NotPortedError("An exact Wilcoxon test of so many values is not ported. Use exact=False.")
    ways = _signed_rank_ways(sizes[0], largest) if len(sizes) == 1 else _rank_sum_ways(*sorted(sizes))
    return ways[: statistic + 1].sum() / ways.sum(), ways[statistic:].sum() / ways.sum()


def _signed_rank_ways(count: int, largest: int) -> NDArray[Any]:
    """For each sum, the subsets of 1..count that have it."""
    ways = np.append(1.0, np.zeros(largest))
    for number in range(1, count + 1):
        ways[number:] += ways[:-number].copy()
    return ways


def _rank_sum_ways(fewer: int, more: int) -> NDArray[Any]:
    """The coefficients of the Gaussian binomial, in whole numbers: the product of (1 - q^(more+k)) / (1 - q^k)."""
    ways = np.array([1] + [0] * (fewer * more), object)
    for k in range(1, fewer + 1):
        ways[more + k :] = ways[more + k :] - ways[: -more - k]
        for start in range(k):
            ways[start::k] = np.cumsum(ways[start::k])
    return ways
