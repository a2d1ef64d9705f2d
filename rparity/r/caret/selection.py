"""From the held-out predictions to the table of results, and its best row."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from rparity.errors import InputError, RWarning
from rparity.r import statistics
from rparity.r.caret.control import TrainControl
from rparity.r.caret.holdouts import Holdout
from rparity.r.caret.methods.method import Levels, Method
from rparity.r.long_arithmetic import long_mean

RESAMPLE = "Resample"
MINIMISED = ("RMSE", "MAE", "logLoss")

Scorer = Callable[[pd.DataFrame], pd.Series]


class ResultTables(NamedTuple):
    """See `TrainFit`."""

    results: pd.DataFrame
    best_tune: pd.DataFrame
    resample: pd.DataFrame | None
    pred: pd.DataFrame | None


def checked_metric(metric: str | None, levels: Levels, class_probs: bool) -> str:
    """Refuse a metric that cannot suit the outcome. By default it is Accuracy or RMSE."""
    if metric in (("RMSE", "Rsquared") if levels else ("Accuracy", "Kappa", "ROC")):
        kind = "a factor" if levels else "numeric. To classify, make it a factor"
        raise InputError(f"The metric {metric} does not suit this outcome, which is {kind}.")
    if metric == "ROC" and not class_probs:
        raise InputError(
            "The metric ROC needs r.train_control(class_probs=True, summary_function=r.two_class_summary)."
        )
    return metric or ("Accuracy" if levels else "RMSE")


def available_metric(metric: str, names: list[str]) -> str:
    """The metric, or the first of the scores if it is not among them."""
    if metric not in names:
        message = f'The metric "{metric}" was not in the result set. {names[0]} will be used instead.'
        warnings.warn(message, RWarning, stacklevel=3)
    return metric if metric in names else names[0]


def result_tables(
    holdouts: list[Holdout], score: Scorer, method: Method, control: TrainControl, metric: str, maximize: bool
) -> ResultTables:
    parameter = method.parameter
    scores = None if control.method == "LOOCV" else _resample_scores(holdouts, score, parameter)
    results = _pooled_scores(holdouts, score, parameter) if scores is None else _mean_scores(scores, parameter)
    best_tune = _best_row(results, method, metric, maximize)
    best, resample, pred = best_tune[parameter].iloc[0], None, None
    if scores is not None and control.return_resamp == "all":
        resample = _from_one(scores)
    elif scores is not None and control.return_resamp == "final":
        resample = _from_one(scores[scores[parameter] == best].drop(columns=parameter))
    if control.save_predictions not in (False, "none") or scores is None:
        kept = [each for each in holdouts if control.save_predictions != "final" or each.value == best]
        pred = _from_one(
            pd.concat(each.rows.assign(**{parameter: each.value, RESAMPLE: each.resample}) for each in kept)
        )
        pred = pred.drop(columns=RESAMPLE) if scores is None else pred
    return ResultTables(results, best_tune, resample, pred)


def _resample_scores(holdouts: list[Holdout], score: Scorer, parameter: str) -> pd.DataFrame:
    """A row for each resample and value of the grid."""
    rows = [{parameter: each.value, **score(each.rows), RESAMPLE: each.resample} for each in holdouts]
    return pd.DataFrame(rows)


def _mean_scores(scores: pd.DataFrame, parameter: str) -> pd.DataFrame:
    """For each value, ascending: each score's mean over the resamples that have it, then each one's sd."""
    if scores.isna().any(axis=None):
        warnings.warn("There were missing values in resampled performance measures.", RWarning, stacklevel=4)
    rows: list[dict[Any, Any]] = []
    for value, group in scores.drop(columns=RESAMPLE).groupby(parameter):
        known = {str(name): column.dropna().to_numpy() for name, column in group.drop(columns=parameter).items()}
        means = {name: long_mean(values) for name, values in known.items()}
        rows.append({parameter: value, **means, **{f"{name}SD": statistics.sd(known[name]) for name in known}})
    return _from_one(pd.DataFrame(rows))


def _pooled_scores(holdouts: list[Holdout], score: Scorer, parameter: str) -> pd.DataFrame:
    """For each value, ascending: the scores of all its held-out rows together, as caret takes them with LOOCV."""
    tables: dict[Any, list[pd.DataFrame]] = {}
    for holdout in holdouts:
        tables.setdefault(holdout.value, []).append(holdout.rows)
    rows = [{parameter: value, **score(pd.concat(tables[value], ignore_index=True))} for value in sorted(tables)]
    return _from_one(pd.DataFrame(rows))


def _best_row(results: pd.DataFrame, method: Method, metric: str, maximize: bool) -> pd.DataFrame:
    """The parameter's cell in the best row. There is no tolerance, and an exact tie goes to the simplest model."""
    scores = results[metric][:: -1 if method.larger_is_simpler else 1]
    if scores.isna().all():
        raise InputError(f"No model can be chosen, as {metric} is missing for every value of {method.parameter}.")
    return results.loc[[scores.idxmax() if maximize else scores.idxmin()], [method.parameter]]


def _from_one(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))
