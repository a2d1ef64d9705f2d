"""Allocating the kernels' arrays for one classification forest."""

from dataclasses import replace

import numpy as np

from rparity.r.forest.data import ForestData
from rparity.r.forest.kernels.factor_scan import new_level_table
from rparity.r.forest.kernels.growth import new_growth
from rparity.r.forest.kernels.permutation import new_permutation
from rparity.r.forest.kernels.routing import new_router
from rparity.r.forest.kernels.row_masks import MaskRouter, new_mask_router
from rparity.r.forest.kernels.sampling import new_sampler
from rparity.r.forest.kernels.split_search import Search, Weighing
from rparity.r.forest.kernels.tallied_scan import new_tallies
from rparity.r.forest.kernels.trees import GeneralParts, Workspace
from rparity.r.forest.kernels.votes import new_out_of_bag, new_votes
from rparity.r.forest.kernels.weighed_scan import new_sorted_rows, new_weights
from rparity.r.forest.options import ForestOptions
from rparity.r.forest.plan import Plan

# Up to this many rows a sum of squared counts is a whole number that a double holds exactly.
MAX_TALLIED_ROWS = 2**26


def new_arguments(
    data: ForestData, development: np.ndarray, holdout: np.ndarray, plan: Plan, options: ForestOptions
) -> tuple[Workspace, MaskRouter | None, GeneralParts | None]:
    """Room to grow trees on the `development` rows, and to have them vote on the `holdout` rows too.

    A small, plain forest goes the quick way, and any other the general one. Each way is a kernel of its own.
    """
    voters, carriers, limits = np.concatenate([development, holdout]), np.arange(development.size), plan.limits
    tallied = plan.class_weights.tolist() == [1, 1] and development.size <= MAX_TALLIED_ROWS
    if not tallied or options.importance or data.row_masks is None:
        space = _new_workspace(data, development, voters, carriers, plan, options)
        return space, None, _general_parts(data, space, voters, plan, tallied, options.importance)
    if limits.nodesize == 1:
        # Equal rows can be tallied as one. A node of both classes has two rows or more, whatever it is left to list.
        carriers, plan = _one_row_of_each(data.patterns[development]), replace(plan, limits=limits._replace(nodesize=0))
    space = _new_workspace(data, development, voters, carriers, plan, options)
    return space, new_mask_router(data.row_masks, voters, limits.node_limit), None


def _one_row_of_each(patterns: np.ndarray) -> np.ndarray:
    rows = np.empty(patterns.max() + 1, np.intp)
    rows[patterns] = np.arange(patterns.size)
    return rows[patterns]


def _new_workspace(
    data: ForestData, rows: np.ndarray, voters: np.ndarray, carriers: np.ndarray, plan: Plan, options: ForestOptions
) -> Workspace:
    class_count, tallies = len(data.class_labels), new_tallies(carriers, int(data.distinct_counts.max()))
    search = Search(data.columns(rows), plan.limits.mtry, np.empty(len(data.predictors), np.uint32), tallies)
    return Workspace(
        classes=data.classes[rows],
        sampler=new_sampler(plan.strata, plan.sample_sizes, bool(options.replace)),
        growth=new_growth(search, plan.limits, class_count),
        voters=np.empty(voters.size, np.uint32),
        votes=new_votes(np.zeros((voters.size, class_count)), plan.cutoffs),
        out_of_bag=new_out_of_bag(rows.size, class_count),
    )


def _general_parts(
    data: ForestData, space: Workspace, voters: np.ndarray, plan: Plan, tallied: bool, importance: bool
) -> GeneralParts:
    ranks, class_count, node_limit = space.growth.search.columns.ranks, plan.class_weights.size, plan.limits.node_limit
    order = new_sorted_rows(ranks[:0] if tallied else ranks, class_count)
    return GeneralParts(
        Weighing(tallied, new_weights(space.classes, plan.class_weights), order, new_level_table(class_count)),
        new_router(data.values.take(voters, axis=1), data.level_counts, node_limit),
        new_permutation(int(importance), len(ranks), space.classes.size, class_count + 1),
    )
