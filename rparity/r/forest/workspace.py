"""Allocating the kernels' arrays for one classification forest."""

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


def new_workspace(
    data: ForestData, development: np.ndarray, voters: np.ndarray, plan: Plan, options: ForestOptions
) -> Workspace:
    """A workspace that grows trees on the `development` rows, and has them vote on `voters`, which begin with those."""
    class_count = len(data.class_labels)
    tallies = new_tallies(development.size, int(data.distinct_counts.max()))
    search = Search(data.columns(development), plan.limits.mtry, np.empty(len(data.predictors), np.uint32), tallies)
    return Workspace(
        classes=data.classes[development],
        sampler=new_sampler(plan.strata, plan.sample_sizes, bool(options.replace)),
        growth=new_growth(search, plan.limits, class_count),
        voters=np.empty(voters.size, np.uint32),
        votes=new_votes(np.zeros((voters.size, class_count)), plan.cutoffs),
        out_of_bag=new_out_of_bag(development.size, class_count),
    )


def new_parts(
    data: ForestData, space: Workspace, voters: np.ndarray, plan: Plan, importance: bool
) -> tuple[MaskRouter, None] | tuple[None, GeneralParts]:
    """The quick way for a small, plain forest, or else the general one. Each makes a kernel of its own."""
    ranks, class_count, node_limit = space.growth.search.columns.ranks, plan.class_weights.size, plan.limits.node_limit
    tallied = plan.class_weights.tolist() == [1, 1] and space.classes.size <= MAX_TALLIED_ROWS
    if tallied and not importance and data.row_masks is not None:
        return new_mask_router(data.row_masks, voters, node_limit), None
    order = new_sorted_rows(ranks[:0] if tallied else ranks, class_count)
    return None, GeneralParts(
        Weighing(tallied, new_weights(space.classes, plan.class_weights), order, new_level_table(class_count)),
        new_router(data.values.take(voters, axis=1), data.level_counts, node_limit),
        new_permutation(int(importance), *ranks.shape, class_count + 1),
    )
