"""The models to compare: the study's own, and a stand-in where it has no unit weights or no fitted model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from rparity import r
from rparity.errors import InputError
from rparity.r.formula.deparse import quote_name
from rparity.results.base import Finding
from rparity.study.kinds.base import ModelSpec
from rparity.study.kinds.glm import GlmSpec
from rparity.study.kinds.unit_weights import UnitWeightsSpec
from rparity.study.prepare import Prepared
from rparity.study.unit_weights import fit_weights, weighted_sum
from rparity.workflows.robustness.signs import came_from_outcomes

# A correlation within this many standard errors of 0 gives the stand-in no sign.
MIN_SIGN_ERRORS = 2
SIGNS_FROM_DATA = "signs-from-data"


def with_contestants(data: Prepared, study_file: Path | None = None) -> tuple[Prepared, list[Finding]]:
    """The data with the unit-weight baseline as its first model, and a finding for each change made."""
    models: list[ModelSpec] = list(data.spec.models)
    findings = []
    baseline = next((model for model in models if isinstance(model, UnitWeightsSpec)), None)
    if baseline is None:
        baseline = _signs_from_data(data)
        findings.append(_signs_finding(baseline, f"The study has no unit weights, so {baseline.name} stands in"))
    else:
        models.remove(baseline)
        if came_from_outcomes(baseline, data, study_file):
            findings.append(_signs_finding(baseline, f"`rparity init` wrote {baseline.name}"))
        elif _ranks_backwards(baseline, data):
            baseline = baseline.model_copy(update={"signs": {name: -s for name, s in baseline.signs.items()}})
            findings.append(_reversed_finding(baseline, data))
    if all(isinstance(model, UnitWeightsSpec) for model in models):
        models.append(rival := _regression_on(baseline, data))
        findings.append(_rival_finding(rival))
    return replace(data, spec=data.spec.model_copy(update={"models": [baseline, *models]})), findings


def numeric_predictors(data: Prepared, models: Sequence[ModelSpec]) -> list[str]:
    used = {name for model in models for name in model.columns(data.frame)}
    return [name for name in data.frame.select_dtypes("number") if name in used]


def _signs_from_data(data: Prepared) -> UnitWeightsSpec:
    columns = data.frame[numeric_predictors(data, data.spec.models)].dropna(axis="columns")
    correlations = {
        name: np.corrcoef(column, data.outcomes)[0, 1] for name, column in columns.items() if column.nunique() > 1
    }
    signs: dict[str, Literal[1, 0, -1]] = {
        str(name): 1 if correlation > 0 else -1
        for name, correlation in correlations.items()
        if abs(correlation) * np.sqrt(len(columns)) > MIN_SIGN_ERRORS
    }
    if not signs:
        raise InputError(
            "The study has no unit weights, and no complete number column is related to the outcome, so none "
            'can be made. Add a [[model]] with kind = "unit_weights"; data.indicators makes a number of a '
            "level."
        )
    return UnitWeightsSpec(name=_unused_name("UnitWeights", data), kind="unit_weights", signs=signs)


def _ranks_backwards(model: UnitWeightsSpec, data: Prepared) -> bool:
    columns = {name: data.frame[name].to_numpy(float) for name in model.columns(data.frame)}
    scores = weighted_sum(columns, fit_weights(columns, {name: model.signs[name] for name in columns}, model.scale))
    return r.roc(data.outcomes, scores, direction="<").auc < 0.5


def _regression_on(baseline: UnitWeightsSpec, data: Prepared) -> GlmSpec:
    terms = " + ".join(map(quote_name, baseline.columns(data.frame)))
    return GlmSpec(name=_unused_name("Logistic", data), kind="glm", formula=f"{quote_name(data.target)} ~ {terms}")


def _unused_name(name: str, data: Prepared) -> str:
    while any(model.name == name for model in data.spec.models):
        name += "*"
    return name


def _signs_finding(baseline: UnitWeightsSpec, origin: str) -> Finding:
    signs = ", ".join(f"{name} {sign:+d}" for name, sign in baseline.signs.items())
    return Finding(
        id=SIGNS_FROM_DATA,
        severity="medium",
        title="The unit weights took their signs from the outcomes",
        detail=f"{origin}, with the signs of correlations with the outcome over all rows: {signs}. So each trial here "
        "learns the signs again from its own development rows. The choice of columns still flatters the model.",
        remedy='Give a [[model]] of kind = "unit_weights" the signs that you would expect with no data, and delete '
        "its signs_from, or the comment that they came from the outcomes.",
    )


def _reversed_finding(baseline: UnitWeightsSpec, data: Prepared) -> Finding:
    event = data.frame[data.target].cat.categories[1]
    return Finding(
        id="signs-reversed",
        severity="medium",
        title=f"The signs of {baseline.name} were reversed",
        detail=f"Over all rows its score falls as the chance of {data.target} = {event} rises. It was turned "
        "round once, before the tests.",
        remedy="If the signs were meant for the other outcome, reverse them in the study. If not, they are wrong.",
    )


def _rival_finding(rival: GlmSpec) -> Finding:
    return Finding(
        id="rival-added",
        severity="low",
        title="A fitted model was added",
        detail=f"The study has only unit weights, so they are compared with {rival.name}: {rival.formula}.",
        remedy="Add the fitted models that you would use to the study.",
    )
