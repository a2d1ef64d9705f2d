"""caret's `train`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rparity.errors import InputError
from rparity.r.caret.inputs import PreProcess, checked_steps
from rparity.r.caret.methods import method_named
from rparity.r.caret.methods.method import Levels
from rparity.r.caret.train_fit import TrainFit
from rparity.r.regularised.glmnet_fit import GlmnetFit
from rparity.r.saved.models.kinds import restored
from rparity.r.saved.models.parts import Parts
from rparity.r.saved.models.variables import stored_frame

# Steps of preProcess that change no value. The final model's own names say which columns are left.
SELECTIONS = ("ignore", "remove")


@dataclass(frozen=True)
class AtPenalty:
    """Predicts for the method "glmnet", which `r.train` cannot fit."""

    penalty: float
    model_class = GlmnetFit

    def predict(self, model: GlmnetFit, x: pd.DataFrame, levels: Levels) -> Any:
        return model.predict(x, self.penalty, "class" if levels else "link")

    def probabilities(self, model: GlmnetFit, x: pd.DataFrame, levels: Sequence[str]) -> Any:
        shares = model.predict(x, self.penalty, "response")
        return shares if shares.ndim == 2 else np.column_stack([1 - shares, shares])


def saved_train(model: Parts) -> TrainFit:
    name, final = model.text("method"), model.within("finalModel")
    predictor = AtPenalty(final.number("lambdaOpt")) if name == "glmnet" else None
    method, pre_process = predictor or method_named(name), _pre_process(model.within("preProcess"))
    if "train" in final.node.classes or not isinstance(fit := restored(final), method.model_class):
        raise model.lacking("finalModel")
    if not (x_names := final["xNames"].texts()):
        raise final.lacking("xNames")
    for constants in () if pre_process is None else (pre_process.mean, pre_process.std):
        if constants is not None and not set(constants.index) <= set(x_names):
            raise InputError("The saved model centres or scales columns that it does not have.")
    is_classifier = model.text("modelType") == "Classification"
    tables = {key: model.table(key) if key in model else None for key in ("results", "bestTune", "resample", "pred")}
    return TrainFit(
        method=name,
        final_model=fit,
        x_names=x_names,
        levels=(model["levels"].texts() or final["obsLevels"].texts()) if is_classifier else None,
        results=_from_one(tables["results"]),
        best_tune=_from_one(tables["bestTune"]),
        resample=tables["resample"],
        pred=tables["pred"],
        metric=model.text("metric") if "metric" in model else None,
        maximize=bool(model.number("maximize")) if "maximize" in model else None,
        pre_process=pre_process,
        index=model.within("control").value("index"),
        model_frame=stored_frame(model, model["xlevels"]) if "train.formula" in model.node.classes else None,
        predictor=predictor,
    )


def _pre_process(stored: Parts) -> PreProcess | None:
    if not stored.node.length:
        return None
    if stored["method"].kind != "list":
        raise stored.lacking("method")
    columns = {step: names.texts() for step, names in stored["method"].items().items() if names.length}
    checked_steps([step for step in columns if step not in SELECTIONS])
    mean, std = (
        pd.Series(stored.numbers(part), stored[part].attribute("names").texts())[list(columns[step])]
        if step in columns
        else None
        for step, part in (("center", "mean"), ("scale", "std"))
    )
    return PreProcess(mean, std)


def _from_one(table: pd.DataFrame | None) -> pd.DataFrame | None:
    return table.set_axis(table.index + 1) if table is not None and isinstance(table.index, pd.RangeIndex) else table
