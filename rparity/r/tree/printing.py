"""A tree as R prints it."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rparity.r.arguments import Doubles
from rparity.r.tree.parts import children, depths, first_splits, is_inner

# R's default for printing.
DIGITS = 7
# From this many classes on, their probabilities get two digits. Pinned by fixtures/rpart/drawn.R.
MANY_CLASSES = 5


def branch_labels(
    frame: pd.DataFrame, splits: pd.DataFrame, csplit: np.ndarray, levels: Mapping[str, Sequence[str]], digits: int
) -> list[str]:
    """For each node, the rule that leads to it from its parent."""
    labels, inner, (left, right) = ["root"] * len(frame), is_inner(frame), children(frame)
    chosen = splits[["ncat", "index"]].iloc[first_splits(frame)[inner]]
    for at, (name, ncat, index) in zip(np.flatnonzero(inner), chosen.itertuples(), strict=True):
        if ncat > 1:
            sides = list(zip(levels[name], csplit[int(index) - 1], strict=False))
            rules = ["=" + ",".join(level for level, side in sides if side == wanted) for wanted in (1, 3)]
        else:
            rules = [f"{sign}{index:.{digits}g}" for sign in (("< ", ">=") if ncat < 0 else (">=", "< "))]
        labels[left[at]], labels[right[at]] = name + rules[0], name + rules[1]
    return labels


def printed_tree(
    frame: pd.DataFrame, labels: list[str], classes: Sequence[str] | None, probabilities: Doubles | None, omitted: int
) -> str:
    counts, width = frame["n"].tolist(), len(str(frame.index.max()))
    if classes is None or probabilities is None:
        legend, answers = "deviance, yval", aligned_numbers(_significant(frame["yval"]))
    else:
        legend, answers = "loss, yval, (yprob)", _class_answers(frame["yval"].to_numpy(int), classes, probabilities)
    risks = aligned_numbers(_significant(frame["dev"]))
    lines = [
        f"{'  ' * depth}{number:>{width}}) {label} {count} {risk} {answer} {' ' if inner else '*'}"
        for depth, number, label, count, risk, answer, inner in zip(
            depths(frame), frame.index, labels, counts, risks, answers, is_inner(frame), strict=True
        )
    ]
    deleted = f"{omitted} observation{'s' * (omitted > 1)} deleted due to missingness"
    heading = f"n={counts[0]} ({deleted})" if omitted else f"n= {counts[0]} "
    return "\n".join([heading, "", f"node), split, n, {legend}", "      * denotes terminal node", "", *lines])


def _class_answers(codes: np.ndarray, classes: Sequence[str], probabilities: Doubles) -> list[str]:
    if probabilities.shape[1] < MANY_CLASSES:
        texts = aligned_numbers(probabilities.ravel(), fewest_decimals=DIGITS)
    else:
        texts = [f"{probability:.2g}" for probability in probabilities.ravel()]
    by_node = np.reshape(texts, probabilities.shape)
    return [f"{classes[code - 1]} ({' '.join(shares)})" for code, shares in zip(codes, by_node, strict=True)]


def _significant(values: pd.Series) -> Doubles:
    """R's `signif`, which scales before it rounds, as numpy does."""
    places = [DIGITS - 1 - math.floor(math.log10(abs(value))) if 0 < abs(value) < math.inf else 0 for value in values]
    return np.array([np.round(value, count) for value, count in zip(values, places, strict=True)])


def aligned_numbers(values: Doubles, digits: int = DIGITS, fewest_decimals: int = 0) -> list[str]:
    """R's `format(values, digits, nsmall)`: one width and one number of decimals, enough for each value's digits."""
    parts = [f"{abs(value):.{digits - 1}e}".split("e") for value in values[np.isfinite(values)]] or [["0", "0"]]
    figures = [(len(mantissa.replace(".", "").rstrip("0")) or 1, int(exponent)) for mantissa, exponent in parts]
    decimals = max(0, *(count - 1 - exponent for count, exponent in figures))
    scientific = _aligned(values, f".{max(count for count, _ in figures) - 1}e")
    if len(scientific[0]) < len(_aligned(values, f".{decimals}f")[0]):
        return scientific
    return _aligned(values, f".{max(decimals, fewest_decimals)}f")


def _aligned(values: Doubles, style: str) -> list[str]:
    texts = [format(value + 0, style).replace("nan", "NaN") for value in values]
    width = max(map(len, texts))
    return [text.rjust(width) for text in texts]
