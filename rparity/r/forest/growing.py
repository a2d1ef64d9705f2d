"""Growing a forest on some rows of encoded data. A study calls `grow_forest` once for each split."""

from dataclasses import dataclass

import numpy as np

from rparity.errors import InputError
from rparity.r.forest.data import ForestData
from rparity.r.forest.kernels.draws import reading
from rparity.r.forest.kernels.layout import BATCH_ROWS, NODE, Trees
from rparity.r.forest.kernels.sampling import SAMPLE_ATTEMPTS
from rparity.r.forest.kernels.trees import ONE_CLASS_DRAWN, Batch, Workshop, grow_batch
from rparity.r.forest.options import ForestOptions
from rparity.r.forest.plan import Plan, make_plan
from rparity.r.forest.workshop import new_workshop
from rparity.r.random.generator import Generator

# Where a split is possible at all, this many times the expected wait for one has a chance of e^-50.
PATIENCE = 50


@dataclass(frozen=True)
class GrownForest:
    """A forest's results as plain arrays. Classes are in level order, and rows in the order given."""

    holdout_probabilities: np.ndarray  # by holdout row and class: predict(type = "prob")
    out_of_bag_votes: np.ndarray  # counts, by development row and class
    out_of_bag_classes: np.ndarray  # -1 for a row that was never out of bag
    error_rates: np.ndarray  # by tree: over all classes, then in each
    mean_decrease_gini: np.ndarray  # by predictor
    # With the option `importance`, by predictor: in each class, then over all classes.
    mean_decrease_accuracy: np.ndarray | None
    mean_decrease_accuracy_sd: np.ndarray | None
    trees: Trees | None  # if kept
    in_bag: np.ndarray | None  # if kept: how often each row was drawn for each tree
    mtry: int
    cutoffs: np.ndarray


def grow_forest(
    data: ForestData,
    development: np.ndarray,
    holdout: np.ndarray,
    options: ForestOptions,
    generator: Generator,
    *,
    keep_trees: bool = False,
    keep_in_bag: bool = False,
) -> GrownForest:
    """`randomForest` on the `development` rows, then `predict` on the `holdout` rows. Both are 0-based positions."""
    plan = make_plan(data, development, options)
    shop = new_workshop(data, development, holdout, plan, options)
    _refuse_constant_predictors(shop.training.ranks)
    errors, in_bag, sizes, nodes = [], [], [], []
    ntree, grown, fruitless = int(options.ntree), 0, 0
    with reading(generator.words, options.r_version) as stream:
        while grown < ntree:
            batch = _new_batch(shop, ntree - grown, keep_trees, keep_in_bag)
            count = grow_batch(shop, batch, stream)
            fruitless = 0 if count else fruitless + batch.sizes.size
            _refuse_endless_draws(count, fruitless, plan, len(data.predictors))
            grown += count
            errors.append(batch.errors[:count])
            in_bag.append(batch.in_bag[:count])
            sizes.append(batch.sizes[:count])
            nodes.append(batch.nodes[: sizes[-1].sum() if keep_trees else 0].copy())
    mean, sd = _accuracy_importance(shop, ntree) if options.importance else (None, None)
    return GrownForest(
        holdout_probabilities=shop.election.votes[development.size :] / ntree,
        out_of_bag_votes=shop.election.votes[: development.size],
        out_of_bag_classes=np.where(shop.standings["times"] > 0, shop.standings["winner"], -1),
        error_rates=_error_rates(np.concatenate(errors)),
        mean_decrease_gini=shop.gini_decrease / ntree,
        mean_decrease_accuracy=mean,
        mean_decrease_accuracy_sd=sd,
        trees=Trees(np.concatenate(nodes), np.cumsum(np.concatenate([[0], *sizes]))) if keep_trees else None,
        in_bag=np.concatenate(in_bag).T if keep_in_bag else None,
        mtry=plan.limits.mtry,
        cutoffs=plan.cutoffs,
    )


def _new_batch(shop: Workshop, wanted: int, keep_trees: bool, keep_in_bag: bool) -> Batch:
    row_count = shop.training.classes.size
    size = min(wanted, BATCH_ROWS // row_count + 1)
    return Batch(
        sizes=np.empty(size, np.int64),
        errors=np.zeros((size, 2, shop.training.class_weights.size), np.int64),
        nodes=np.empty((size if keep_trees else 1) * shop.limits.node_limit, NODE),
        keep_nodes=bool(keep_trees),
        in_bag=np.empty((size, row_count if keep_in_bag else 0), np.int32),
    )


def _refuse_constant_predictors(ranks: np.ndarray) -> None:
    if (ranks == ranks[:, :1]).all():
        raise InputError(
            "No predictor varies among the rows that the forest is grown on, so no tree can be split. "
            "(R would try for ever.)"
        )


def _refuse_endless_draws(count: int, fruitless: int, plan: Plan, predictor_count: int) -> None:
    if count == ONE_CLASS_DRAWN:
        raise InputError(
            f"{SAMPLE_ATTEMPTS} samples in a row held only one class. "
            "Raise sampsize, or give it one value for each class."
        )
    # At worst, one predictor varies, and in one row only.
    expected_wait = predictor_count / plan.limits.mtry * (1 + plan.strata.size / plan.sample_sizes.min())
    if fruitless > PATIENCE * expected_wait:
        raise InputError(
            f"{fruitless:,} samples in a row could not be split: a class in classwt has next to no weight. "
            "(R would go on trying.)"
        )


def _error_rates(errors: np.ndarray) -> np.ndarray:
    """From the rows judged and the rows wrong in each class. A class with no row judged yet gives NaN."""
    with_all = np.concatenate([errors.sum(axis=2, keepdims=True), errors], axis=2)
    with np.errstate(invalid="ignore"):
        return with_all[:, 1] / with_all[:, 0]


def _accuracy_importance(shop: Workshop, ntree: int) -> tuple[np.ndarray, np.ndarray]:
    mean = shop.permutation.losses / ntree
    with np.errstate(invalid="ignore"):
        return mean, np.sqrt((shop.permutation.squared_losses / ntree - mean * mean) / ntree)
