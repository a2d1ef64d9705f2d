"""Running every split of a study: the first in detail, then the saved stretches, then the rest."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

import pandas as pd
from threadpoolctl import threadpool_limits

from rparity.r.random.engines import Words
from rparity.study.model import Model
from rparity.study.prepare import Prepared
from rparity.study.run import SplitRun, Tables, gini_columns, run_split, tabulate
from rparity.study.split import first_generator
from rparity.workflows.studies.progress import SavedProgress
from rparity.workflows.studies.schedule import Schedule
from rparity.workflows.studies.stretch import Stretch, join_tables
from rparity.workflows.studies.workers import Workers


@dataclass(frozen=True)
class FinishedStudy:
    data: Prepared
    models: dict[str, Model]  # those that the study file names
    first: SplitRun
    tables: Tables
    states: dict[int, Words]  # of the generator, after each stretch's last split

    @property
    def ginis(self) -> pd.DataFrame:
        return gini_columns(self.tables, self.models)


def execute(
    data: Prepared,
    models: list[Model],
    plan: list[range],
    pool: AbstractContextManager[Workers],
    reference_states: dict[int, Words],
    saved: SavedProgress,
    on_progress: Callable[[int], None],
) -> FinishedStudy:
    """`on_progress` is told the number of splits done, first when the saved ones have been read."""
    with pool as workers:
        generator = first_generator(data.spec)
        with threadpool_limits(1):
            first = run_split(data, models, 1, generator, score_development=True)
        done = [Stretch(plan[0], tabulate([first.rows]), generator.words), *saved.load(plan[1:])]
        on_progress(done[-1].splits[-1])
        for stretch in Schedule(data, models, workers, reference_states).run(plan[len(done) :], done[-1].state):
            saved.save(stretch)
            done.append(stretch)
            on_progress(stretch.splits[-1])
    reported = {model.name: model for model in models if model.name == model.spec.name}
    states = {stretch.splits[-1]: stretch.state for stretch in done}
    return FinishedStudy(data, reported, first, join_tables(done), states)
