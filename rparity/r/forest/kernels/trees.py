"""The main loop of a classification forest: sample, grow, vote and measure importance, tree after tree."""

from typing import NamedTuple

import numpy as np

from rparity.r.compiling import entry_point, merged
from rparity.r.forest.kernels.draws import Stream
from rparity.r.forest.kernels.growth import Growth, grow_tree
from rparity.r.forest.kernels.layout import Batch
from rparity.r.forest.kernels.permutation import Permutation, add_accuracy_losses
from rparity.r.forest.kernels.routing import Router, route
from rparity.r.forest.kernels.row_masks import MaskRouter, add_votes_by_masks
from rparity.r.forest.kernels.sampling import Sampler, copy_rows, count_draws, draw_sample, list_rows
from rparity.r.forest.kernels.split_search import Weighing
from rparity.r.forest.kernels.tallied_scan import tally_sample
from rparity.r.forest.kernels.views import borrowed
from rparity.r.forest.kernels.votes import OutOfBag, Votes, add_votes, choose_out_of_bag
from rparity.r.forest.kernels.weighed_scan import weigh_sample

# R gives up after so many. fixtures/forest/calls.R pins that it does; the count shows in no result.
SAMPLE_ATTEMPTS = 31
ONE_CLASS_DRAWN = -1


class Workspace(NamedTuple):
    """Everything that lasts from one tree to the next. Rows beyond the development rows are always out of bag."""

    classes: np.ndarray
    sampler: Sampler
    growth: Growth
    voters: np.ndarray  # room for the rows that a tree votes on
    votes: Votes
    out_of_bag: OutOfBag


class GeneralParts(NamedTuple):
    """What a small forest of two classes on numbers does without, unless it has weights or measures importance."""

    weighing: Weighing
    router: Router
    permutation: Permutation


@entry_point
def grow_batch(
    workspace: Workspace, masks: MaskRouter | None, general: GeneralParts | None, out: Batch, draws: Stream
) -> int:
    """Try once for each tree of the batch; a bare root is dropped. Return the trees grown, or ONE_CLASS_DRAWN.

    One of `masks` and `general` is None, and numba compiles nothing of what would use it.
    """
    space, batch, stream = borrowed((workspace, out, draws))
    counts, grown, kept = space.sampler.counts, 0, 0
    for _ in range(batch.sizes.size):
        if not _draw_two_classes(space.sampler, space.classes, stream):
            return ONE_CLASS_DRAWN
        tree = _grow(space, masks, general, batch.nodes[kept:], stream)
        if tree.size == 1:
            continue
        _vote(tree, space, masks, general, stream)
        batch.sizes[grown] = tree.size
        copy_rows(space.out_of_bag.errors, batch.errors[grown])
        copy_rows(counts[: batch.in_bag.shape[1]], batch.in_bag[grown])
        kept += tree.size if batch.keep_nodes else 0
        grown += 1
    return grown


@merged
def _draw_two_classes(sampler: Sampler, classes: np.ndarray, stream: Stream) -> bool:
    """Draw a sample and count it. False if a plain sample keeps missing a second class."""
    for _ in range(SAMPLE_ATTEMPTS):
        draw_sample(sampler, stream)
        for index in range(sampler.drawn.size):
            if sampler.sizes.size > 1 or classes[sampler.drawn[index]] != classes[sampler.drawn[0]]:
                count_draws(sampler)
                return True
    return False


@merged
def _grow(
    space: Workspace, masks: MaskRouter | None, general: GeneralParts | None, nodes: np.ndarray, stream: Stream
) -> np.ndarray:
    """Grow a tree on the sample, and return its part of `nodes`."""
    growth, counts = space.growth, space.sampler.counts
    tally_sample(counts, space.classes, growth.search.tallies, growth.totals[0])
    if masks is not None:
        row_count = list_rows(growth.search.tallies.of_rows, True, growth.rows).size
        size = grow_tree(growth, None, row_count, nodes, stream)
    if general is not None:
        weighing = borrowed(general.weighing)
        weigh_sample(counts, weighing.weights, growth.totals[0])
        size = grow_tree(growth, weighing, list_rows(counts, True, growth.rows).size, nodes, stream)
    return nodes[:size]


@merged
def _vote(
    tree: np.ndarray, space: Workspace, masks: MaskRouter | None, general: GeneralParts | None, stream: Stream
) -> None:
    """Let the tree vote on the rows that it has not seen, and measure importance on the development rows among them."""
    row_count = space.classes.size
    out_of_bag = list_rows(space.sampler.counts, False, space.voters)
    voters = space.voters[: out_of_bag.size + space.voters.size - row_count]
    for index in range(out_of_bag.size, voters.size):
        voters[index] = row_count + index - out_of_bag.size
    if masks is not None:
        add_votes_by_masks(tree, voters, borrowed(masks), space.votes.counts)
    if general is not None:
        router = borrowed(general.router)
        route(tree, voters, router)
        add_votes(voters, router.targets, space.votes)
    choose_out_of_bag(space.votes, out_of_bag, space.classes, space.out_of_bag, stream)
    if general is not None and general.permutation.repeats:
        add_accuracy_losses(tree, out_of_bag, space.classes, router, borrowed(general.permutation), stream)
