"""caret's `trainControl`."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rparity.errors import InputError, NotPortedError, RWarning, suggestion
from rparity.r.arguments import one_of, whole_number
from rparity.r.caret.resampling import SCHEMES
from rparity.r.caret.scores import SummaryFunction, default_summary, two_class_summary

MOST_RESAMPLES = 100_000
OTHER_SCHEMES = ("boot632", "optimism_boot", "boot_all", "oob", "timeslice", "adaptive_cv", "adaptive_boot")
SUMMARIES = {"defaultSummary": default_summary, "twoClassSummary": two_class_summary}
# Each is taken at R's default, and refused otherwise.
ONLY_BY_DEFAULT = {"search": "grid", "selection_function": "best", "sampling": None, "index_final": None}
NOT_PORTED = ("pre_proc_options", "prediction_bounds", "adaptive", "initial_window", "horizon", "fixed_window", "skip")
WITHOUT_EFFECT = ("verbose_iter", "return_data", "trim", "timing_samps")


@dataclass(frozen=True, eq=False)
class TrainControl:
    """How `train` resamples and scores. `r.train_control` makes one, and describes its fields."""

    method: str
    number: int
    repeats: float  # NaN, as in R, where it has no meaning
    p: float
    index: Any
    index_out: Any
    seeds: Sequence[Any] | None
    class_probs: bool
    summary_function: SummaryFunction
    save_predictions: bool | str
    return_resamp: str
    allow_parallel: bool


def train_control(
    method: str = "boot",
    number: int | None = None,
    repeats: int | None = None,
    p: float = 0.75,
    *,
    index: Any = None,
    index_out: Any = None,
    seeds: Sequence[Any] | None = None,
    class_probs: bool = False,
    summary_function: str | Callable[..., Any] = default_summary,
    save_predictions: bool | str = False,
    return_resamp: str = "final",
    allow_parallel: bool = True,
    **others: Any,
) -> TrainControl:
    """`caret::trainControl(...)`, for the `tr_control` of `train`.

    Args:
        method: "boot", "cv", "repeatedcv", "LGOCV", "LOOCV", or "none" to fit one model only.
        number: The number of folds (by default 10), or of resamples (25).
        repeats: For "repeatedcv", how often the folds are drawn.
        p: For "LGOCV", the share of rows to train on.
        index: The training rows of each resample, from 1: a dict by name, or a list. R makes an `index` that is
            written inside the call of `train` only after that has drawn a number; for this, give a function, as in
            `index=lambda: r.create_folds(y, return_train=True)`.
        index_out: The held-out rows of each resample; by default all others.
        seeds: For each resample a list with a seed for each row of the grid, then one seed for the final model.
        class_probs: Whether to predict the held-out rows' probabilities too.
        summary_function: `r.default_summary`, `r.two_class_summary`, R's name for either, or a function like them.
        save_predictions: Keep the held-out predictions in `pred`: True or "all", "final" for the best row's only.
        return_resamp: Keep in `resample` the scores of the best row ("final"), of "all", or of "none".
        allow_parallel: With False, the resamples are fitted one after the other. The results are the same.
    """
    _refuse_other_options(others)
    if method in OTHER_SCHEMES:
        raise NotPortedError(f"The resampling method {method!r} is not ported; {', '.join(SCHEMES)} and none are.")
    one_of(method, (*SCHEMES, "none"), "method")
    if repeats is not None and method != "repeatedcv":
        warnings.warn("`repeats` has no meaning for this resampling method.", RWarning, stacklevel=2)
    if repeats is None and method == "repeatedcv":
        repeats = 1
    one_of(save_predictions, (False, True, "none", "all", "final"), "save_predictions")
    one_of(return_resamp, ("final", "all", "none"), "return_resamp")
    one_of(class_probs, (False, True), "class_probs")
    if not callable(summary_function):
        if summary_function not in SUMMARIES:
            raise NotPortedError(f"The summary {summary_function!r} is not ported; {' and '.join(SUMMARIES)} are.")
        summary_function = SUMMARIES[summary_function]
    return TrainControl(
        method=method,
        number=whole_number((10 if "cv" in method else 25) if number is None else number, "number", 1, MOST_RESAMPLES),
        repeats=math.nan if repeats is None else whole_number(repeats, "repeats", 1, MOST_RESAMPLES),
        p=p,
        index=index,
        index_out=index_out,
        seeds=seeds,
        class_probs=bool(class_probs),
        summary_function=summary_function,
        save_predictions=save_predictions,
        return_resamp=return_resamp,
        allow_parallel=bool(allow_parallel),
    )


def _refuse_other_options(others: dict[str, Any]) -> None:
    known = [*(train_control.__kwdefaults__ or ()), *ONLY_BY_DEFAULT, *NOT_PORTED, *WITHOUT_EFFECT]
    for name, value in others.items():
        if name not in known:
            raise InputError(f"train_control has no option {name!r}.{suggestion(name, known)}")
        is_default = name in ONLY_BY_DEFAULT and isinstance(value, str | None) and value == ONLY_BY_DEFAULT[name]
        if name not in WITHOUT_EFFECT and not is_default:
            raise NotPortedError(f"train_control with {name}={value!r} is not ported.")
