"""Sorting small whole numbers with no comparison: flag each, then read the flags 64 at a time."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rparity.r.compiling import merged

GROUP_BITS = 6
GROUP = 1 << GROUP_BITS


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
            flags = nonzero_bits(ranks.flags, first_rank)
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
    groups = nonzero_bits(group_flags, stretch * GROUP)
    _clear(group_flags, stretch * GROUP)
    return groups


@merged
def _clear(flags: np.ndarray, start: int) -> None:
    for index in range(GROUP):
        flags[start + index] = 0


@intrinsic
def nonzero_bits(_context: Any, integers: Any, start: Any) -> Any:
    """A bit for each of the 64 integers from `start` that is not 0. A few vector instructions on any CPU."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(integers.dtype.bitwidth), GROUP)
        first = builder.gep(builder.extract_value(arguments[0], 0), [arguments[1]])
        loaded = builder.load(builder.bitcast(first, vector.as_pointer()), align=1)
        return builder.bitcast(builder.icmp_unsigned("!=", loaded, vector(None)), ir.IntType(GROUP))

    return types.int64(integers, types.int64), generate


@intrinsic
def lowest_bit(_context: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), generate
