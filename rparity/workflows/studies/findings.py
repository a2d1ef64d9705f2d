"""What an auditor would note about a study's method, as far as this run shows it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rparity.results.base import Finding, Severity
from rparity.study import values
from rparity.study.forest import Forest
from rparity.study.gini import FALLING, RISING
from rparity.study.logistic import RUNAWAY_TERMS, SYMPTOMS
from rparity.study.prepare import Prepared
from rparity.study.requirements import used_columns
from rparity.tables.checks import look_alike_labels
from rparity.tables.columns import Kind
from rparity.workflows.studies.execution import FinishedStudy

NAMES_SHOWN = 6
# By symptom of a glm: the finding's id, severity, title, what it means, and the remedy.
GLM_FINDINGS: dict[str, tuple[str, Severity, str, str, str]] = {
    "separated": (
        "separation",
        "medium",
        "Some fitted probabilities are 0 or 1",
        "A predictor separates some rows completely, or has extreme values. A separated "
        "coefficient has no finite estimate: its value is only where the iteration stopped.",
        "Merge rare levels, cap extreme values, or remove a predictor that gives the outcome away.",
    ),
    "not_converged": (
        "not-converged",
        "high",
        "A regression did not converge",
        "R stops after 25 iterations, and so does this run. The coefficients are not the best fit.",
        "Remove the predictor that separates the classes, or fit fewer terms.",
    ),
    "aliased": (
        "aliased-columns",
        "medium",
        "Some coefficients cannot be estimated",
        "Each is of a column that earlier columns determine exactly. As in R, it is left out and shown as missing.",
        "Remove the redundant terms from the formula.",
    ),
    "dropped_rows": (
        "dropped-rows",
        "medium",
        "A regression leaves out rows with missing values",
        "As in R, such rows are neither fitted nor scored, so its Gini describes the complete rows alone.",
        "Fill the values with data.impute_mean, or set data.omit_missing so that every model sees the same rows.",
    ),
}


def study_findings(study: FinishedStudy) -> list[Finding]:
    return [*_look_alike_levels(study.data), *_preparation(study.data), *_directions(study), *_glm_symptoms(study)]


def divisor_finding(study: FinishedStudy) -> Finding:
    """A quirk of the article's script that its study file does not keep."""
    means = study.ginis.mean()
    best, divisor = means.idxmax(), means.index[-1]
    here = "It is the best here, so the two agree." if best == divisor else f"Here {best} is better, so they differ."
    return Finding(
        id="percent-of-best-divisor",
        severity="low",
        title="The script's “percent of best” assumes which model is best",
        detail=f"The article's script divides each mean Gini by that of {divisor}, whether or not it is the "
        f"highest. This report divides by the highest. {here}",
        remedy="Divide by the highest mean.",
    )


def _look_alike_levels(data: Prepared) -> Iterator[Finding]:
    in_file, used = data.table.frame, {name for model in data.spec.models for name in used_columns(model, data.frame)}
    for name in data.frame.select_dtypes("category"):
        if name in used and data.table.kinds[name] is Kind.TEXT and (alike := look_alike_labels(in_file[name])):
            rarer = min((in_file[name] == label for label in alike), key=pd.Series.sum)
            yield Finding(
                id="look-alike-levels",
                severity="high",
                title=f"{name} has both {alike[0]!r} and {alike[1]!r}, which are kept as two levels",
                detail="They differ only in letter case, spacing, a final stop or their Unicode form, and R keeps "
                f"such labels apart too. The rarer is first at {data.table.place(int(rarer.argmax()))}.",
                remedy="If they mean one thing, spell them alike in the file.",
            )


def _preparation(data: Prepared) -> Iterator[Finding]:
    spec, in_file = data.spec.data, data.table.frame
    if imputed := _missing_counts(in_file[spec.impute_mean]):
        yield Finding(
            id="imputation-before-split",
            severity="medium",
            title="Means are imputed before the split",
            detail=f"Missing values of {imputed} are filled with the mean of all rows, holdout included. "
            "So each model has seen a little of the rows that it is judged on.",
            remedy="Take each mean from the development rows alone.",
        )
    if unknown := _missing_counts(in_file[list(dict.fromkeys(rule.column for rule in spec.indicators.values()))]):
        yield Finding(
            id="missing-as-zero",
            severity="low",
            title="An indicator is 0 where its column is missing",
            detail=f"Missing values of {unknown} count as not matching.",
            remedy="Confirm that this is meant, or complete the column.",
        )
    if omitted := len(in_file) - len(data.frame):
        yield Finding(
            id="omitted-rows",
            severity="medium",
            title="Rows with missing values are dropped",
            detail=f"{omitted:,} of {len(in_file):,} rows ({omitted / len(in_file):.1%}) are "
            "left out before the split. The results describe the complete rows alone.",
            remedy="Check that the dropped rows resemble the rest, or impute their values.",
        )


def _directions(study: FinishedStudy) -> Iterator[Finding]:
    forests = [name for name, model in study.models.items() if isinstance(model, Forest)]
    if forests:
        non_event = study.data.frame[study.data.target].cat.categories[0]
        yield Finding(
            id="flipped-direction",
            severity="medium",
            title="A forest is scored by the probability of the non-event",
            detail=f"The score of {_listed(forests)} is the probability that {study.data.target} is “{non_event}”. "
            "It gives a positive Gini only because pROC picks the direction from the holdout itself.",
            remedy="Score by the event's probability, and fix the direction beforehand.",
        )
    flipped = []
    for name in study.models:
        table = study.tables[values.of_model(name, values.GINI)]
        as_meant = table["direction"] * (FALLING if name in forests else RISING)
        if splits := int((as_meant < 0).sum()):
            fixed = np.mean(table["gini"] * as_meant)
            flipped.append(f"{name} in {splits:,} of {len(table):,} splits (held fixed, its mean Gini is {fixed:.3f})")
    if flipped:
        yield Finding(
            id="direction-from-holdout",
            severity="high",
            title="The direction is flipped for a score that ranks backwards",
            detail=f"pROC saw the holdout's outcomes and turned the score round for {'; '.join(flipped)}.",
            remedy="Check the signs, and that the target's second level is the event. Fix the direction beforehand.",
        )


def _glm_symptoms(study: FinishedStudy) -> Iterator[Finding]:
    names = [name for name in study.models if values.of_model(name, SYMPTOMS) in study.tables]
    for symptom, (finding_id, severity, title, meaning, remedy) in GLM_FINDINGS.items():
        if seen := [text for name in names if (text := _occurrence(study, name, symptom))]:
            detail = f"{'; '.join(seen)}. {meaning}"
            yield Finding(id=finding_id, severity=severity, title=title, detail=detail, remedy=remedy)


def _occurrence(study: FinishedStudy, name: str, symptom: str) -> str | None:
    counts = study.tables[values.of_model(name, SYMPTOMS)][symptom]
    if not counts.any():
        return None
    text = f"{name}, in {np.count_nonzero(counts):,} of {len(counts):,} splits"
    if symptom == "aliased":
        absent = study.tables[values.of_model(name, values.COEFFICIENTS)].isna().any()
        return f"{text}: {_listed(list(absent.index[absent]))}"
    if symptom == "separated" and (terms := list(study.tables[values.of_model(name, RUNAWAY_TERMS)])):
        return f"{text}: {_listed(terms)}"
    return f"{text}: {int(counts.max()):,} rows" if symptom == "dropped_rows" else text


def _missing_counts(columns: pd.DataFrame) -> str:
    return _listed([f"{name} ({count:,})" for name, count in columns.isna().sum().items() if count])


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(names[:NAMES_SHOWN]) + more
