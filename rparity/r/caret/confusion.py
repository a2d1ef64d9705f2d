"""caret's `confusionMatrix`."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rparity.errors import InputError, NotPortedError, RWarning
from rparity.r.arguments import doubles, one_of
from rparity.r.caret.scores import accuracy_and_kappa, cross_counts
from rparity.r.factors import as_factor, factor
from rparity.r.formatting import as_character

TAIL = 0.025  # of the 95% interval
# The rows of `by_class` that each mode leaves out in print.
HIDDEN = {
    "sens_spec": ["Precision", "Recall", "F1"],
    "prec_recall": ["Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"],
    "everything": [],
}


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionMatrix:
    """The result of `r.confusion_matrix`. Any 0/0 is NaN.

    Attributes:
        table: The counts, with the predictions along the rows and the reference along the columns.
        overall: "Accuracy", "Kappa", "AccuracyLower" and "AccuracyUpper" (the exact 95% interval), "AccuracyNull",
            "AccuracyPValue" and "McnemarPValue".
        by_class: With two classes a Series, from "Sensitivity" to "Balanced Accuracy". With more, a data frame with
            a row for each class against the rest, such as "Class: a".
        positive: The class that is the event; by default the first of two, and None among more.
    """

    table: pd.DataFrame
    overall: pd.Series
    by_class: Any
    positive: str | None
    mode: str

    def __repr__(self) -> str:
        parts: list[Any] = [self.table, self.overall, self.by_class.T.drop(HIDDEN[self.mode])]
        texts = [part.to_string(float_format="{:.4g}".format) for part in parts]
        positive = [f"'Positive' Class : {self.positive}"] * (len(self.table) == 2)
        return "\n\n".join(["Confusion Matrix and Statistics", *texts, *positive])


def confusion_matrix(
    data: Any,
    reference: Any = None,
    positive: Any = None,
    dnn: tuple[str, str] = ("Prediction", "Reference"),
    prevalence: Any = None,
    mode: str = "sens_spec",
) -> ConfusionMatrix:
    """`caret::confusionMatrix(data, reference, positive, dnn, prevalence, mode)`.

    Args:
        data: The predicted classes, as a factor. Or, with no reference, a table from `r.table(predicted, reference)`.
        reference: The true classes, as a factor. Rows pair by position, and pairs with a missing value are left out.
        positive: The label of the event. By default it is the **first** level, which is "0" or "no" in most data.
        dnn: The names of the table's two axes.
        prevalence: The event's share, in place of the reference's. With more than two classes, a dict by class.
        mode: What to print: "sens_spec", "prec_recall" or "everything". All is computed either way.
    """
    one_of(mode, HIDDEN, "mode")
    if hasattr(data, "final_model"):
        raise NotPortedError("The confusion matrix of a train's resamples is not ported. Give predictions and classes.")
    table = (
        _given_table(data) if reference is None else _table(data, reference).rename_axis(index=dnn[0], columns=dnn[1])
    )
    levels, counts = list(table.columns), table.to_numpy()
    if positive is not None:
        if not isinstance(positive, str):
            raise InputError(f"positive is a label, so give it as text, such as {as_character(positive)!r}.")
        if len(levels) == 2:
            one_of(positive, levels, "positive")
    by_class: Any = _by_class(counts, _prevalences(prevalence, levels))
    if len(levels) == 2:
        positive = levels[0] if positive is None else positive
        by_class = by_class.iloc[levels.index(positive)].rename(None)
    else:
        by_class.index = [f"Class: {level}" for level in levels]
    return ConfusionMatrix(table, _overall(counts), by_class, positive, mode)


def _table(data: Any, reference: Any) -> pd.DataFrame:
    for name, values in (("data", data), ("reference", reference)):
        if not isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
            raise InputError(f"{name} must be a factor, as in R. Convert it with r.factor({name}, levels=...).")
    predicted, observed = as_factor(data), as_factor(reference)
    levels, own = list(observed.categories), list(predicted.categories)
    if len(predicted) != len(observed):
        raise InputError(f"There are {len(predicted):,} predictions for {len(observed):,} rows of the reference.")
    foreign = [level for level in own if level not in levels]
    if len(levels) < 2 or len(own) > len(levels) or foreign == own or predicted.isin(foreign).any():
        raise InputError(
            f"The predictions have the levels {own}, and the reference has {levels}. It needs two or more, and all "
            "that are predicted. Give both the same with r.factor(values, levels=...)."
        )
    if foreign:
        message = "The data contains levels not found in the data, but they are empty and will be dropped."
        warnings.warn(message, RWarning, stacklevel=3)
    if own != levels:
        message = "Levels are not in the same order for reference and data. Refactoring data to match."
        warnings.warn(message, RWarning, stacklevel=3)
    return pd.DataFrame(cross_counts(factor(predicted, levels), observed), levels, levels)


def _given_table(data: Any) -> pd.DataFrame:
    if not isinstance(data, pd.DataFrame):
        raise InputError("Give the predictions and the reference, or a table of counts from r.table.")
    table = data.rename(index=as_character, columns=as_character)
    if len(table) < 2 or list(table.index) != list(table.columns):
        raise InputError("The table must have the same classes, two or more, in one order along its rows and columns.")
    counts = doubles(table.to_numpy(), "The table")
    if not ((counts >= 0) & (counts % 1 == 0)).all():
        raise InputError("The table must hold counts.")
    return table.astype("int64")


def _prevalences(given: Any, levels: list[str]) -> np.ndarray | None:
    if given is None:
        return None
    if len(levels) > 2:
        if not isinstance(given, Mapping | pd.Series) or set(given.keys()) != set(levels):
            raise InputError(f"prevalence must be a dict with a share for each of {levels}.")
        return doubles([given[level] for level in levels], "prevalence")
    if (share := doubles(given, "prevalence")).size != 1:
        raise InputError("With two classes, prevalence is one number.")
    return share.repeat(2)


@np.errstate(all="ignore")
def _overall(counts: np.ndarray) -> pd.Series:
    right, total = counts.trace(), counts.sum()
    if not total:
        raise InputError("No row has both a prediction and a reference.")
    accuracy, kappa = accuracy_and_kappa(counts)
    null = counts.sum(axis=0).max() / total
    upper, lower = counts[np.triu_indices_from(counts, 1)], counts.T[np.triu_indices_from(counts, 1)]
    gaps = np.abs(upper - lower)
    # With two classes, R corrects for continuity.
    gaps = np.maximum(gaps - 1, 0) if len(counts) == 2 else gaps
    statistics = {
        "Accuracy": accuracy,
        "Kappa": kappa,
        "AccuracyLower": special.betaincinv(right, total - right + 1, TAIL) if right else 0.0,
        "AccuracyUpper": special.betaincinv(right + 1, total - right, 1 - TAIL) if right < total else 1.0,
        "AccuracyNull": null,
        "AccuracyPValue": special.betainc(right, total - right + 1, null) if right else 1.0,
        "McnemarPValue": special.chdtrc(gaps.size, (gaps**2 / (upper + lower)).sum()),
    }
    return pd.Series(statistics, dtype="float64")


@np.errstate(all="ignore")
def _by_class(counts: np.ndarray, prevalences: np.ndarray | None) -> pd.DataFrame:
    hits, predicted, observed, total = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    sensitivity, specificity = hits / observed, (total - observed - predicted + hits) / (total - observed)
    share, precision = observed / total if prevalences is None else prevalences, hits / predicted
    columns = {
        "Sensitivity": sensitivity,
        "Specificity": specificity,
        "Pos Pred Value": sensitivity * share / (sensitivity * share + (1 - specificity) * (1 - share)),
        "Neg Pred Value": specificity * (1 - share) / ((1 - sensitivity) * share + specificity * (1 - share)),
        "Precision": precision,
        "Recall": sensitivity,
        "F1": 2 * precision * sensitivity / (precision + sensitivity),
        "Prevalence": share,
        "Detection Rate": hits / total,
        "Detection Prevalence": predicted / total,
        "Balanced Accuracy": (sensitivity + specificity) / 2,
    }
    return pd.DataFrame(columns)
