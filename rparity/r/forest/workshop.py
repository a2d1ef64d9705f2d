"""Allocating the kernels' arrays for one forest."""

import numpy as np

from rparity.r.forest.data import ForestData
from rparity.r.forest.kernels.elections import STANDING, new_election
from rparity.r.forest.kernels.growth import new_growth
from rparity.r.forest.kernels.layout import Bag, Training
from rparity.r.forest.kernels.permutation import new_permutation
from rparity.r.forest.kernels.quicksort import STACK_SHAPE, quicksort
from rparity.r.forest.kernels.routing import new_router
from rparity.r.forest.kernels.sampling import new_sampler
from rparity.r.forest.kernels.trees import Workshop
from rparity.r.forest.options import ForestOptions
from rparity.r.forest.plan import Plan

# Up to this many rows a sum of squared counts is a whole number that a double holds exactly.
MAX_COUNTED_ROWS = 2**26


def new_workshop(
    data: ForestData, development: np.ndarray, holdout: np.ndarray, plan: Plan, options: ForestOptions
) -> Workshop:
    """A workshop that grows trees on the `development` rows, and has them vote on the `holdout` rows too."""
    training = _training(data, development, plan.class_weights)
    voters = np.concatenate([development, holdout])
    row_count, class_count, predictor_count = development.size, len(data.class_labels), len(data.predictors)
    weighed = not training.counted or bool((training.level_counts > 1).any())
    return Workshop(
        training=training,
        limits=plan.limits,
        sampler=new_sampler(plan.strata, plan.sample_sizes, bool(options.replace), class_count),
        bag=Bag(np.empty(row_count, np.uint32), np.empty(row_count, np.int64), np.empty(row_count), weighed),
        growth=new_growth(training, plan.limits),
        router=new_router(data.values.take(voters, axis=1), training.level_counts, plan.limits.node_limit),
        voters=np.empty(voters.size, np.uint32),
        election=new_election(np.zeros((voters.size, class_count), np.int32), plan.cutoffs),
        standings=np.zeros(row_count, STANDING),
        gini_decrease=np.zeros(predictor_count),
        permutation=new_permutation(bool(options.importance), predictor_count, row_count, class_count),
    )


def _training(data: ForestData, rows: np.ndarray, class_weights: np.ndarray) -> Training:
    ranks = data.ranks.take(rows, axis=1)
    counted = class_weights.tolist() == [1, 1] and rows.size <= MAX_COUNTED_ROWS
    sorted_rows, sorted_positions = _sort_as_r_does(ranks[:0] if counted else ranks)
    return Training(
        classes=data.classes[rows],
        class_weights=class_weights,
        level_counts=data.level_counts,
        ranks=ranks,
        distinct_counts=data.distinct_counts,
        distinct_values=data.distinct_values,
        counted=counted,
        sorted_rows=sorted_rows,
        sorted_positions=sorted_positions,
    )


def _sort_as_r_does(ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sorted_rows, positions = np.empty_like(ranks), np.empty_like(ranks)
    for keys, order, inverse in zip(ranks, sorted_rows, positions, strict=True):
        quicksort(keys.astype(np.float64), order, np.empty(STACK_SHAPE, np.int64))
        inverse[order] = np.arange(order.size)
    return sorted_rows, positions
