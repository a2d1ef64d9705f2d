"""Set the seed, and split the rows into a development sample and a holdout."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rparity.r.random.generator import Generator
from rparity.study.spec import SplitSpec, StudySpec

Rows = NDArray[np.intp]


class Split(NamedTuple):
    """Positions from 0, in the order that R has the rows."""

    development: Rows
    holdout: Rows


def first_generator(spec: StudySpec) -> Generator:
    """The generator just after `set.seed`."""
    return Generator(
        spec.seed,
        kind="L'Ecuyer-CMRG" if spec.streams == "independent" else "Mersenne-Twister",
        sample_kind="Rounding" if spec.r_version == "3.3" else "Rejection",
    )


def independent_streams(spec: StudySpec) -> Iterator[Generator]:
    """Each split's own generator: the seed's stream, then `parallel::nextRNGStream` of the one before."""
    stream = first_generator(spec)
    for _ in range(spec.iterations):
        yield stream.copy()
        stream = stream.next_stream()


def draw_split(row_count: int, spec: SplitSpec, generator: Generator) -> Split:
    if spec.method == "runif":
        held_out = generator.runif(row_count) <= spec.holdout
        return Split(np.flatnonzero(~held_out), np.flatnonzero(held_out))
    development = generator.sample(row_count, math.floor((1 - spec.holdout) * row_count)).astype(np.intp) - 1
    return Split(development, np.delete(np.arange(row_count), development))
