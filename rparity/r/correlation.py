"""The arithmetic of `cor`. R rounds at other places for one matrix, for two, and pair by pair.

Each function takes columns, one to a line, and gives their correlations and whether a column was constant.
"""

import math
from itertools import combinations_with_replacement, product

import numpy as np

from rparity.r.arguments import Doubles
from rparity.r.long_arithmetic import Deviations, extended_mean
from rparity.r.ranks import rank


@np.errstate(all="ignore")
def complete_correlations(left: Doubles, right: Doubles | None, method: str) -> tuple[Doubles, bool]:
    """A column with a missing value has none; but alone, as in R, every column's own is 1."""
    columns = [_prepared(line, method) for line in (left if right is None else [*left, *right])]
    first = 0 if right is None else len(left)
    values, freedom = np.full((len(left), len(columns) - first), np.nan), left.shape[1] - 1
    if freedom < 1:
        return values, False
    usable = {index: line for index, line in enumerate(columns) if line is not None}
    constant = {index for index, line in usable.items() if line.min() == line.max()}
    varying = {index: Deviations(line) for index, line in usable.items() if index not in constant}
    variances = {index: column.sum_of_products(column) / freedom for index, column in varying.items()}
    spreads = {
        index: np.sqrt(float(variance)) if right is None else np.float64(float(variance.sqrt()))
        for index, variance in variances.items()
    }
    for i, j in product(varying, varying):
        if (i < j) if right is None else (i < first <= j):
            values[i, j - first] = (
                _kendall(usable[i], usable[j])
                if method == "kendall"
                else float(varying[i].sum_of_products(varying[j]) / freedom) / (spreads[i] * spreads[j])
            )
    if right is None:
        values = np.fmax(values, values.T)
        np.fill_diagonal(values, 1)
    return np.clip(values, -1, 1), bool(constant)


def pairwise_correlations(left: Doubles, right: Doubles | None, method: str) -> tuple[Doubles, bool]:
    others, has_constant = left if right is None else right, False
    values = np.full((len(left), len(others)), np.nan)
    rows, columns = range(len(left)), range(len(others))
    for i, j in combinations_with_replacement(rows, 2) if right is None else product(rows, columns):
        both = ~np.isnan(left[i]) & ~np.isnan(others[j])
        x, y = left[i, both], others[j, both]
        if method != "pearson":
            pair, is_constant = complete_correlations(x[None], y[None], method)
            values[i, j] = pair[0, 0]
        else:
            values[i, j], is_constant = _pearson_of_a_pair(x, y)
        has_constant |= is_constant
    return np.fmax(values, values.T) if right is None else values, has_constant


def _pearson_of_a_pair(x: Doubles, y: Doubles) -> tuple[float, bool]:
    """Here R takes each mean in one pass, and rounds to a double only at the end."""
    if x.size < 2:
        return math.nan, False
    columns = [Deviations(line, extended_mean(line)) for line in (x, y) if np.isfinite(line).all()]
    spreads = [(column.sum_of_products(column) / (x.size - 1)).sqrt() for column in columns]
    is_constant = not all(spread.mantissa for spread in spreads)
    if is_constant or len(columns) < 2:
        return math.nan, is_constant
    value = float(columns[0].sum_of_products(columns[1]) / (x.size - 1) / (spreads[0] * spreads[1]))
    return max(-1.0, min(value, 1.0)), False


def _prepared(line: Doubles, method: str) -> Doubles | None:
    if method != "pearson":
        line = rank(line, na_last="keep")
    return line if np.isfinite(line).all() else None


def _kendall(x: Doubles, y: Doubles) -> float:
    from scipy import stats  # slow to load

    if x.size == 2:  # scipy's p-value would divide by 0
        return float(np.sign((x[1] - x[0]) * (y[1] - y[0])))
    return float(stats.kendalltau(x, y, method="asymptotic").statistic)
