"""The trees' votes on new rows, and the classes that they elect."""

from weakref import WeakKeyDictionary

import numpy as np

from rparity.r.forest.kernels.draws import reading
from rparity.r.forest.kernels.elections import elect_all, new_election
from rparity.r.forest.kernels.layout import BATCH_ROWS, Trees
from rparity.r.forest.kernels.routing import apply_trees, new_router
from rparity.r.forest.options import ForestOptions
from rparity.r.forest.predictors import Predictor
from rparity.r.random.generator import Generator

# R's `predict` draws without saving the generator's state. So the next `predict` reads on from where it stopped, and
# anything else starts from the saved state. By generator: its words at the last `predict`, and where that stopped.
_unsaved_states: WeakKeyDictionary[Generator, tuple[np.ndarray, np.ndarray]] = WeakKeyDictionary()


def count_votes(trees: Trees, predictors: tuple[Predictor, ...], values: np.ndarray, class_count: int) -> np.ndarray:
    """The votes for each class of each row of `values`, which has one line for each predictor."""
    level_counts = np.array([predictor.level_count for predictor in predictors], np.int64)
    router = new_router(values, level_counts, np.diff(trees.bounds).max())
    rows = np.arange(values.shape[1], dtype=np.uint32)
    votes = np.zeros((rows.size, class_count), np.int32)
    batch = BATCH_ROWS // (rows.size + 1) + 1
    for first in range(0, trees.bounds.size - 1, batch):
        apply_trees(Trees(trees.nodes, trees.bounds[first : first + batch + 1]), rows, router, votes)
    return votes


def elect_classes(votes: np.ndarray, cutoffs: np.ndarray, options: ForestOptions, generator: Generator) -> np.ndarray:
    """Each row's class, with ties settled as R's `predict` settles them. The generator does not move."""
    saved, unsaved = _unsaved_states.get(generator, (generator.words, generator.words))
    words = (unsaved if np.array_equal(saved, generator.words) else generator.words).copy()
    classes = np.empty(len(votes), np.int64)
    with reading(words, options.r_version) as stream:
        elect_all(new_election(votes, cutoffs), int(options.ntree), stream, classes)
    _unsaved_states[generator] = (generator.words.copy(), words)
    return classes
