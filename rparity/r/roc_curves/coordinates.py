"""pROC's `coords`: chosen points of a curve, and what can be read off them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.r.arguments import Doubles

DEFAULT_COORDINATES = ("threshold", "specificity", "sensitivity")
# The coordinates that move one way along a curve.
INPUTS = (
    *DEFAULT_COORDINATES, "tn", "tp", "fn", "fp", "tnr", "tpr", "fnr", "fpr", "recall", "1-specificity",
    "1-sensitivity",
)  # fmt: skip
# pROC 1.19 added these. They are given by name, and "all" stays that of pROC 1.18.
LATER_COORDINATES = ["lr_pos", "lr_neg"]
SYNONYMS = {"npe": "1-npv", "ppe": "1-ppv", "topleft": "closest.topleft", "t": "threshold"}


def full_name(name: str, known: Sequence[str], argument: str) -> str:
    """The known name that `name` is, or is the start of, as R matches arguments."""
    name = SYNONYMS.get(name, name)
    matches = [name] if name in known else [full for full in known if full.startswith(str(name))]
    if len(matches) != 1:
        raise InputError(f"{argument} must be one of {', '.join(map(repr, known))}, not {name!r}.")
    return matches[0]


def specificity_weight(best_weights: Sequence[float]) -> float:
    """Perkins and Schisterman's (2006) weight, from the cost of a missed case and the prevalence."""
    if len(best_weights) != 2 or not (best_weights[0] > 0 and 0 < best_weights[1] < 1):
        raise InputError("best_weights must be a cost above 0 and a prevalence between 0 and 1.")
    cost, prevalence = best_weights
    return (1 - prevalence) / (cost * prevalence)


@np.errstate(invalid="ignore", divide="ignore")
def coordinate_table(
    thresholds: Doubles, sp: Doubles, se: Doubles, controls: int, cases: int, weight: float
) -> pd.DataFrame:
    """Every coordinate of these points, in pROC's order."""
    tn, tp = sp * controls, se * cases
    fn, fp = cases - tp, controls - tn
    accuracy, npv, ppv = (tp + tn) / (cases + controls), tn / (tn + fn), tp / (tp + fp)
    return pd.DataFrame({
        "threshold": thresholds, "specificity": sp, "sensitivity": se, "accuracy": accuracy,
        "tn": tn, "tp": tp, "fn": fn, "fp": fp, "npv": npv, "ppv": ppv, "fdr": 1 - ppv,
        "fpr": 1 - sp, "tpr": se, "tnr": sp, "fnr": fn / (tp + fn),
        "1-specificity": 1 - sp, "1-sensitivity": 1 - se, "1-accuracy": 1 - accuracy,
        "1-npv": 1 - npv, "1-ppv": 1 - ppv, "precision": ppv, "recall": se,
        "lr_pos": se / (1 - sp), "lr_neg": (1 - se) / sp,
        "youden": se + weight * sp, "closest.topleft": (1 - se) ** 2 + weight * (1 - sp) ** 2,
    })  # fmt: skip


def named_points(table: pd.DataFrame, name: str, best_method: str) -> pd.DataFrame:
    """The rows for "all", "best" (every one that ties) or "local maximas"."""
    name = full_name(name, ("all", "local maximas", "best"), "x")
    if name == "best":
        method = full_name(best_method.replace("topleft", "c")[:1], ("youden", "closest.topleft"), "best_method")
        merit = table[method] if method == "youden" else -table[method]
        return table[merit == merit.max()]
    return table if name == "all" else table[_corners(table)]


def _corners(table: pd.DataFrame) -> NDArray[np.bool_]:
    """The points that no neighbour beats on one axis while it ties on the other; pROC adds those at sensitivity 0."""
    sp, se = table["specificity"].to_numpy(), table["sensitivity"].to_numpy()
    return (np.diff(sp, prepend=-1) > 0) & ((np.diff(se, append=-1) < 0) | (se == 0))


def points_reaching(table: pd.DataFrame, coordinate: str, targets: Doubles) -> tuple[Any, ...]:
    """Thresholds, specificities and sensitivities where a coordinate has these values.

    Of several such points pROC takes the first as the coordinate rises: for specificity and sensitivity, the upper
    left. Between two points the curve is interpolated. Only a point hit by those two names has a threshold.
    """
    along = table[coordinate].to_numpy()
    if not ((targets >= along.min()) & (targets <= along.max())).all():
        raise InputError(f"Each {coordinate} must lie from {along.min():g} to {along.max():g}.")
    points = table[list(DEFAULT_COORDINATES)].to_numpy()
    if along[0] > along[-1]:
        along, points = along[::-1], points[::-1]
    after = along.searchsorted(targets)
    found, between = points[after], along[after] != targets
    after = after[between]
    shares = (targets[between] - along[after - 1]) / (along[after] - along[after - 1])
    found[between, 1:] = points[after - 1, 1:] + shares[:, None] * (points[after, 1:] - points[after - 1, 1:])
    found[between | (coordinate not in DEFAULT_COORDINATES), 0] = np.nan
    return tuple(found.T)
