"""A grown tree as the tables of R's object: `frame`, `splits`, `csplit` and `cptable`."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rparity.r import statistics
from rparity.r.arguments import Doubles
from rparity.r.formula.vectors import Vector
from rparity.r.tree.classes import Classes, running_sum
from rparity.r.tree.kernels.layout import DATA_ORDER, NO_NODE, NO_SIDE, Tree
from rparity.r.tree.parts import CSPLIT_NO_SIDE, LEAF


def frame_table(tree: Tree, names: list[str], is_class: bool) -> pd.DataFrame:
    nodes, numbers = tree.nodes, np.ones(tree.nodes.size, np.int64)
    is_inner = nodes["left"] != NO_NODE
    for at in np.flatnonzero(is_inner):
        numbers[nodes["left"][at]], numbers[nodes["right"][at]] = 2 * numbers[at], 2 * numbers[at] + 1
    predictors = np.full(nodes.size, -1)
    predictors[is_inner] = tree.splits.records["predictor"][nodes["first_split"][is_inner]]
    columns = {
        "var": np.array([*names, LEAF], object)[predictors],
        "n": nodes["stop"] - nodes["start"],
        "wt": nodes["weight"],
        "dev": nodes["risk"],
        "yval": nodes["value"] + is_class,
        "complexity": scaled(nodes["complexity"], tree),
        "ncompete": nodes["competitors"],
        "nsurrogate": nodes["surrogates"],
    }
    return pd.DataFrame(columns, numbers)


def class_details(tree: Tree, classes: Classes, weights: Doubles) -> Doubles:
    """R's `yval2`: by node its class, its classes' weights and probabilities, and its own probability."""
    nodes, probabilities = tree.nodes, classes.probabilities(tree.class_weights)
    share = nodes["prior_weight"] / statistics.sum(weights)
    return np.column_stack([nodes["value"] + 1, tree.class_weights, probabilities, share])


def final_nodes(tree: Tree) -> np.ndarray:
    """R's `where`: for each row the position, from 1, of the deepest node that holds it."""
    where = np.empty(tree.orders.shape[1], np.int64)
    for position, (start, stop) in enumerate(tree.nodes[["start", "stop"]].tolist(), 1):
        where[tree.orders[DATA_ORDER, start:stop]] = position
    return where


def split_tables(tree: Tree, predictors: Mapping[str, Vector]) -> tuple[pd.DataFrame, np.ndarray]:
    """`splits` and `csplit`. In the latter, the rows of unordered factors come before those of ordered ones."""
    inner = tree.nodes[tree.nodes["left"] != NO_NODE]
    count = int((1 + inner["competitors"] + inner["surrogates"]).sum())
    records, sides = tree.splits.records[:count], tree.splits.sides[:count]
    all_counts = np.array([len(vector.levels) for vector in predictors.values()])
    level_counts = all_counts[records["predictor"]]
    is_ordered = np.array([vector.kind == "ordered" for vector in predictors.values()])[records["predictor"]]
    unordered, ordered = np.flatnonzero((level_counts > 0) & ~is_ordered), np.flatnonzero(is_ordered)

    width = all_counts.max() if ordered.size else sides.shape[1]
    levels, by_level = np.arange(1, width + 1), np.concatenate([unordered, ordered])
    level_sides = np.full((by_level.size, width), NO_SIDE)
    level_sides[: unordered.size, : sides.shape[1]] = sides[unordered]
    is_lower = levels <= records["point"][ordered, None]
    level_sides[unordered.size :] = np.where(is_lower, 1, -1) * records["lower_side"][ordered, None]
    level_sides[levels > level_counts[by_level, None]] = NO_SIDE

    index = records["point"].copy()
    index[by_level] = np.arange(1, by_level.size + 1)
    columns = {
        "count": records["count"],
        "ncat": np.where(level_counts > 0, level_counts, records["lower_side"]),
        "improve": records["improve"],
        "index": index,
        "adj": records["adj"],
    }
    return pd.DataFrame(columns, np.array([*predictors], object)[records["predictor"]]), level_sides + CSPLIT_NO_SIDE


def distinct_complexities(tree: Tree, alpha: float) -> Doubles:
    """Those at which the pruned tree changes, falling."""
    complexities = tree.nodes["complexity"]
    return complexities if complexities.size == 1 else np.unique(np.maximum(complexities, alpha))[::-1]


def cp_table(tree: Tree, complexities: Doubles, held_out: tuple[Doubles, Doubles] | None) -> pd.DataFrame:
    nodes = tree.nodes
    own = np.where(nodes["left"] == NO_NODE, -np.inf, nodes["complexity"])
    parents, risks = np.append(np.inf, own[nodes["parent"][1:]]), nodes["risk"].copy()
    leaf_risks = [running_sum(risks[(parents > limit) & ~(own > limit)]) for limit in np.nan_to_num(complexities)]
    columns = {
        "CP": scaled(complexities, tree),
        "nsplit": [np.count_nonzero(own > limit) for limit in complexities],
        "rel error": scaled(np.array(leaf_risks), tree),
    }
    if held_out is not None:
        columns |= {"xerror": scaled(held_out[0], tree), "xstd": scaled(held_out[1], tree)}
    return pd.DataFrame(columns, pd.RangeIndex(1, complexities.size + 1))


@np.errstate(all="ignore")
def scaled(risks: Doubles, tree: Tree) -> Doubles:
    """As shares of the root's risk. R multiplies by the inverse, which rounds otherwise than a division."""
    return risks * (1 / tree.nodes["risk"][0])
