"""The best few of a node's candidate splits."""

import numpy as np

from rparity.r.compiling import kernel
from rparity.r.tree.kernels.layout import Splits


@kernel
def rank(predictor: int, records: np.ndarray, ranking: np.ndarray, count: int, limit: int) -> int:
    """Enter a predictor among the `count` in `ranking`, ties to the earlier. Returns the new count."""
    place = count
    while place and records[predictor]["improve"] > records[ranking[place - 1]]["improve"]:
        place -= 1
    if place == limit:
        return count
    # When a full ranking of two gets a new first, R loses both of the old entries.
    count = 1 if count == limit == 2 and place == 0 else min(count + 1, limit)
    for later in range(count - 1, place, -1):
        ranking[later] = ranking[later - 1]
    ranking[place] = predictor
    return count


@kernel
def keep_ranked(candidates: Splits, ranking: np.ndarray, level_counts: np.ndarray, kept: Splits, first: int) -> None:
    """Copy the candidates of the predictors in `ranking` to `kept`, from position `first` on."""
    for place in range(ranking.size):
        predictor = ranking[place]
        kept.records[first + place] = candidates.records[predictor]
        for level in range(level_counts[predictor]):
            kept.sides[first + place, level] = candidates.sides[predictor, level]
