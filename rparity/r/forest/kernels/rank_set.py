"""Sorting small whole numbers with no comparison: flag each, then read the flags 64 at a time."""

from typing import NamedTuple

import numpy as np

from rparity.r.compiling import merged
from rparity.r.forest.kernels.bits import WIDTH, WIDTH_BITS, bits_above, lowest_bit

GROUP, GROUP_BITS = WIDTH, WIDTH_BITS


class RankSet(NamedTuple):
    """A flag for each rank, and one for each group of ranks that has any."""

    flags: np.ndarray
    group_flags: np.ndarray
    members: np.ndarray  # where `drain` lists them


def new_rank_set(capacity: int) -> RankSet:
    """An empty set for ranks below `capacity`."""
    groups = capacity // GROUP + 1
    return RankSet(
        np.zeros(groups * GROUP, np.uint8), np.zeros(groups + GROUP, np.uint8), np.empty(capacity + 1, np.uint32)
    )


@merged
def add(ranks: RankSet, rank: int) -> None:
    """Put a rank in the set."""
    ranks.flags[rank] = 1
    ranks.group_flags[rank >> GROUP_BITS] = 1


@merged
def drain(ranks: RankSet, limit: int) -> None:
    """Move the ranks, all below `limit`, to `members` in rising order."""
    count = 0
    for stretch in range(stretch_count(limit)):
        groups = take_groups(ranks.group_flags, stretch)
        while groups:
            first_rank = (stretch * GROUP + lowest_bit(groups)) * GROUP
            groups &= groups - 1
            flags = bits_above(ranks.flags, first_rank, 0)
            _clear(ranks.flags, first_rank)
            while flags:
                ranks.members[count] = first_rank + lowest_bit(flags)
                flags &= flags - 1
                count += 1


@merged
def stretch_count(limit: int) -> int:
    """How many stretches of 64 groups hold the ranks below `limit`."""
    return (limit >> 2 * GROUP_BITS) + 1


@merged
def take_groups(group_flags: np.ndarray, stretch: int) -> int:
    """The flags of a stretch of groups as the bits of one integer; clears them."""
    groups = bits_above(group_flags, stretch * GROUP, 0)
    _clear(group_flags, stretch * GROUP)
    return groups


@merged
def _clear(flags: np.ndarray, start: int) -> None:
    for index in range(GROUP):
        flags[start + index] = 0
