"""Drawing a tree's sample."""

from typing import NamedTuple

import numpy as np

from rparity.r.compiling import merged, signed
from rparity.r.forest.kernels.draws import Stream, draw_many


class Sampler(NamedTuple):
    """What to draw from each stratum, and the last sample. A plain sample has one stratum."""

    rows: np.ndarray  # stratum after stratum
    bounds: np.ndarray  # where each stratum starts in `rows`, and where the last ends
    sizes: np.ndarray
    replace: bool
    uniforms: np.ndarray
    remaining: np.ndarray
    drawn: np.ndarray  # the sample, in the order drawn
    counts: np.ndarray  # how often each row is in it


def new_sampler(strata: np.ndarray, sizes: np.ndarray, replace: bool) -> Sampler:
    """A sampler that draws `sizes[s]` of the rows whose stratum is `s`."""
    return Sampler(
        rows=np.argsort(strata, kind="stable").astype(np.uint32),
        bounds=np.concatenate([[0], np.cumsum(np.bincount(strata))]),
        sizes=sizes,
        replace=replace,
        uniforms=np.empty(sizes.sum()),
        remaining=np.empty(strata.size, np.uint32),
        drawn=np.empty(sizes.sum(), np.uint32),
        counts=np.empty(strata.size, np.uint32),
    )


@merged
def draw_sample(sampler: Sampler, stream: Stream) -> None:
    """Fill `sampler.drawn`."""
    draw_many(stream, sampler.uniforms)
    start = 0
    for stratum in range(sampler.sizes.size):
        rows = sampler.rows[sampler.bounds[stratum] : sampler.bounds[stratum + 1]]
        stop = start + sampler.sizes[stratum]
        if sampler.replace:
            for index in range(start, stop):
                sampler.drawn[index] = rows[signed(sampler.uniforms[index] * rows.size)]
        else:
            _pick_without_replacement(rows, sampler.uniforms[start:stop], sampler.drawn[start:], sampler.remaining)
        start = stop


@merged
def _pick_without_replacement(rows: np.ndarray, uniforms: np.ndarray, out: np.ndarray, remaining: np.ndarray) -> None:
    copy_rows(rows, remaining)
    for index in range(uniforms.size):
        left = rows.size - index
        position = signed(uniforms[index] * left)
        out[index] = remaining[position]
        remaining[position] = remaining[left - 1]


@merged
def count_draws(sampler: Sampler) -> None:
    """Fill `sampler.counts`."""
    for row in range(sampler.counts.size):
        sampler.counts[row] = 0
    for index in range(sampler.drawn.size):
        sampler.counts[sampler.drawn[index]] += 1


@merged
def list_rows(counts: np.ndarray, in_bag: bool, out: np.ndarray) -> np.ndarray:
    """The rows in the bag, or those out of it, in their own order: the start of `out`."""
    listed = 0
    for row in range(counts.size):
        out[listed] = row
        listed += (counts[row] > 0) == in_bag
    return out[:listed]


@merged
def copy_rows(source: np.ndarray, target: np.ndarray) -> None:
    """Copy `source` to the start of `target`."""
    for index in range(source.size):
        target[index] = source[index]
