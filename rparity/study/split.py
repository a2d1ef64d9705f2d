"""For rparity.workflows.robustness, until it draws with `Prepared.splitter`."""

from rparity.r.random.generator import Generator
from rparity.study.seed import independent_streams as independent_streams
from rparity.study.splitters import runif, sample
from rparity.study.splitters.base import HoldoutSpec
from rparity.study.splitters.base import Rows as Rows
from rparity.study.splitters.base import Split as Split


def draw_split(row_count: int, spec: HoldoutSpec, generator: Generator) -> Split:
    return (runif if spec.method == "runif" else sample)._draw(row_count, spec.holdout, generator)[0]
