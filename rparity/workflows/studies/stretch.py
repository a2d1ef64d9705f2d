"""A stretch of consecutive splits: the unit of parallel work, of saved progress and of stored states."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd
from threadpoolctl import threadpool_limits

from rparity.r.random.engines import Words
from rparity.r.random.generator import Generator
from rparity.study.model import Model
from rparity.study.prepare import Prepared
from rparity.study.run import Tables, run_split, tabulate

LONGEST_STRETCH = 50
FEWEST_STRETCHES = 10


@dataclass(frozen=True)
class Stretch:
    splits: range  # numbered from 1
    tables: Tables
    state: Words  # of the generator, after the last split


def stretch_length(iterations: int) -> int:
    return min(max(iterations // FEWEST_STRETCHES, 1), LONGEST_STRETCH)


def plan_stretches(iterations: int, length: int) -> list[range]:
    """The first split alone, as it is run in more detail; then a stretch to each multiple of `length`."""
    ends = sorted({0, 1, *range(length, iterations, length), iterations})
    return [range(before + 1, last + 1) for before, last in pairwise(ends)]


def run_stretch(data: Prepared, models: Sequence[Model], splits: range, generators: Iterable[Generator]) -> Stretch:
    """Each split takes its own generator. Give the same one for all, and they share one stream."""
    rows = []
    # The last bits of a matrix product can depend on the number of threads.
    with threadpool_limits(1):
        for number, generator in zip(splits, generators, strict=False):
            rows.append(run_split(data, models, number, generator).rows)
    return Stretch(splits, tabulate(rows), generator.words.copy())


def join_tables(stretches: Sequence[Stretch]) -> Tables:
    return {
        name: pd.concat([stretch.tables[name] for stretch in stretches], ignore_index=True)
        for name in stretches[0].tables
    }
