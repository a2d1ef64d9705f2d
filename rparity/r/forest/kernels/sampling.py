"""Drawing a tree's sample."""

from typing import NamedTuple

import numpy as np

from rparity.r.forest.kernels.compiling import kernel, signed, unsigned
from rparity.r.forest.kernels.draws import Stream, draw_many
from rparity.r.forest.kernels.layout import Bag, Training

SAMPLE_ATTEMPTS = 31


class Sampler(NamedTuple):
    """What to draw from each stratum. A plain sample has one stratum."""

    rows: np.ndarray  # stratum after stratum
    bounds: np.ndarray  # where each stratum starts in `rows`, and where the last ends
    sizes: np.ndarray
    replace: bool
    uniforms: np.ndarray
    remaining: np.ndarray
    class_draws: np.ndarray


def new_sampler(strata: np.ndarray, sizes: np.ndarray, replace: bool, class_count: int) -> Sampler:
    """A sampler that draws `sizes[s]` of the rows whose stratum is `s`."""
    return Sampler(
        rows=np.argsort(strata, kind="stable").astype(np.uint32),
        bounds=np.concatenate([[0], np.cumsum(np.bincount(strata))]),
        sizes=sizes,
        replace=replace,
        uniforms=np.empty(sizes.max()),
        remaining=np.empty(strata.size, np.uint32),
        class_draws=np.empty(class_count, np.int64),
    )


@kernel
def draw_sample(sampler: Sampler, classes: np.ndarray, counts: np.ndarray, stream: Stream) -> bool:
    """Count each row's draws. False if a plain sample keeps missing a second class."""
    for _ in range(SAMPLE_ATTEMPTS):
        for row in range(counts.size):
            counts[row] = 0
        for stratum in range(sampler.sizes.size):
            rows = sampler.rows[sampler.bounds[stratum] : sampler.bounds[stratum + 1]]
            uniforms = sampler.uniforms[: sampler.sizes[stratum]]
            draw_many(stream, uniforms)
            if sampler.replace:
                _pick_with_replacement(rows, uniforms, counts)
            else:
                _pick_without_replacement(rows, uniforms, counts, sampler.remaining)
        if sampler.sizes.size > 1 or _has_two_classes(classes, counts):
            return True
    return False


@kernel
def _pick_with_replacement(rows: np.ndarray, uniforms: np.ndarray, counts: np.ndarray) -> None:
    for index in range(uniforms.size):
        counts[rows[unsigned(int(uniforms[index] * rows.size))]] += 1


@kernel
def _pick_without_replacement(
    rows: np.ndarray, uniforms: np.ndarray, counts: np.ndarray, remaining: np.ndarray
) -> None:
    for index in range(rows.size):
        remaining[index] = rows[index]
    for index in range(uniforms.size):
        left = rows.size - index
        position = int(uniforms[index] * left)
        counts[remaining[position]] = 1
        remaining[position] = remaining[left - 1]


@kernel
def _has_two_classes(classes: np.ndarray, counts: np.ndarray) -> bool:
    seen = -1
    for row in range(counts.size):
        if counts[row]:
            if seen >= 0 and classes[row] != seen:
                return True
            seen = classes[row]
    return False


@kernel
def fill_bag(bag: Bag, training: Training, class_draws: np.ndarray, totals: np.ndarray) -> None:
    """Turn the counts of the draws into each row's tally or weight, and each class's total."""
    if training.counted:
        tally = 0
        for row in range(bag.counts.size):
            bag.tallies[row] = signed(bag.counts[row]) << (32 * training.classes[row])
            tally += bag.tallies[row]
        totals[0], totals[1] = tally & 0xFFFFFFFF, tally >> 32
    if bag.weighed:
        for label in range(totals.size):
            class_draws[label] = 0
        for row in range(bag.counts.size):
            label = training.classes[row]
            class_draws[label] += bag.counts[row]
            bag.weights[row] = _add_up(training.class_weights[label], signed(bag.counts[row]))
        for label in range(totals.size):
            totals[label] = _add_up(training.class_weights[label], class_draws[label])


@kernel
def _add_up(weight: float, times: int) -> float:
    """`weight * times`, rounded after every addition as R's running sum is."""
    if weight == 1:
        return float(times)
    total = 0.0
    for _ in range(times):
        total += weight
    return total
