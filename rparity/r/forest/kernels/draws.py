"""The random stream as the forest reads it, and the rule by which randomForest picks a maximum."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from rparity.r.forest.kernels.compiling import inlined, kernel, unsigned
from rparity.r.random.engines import TWISTER_DEGREE, Words, fill_integers, to_uniform, uniform_scale

# Enough draws to make a refill rare, and few enough to stay in the fastest cache.
BLOCK_SIZE = 2 * TWISTER_DEGREE


class Stream(NamedTuple):
    """A block of draws made ahead. Most draws decide nothing, and only move the cursor."""

    states: np.ndarray  # the engine's words before the block, and after it
    block: Words
    cursor: np.ndarray  # one number: the draws used since the block began, which may lie beyond its end
    scale: float
    tie_offset: int  # a tie wins with chance 1 / (ties so far + this): 1 in randomForest 4.7, 0 in 4.6-12


@contextmanager
def reading(words: Words, r_version: str) -> Iterator[Stream]:
    """Read draws from `words`, and advance them by the draws used. An error leaves them as they were."""
    states = np.stack([words, words])
    block = np.empty(BLOCK_SIZE, np.uint32)
    fill_integers(states[1], block)
    stream = Stream(states, block, np.zeros(1, np.int64), uniform_scale(words), int(r_version != "3.3"))
    yield stream
    fill_integers(states[0], np.empty(stream.cursor[0], np.uint32))
    words[:] = states[0]


@kernel
def _catch_up(stream: Stream) -> None:
    before, after = stream.states[0], stream.states[1]
    while stream.cursor[0] >= BLOCK_SIZE:
        for index in range(after.size):
            before[index] = after[index]
        fill_integers(after, stream.block)
        stream.cursor[0] -= BLOCK_SIZE


@inlined
def draw(stream: Stream) -> float:
    """The next `runif(1)`."""
    if stream.cursor[0] >= BLOCK_SIZE:
        _catch_up(stream)
    position = stream.cursor[0]
    stream.cursor[0] = position + 1
    return to_uniform(stream.block[unsigned(position)], stream.scale)


@kernel
def draw_many(stream: Stream, out: np.ndarray) -> None:
    """Fill `out` with the next `runif` values."""
    filled = 0
    while filled < out.size:
        _catch_up(stream)
        source, target = stream.block[stream.cursor[0] :], out[filled:]
        count = min(source.size, target.size)
        for index in range(count):
            target[index] = to_uniform(source[index], stream.scale)
        stream.cursor[0] += count
        filled += count


@inlined
def pick_maximum(values: np.ndarray, count: int, best: float, stream: Stream, single: bool) -> tuple[int, float]:
    """The tie rule: the position of the winner among the first `count` values (or -1), and the best value.

    Each value that beats or equals `best` costs a draw, but only a true tie looks at it. With `single`, its chance
    is rounded to single precision.
    """
    winner, ties, unread = -1, 1, 0
    for position in range(count):
        value = values[position]
        # A tie at zero is never the last word: some later value is positive.
        if value == best and value != 0:
            stream.cursor[0] += unread
            unread = 0
            chance = 1 / (ties + stream.tie_offset)
            ties += 1
            if draw(stream) < (np.float64(np.float32(chance)) if single else chance):
                winner = position
        else:
            unread += value >= best
            winner = position if value > best else winner
            ties = 2 if value > best else ties
            best = max(best, value)
    stream.cursor[0] += unread
    return winner, best
