"""The forest's main loop: sample, grow, vote and measure importance, tree after tree."""

from typing import NamedTuple

import numpy as np

from rparity.r.forest.kernels.compiling import entry_point, kernel, unsigned
from rparity.r.forest.kernels.draws import Stream
from rparity.r.forest.kernels.elections import Election, elect_out_of_bag, update_standings
from rparity.r.forest.kernels.growth import Growth, grow_tree
from rparity.r.forest.kernels.layout import Bag, Limits, Training
from rparity.r.forest.kernels.permutation import Permutation, add_losses
from rparity.r.forest.kernels.routing import Router, add_votes, route
from rparity.r.forest.kernels.sampling import Sampler, draw_sample, fill_bag

ONE_CLASS_DRAWN = -1


class Workshop(NamedTuple):
    """Everything that lasts from one tree to the next. Rows beyond the training rows are always out of bag."""

    training: Training
    limits: Limits
    sampler: Sampler
    bag: Bag
    growth: Growth
    router: Router
    voters: np.ndarray  # room for the rows that a tree votes on
    election: Election
    standings: np.ndarray
    gini_decrease: np.ndarray
    permutation: Permutation


class Batch(NamedTuple):
    """What each tree of one call leaves behind. When not kept, `in_bag` has no columns."""

    sizes: np.ndarray
    errors: np.ndarray  # see `elect_out_of_bag`
    nodes: np.ndarray  # tree after tree, or each in the place of the last
    keep_nodes: bool
    in_bag: np.ndarray


@entry_point
def grow_batch(shop: Workshop, batch: Batch, stream: Stream) -> int:
    """Try once for each tree of the batch; a bare root is dropped. Return the trees grown, or ONE_CLASS_DRAWN."""
    training, bag, grown, kept = shop.training, shop.bag, 0, 0
    for _ in range(batch.sizes.size):
        if not draw_sample(shop.sampler, training.classes, bag.counts, stream):
            return ONE_CLASS_DRAWN
        fill_bag(bag, training, shop.sampler.class_draws, shop.growth.totals[0])
        nodes = batch.nodes[kept:]
        size = grow_tree(training, shop.limits, bag, shop.growth, stream, nodes, shop.gini_decrease)
        if size == 1:
            continue
        tree, voters = nodes[:size], shop.voters[: _list_voters(bag.counts, shop.voters)]
        out_of_bag = voters[: voters.size - (shop.voters.size - bag.counts.size)]
        route(tree, voters, shop.router)
        add_votes(voters, shop.router.classes, shop.election.votes)
        update_standings(shop.election, out_of_bag, shop.standings)
        elect_out_of_bag(shop.election, shop.standings, training.classes, stream, batch.errors[grown])
        if shop.permutation.wanted:
            add_losses(tree, out_of_bag, training.classes, shop.router, shop.permutation, stream)
        batch.sizes[grown] = size
        in_bag = batch.in_bag[grown]
        for row in range(in_bag.size):
            in_bag[row] = bag.counts[row]
        kept += size if batch.keep_nodes else 0
        grown += 1
    return grown


@kernel
def _list_voters(counts: np.ndarray, voters: np.ndarray) -> int:
    listed = 0
    for row in range(counts.size):
        voters[unsigned(listed)] = row
        listed += counts[row] == 0
    extra = voters[listed:]
    for index in range(voters.size - counts.size):
        extra[index] = counts.size + index
    return listed + voters.size - counts.size
