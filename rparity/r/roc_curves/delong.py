"""The variance of an AUC: DeLong, DeLong and Clarke-Pearson (1988), by sorting, so in O(n log n)."""

from typing import NamedTuple

import numpy as np

from rparity.r.arguments import Doubles
from rparity.r.statistics import var


class Placements(NamedTuple):
    """For each row, the share of the other group that it is ranked rightly against. A tie counts half."""

    controls: Doubles
    cases: Doubles

    def variance(self) -> float:
        """The variance of the AUC; NaN where a group has one row."""
        return var(self.cases) / self.cases.size + var(self.controls) / self.controls.size

    def less(self, other: "Placements") -> "Placements":
        """The placements of the difference between two AUCs on the same rows."""
        return Placements(self.controls - other.controls, self.cases - other.cases)


def placements(controls: Doubles, cases: Doubles) -> Placements:
    """The placements of scores that rise with the chance of a case, in the order given."""
    return Placements(_share_below(-controls, -cases), _share_below(cases, controls))


def _share_below(scores: Doubles, others: Doubles) -> Doubles:
    # Searching in sorted order keeps a million look-ups in the cache.
    order, others = np.argsort(scores), np.sort(others)
    rising, shares = scores[order], np.empty(scores.size)
    shares[order] = (others.searchsorted(rising, "left") + others.searchsorted(rising, "right")) / 2 / others.size
    return shares
