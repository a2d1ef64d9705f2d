"""Sorting small whole numbers with no comparison: flag each, then read the flags 64 at a time."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rparity.r.forest.kernels.compiling import inlined, unsigned

GROUP = 64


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


@inlined
def add(ranks: RankSet, rank: int) -> None:
    """Put a rank in the set."""
    ranks.flags[rank] = 1
    ranks.group_flags[unsigned(rank >> 6)] = 1


@inlined
def drain(ranks: RankSet, limit: int) -> int:
    """Move the ranks, all below `limit`, to `members` in rising order, and return their number."""
    count = 0
    for first_group in range(0, limit // GROUP + 1, GROUP):
        groups = _take_flags(ranks.group_flags, first_group)
        while groups:
            first_rank = (first_group + lowest_bit(groups)) * GROUP
            groups &= groups - 1
            flags = _take_flags(ranks.flags, first_rank)
            while flags:
                ranks.members[unsigned(count)] = first_rank + lowest_bit(flags)
                flags &= flags - 1
                count += 1
    return count


@intrinsic
def _take_flags(_context: Any, flags: Any, start: Any) -> Any:
    """The 64 flags from `start` as the bits of one integer; clears them. A few vector instructions on any CPU."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), GROUP)
        data = context.make_array(flags)(context, builder, arguments[0]).data
        pointer = builder.bitcast(builder.gep(data, [arguments[1]]), vector.as_pointer())
        raised = builder.icmp_unsigned("!=", builder.load(pointer, align=1), vector(None))
        builder.store(vector(None), pointer, align=1)
        return builder.bitcast(raised, ir.IntType(GROUP))

    return types.int64(flags, types.int64), generate


@intrinsic
def lowest_bit(_context: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), generate
