"""The R twin of one split: the rows, then each model and its Gini."""

from rparity.study import values
from rparity.study.kinds.base import ModelSpec
from rparity.study.prepare import Prepared
from rparity.study.r_script.spelling import ScriptStep, column
from rparity.study.tolerances import FITTED, GINI

R_GINI = 'c(gini = 2 * as.numeric(curve$auc) - 1, direction = if (curve$direction == "<") 1 else -1)'


def draw_step(data: Prepared) -> ScriptStep:
    """For an iteration of several splits."""
    return ScriptStep("Draw the splits", f"splits <- {data.splitter.r_rows}", type(data.spec.split).__module__)


def loop_steps(data: Prepared) -> list[ScriptStep]:
    return [_split(data), *(_model(model, data) for model in data.spec.models)]


def _split(data: Prepared) -> ScriptStep:
    drawn = f"rows <- {data.splitter.r_rows}\n" if data.spec.split.per_iteration == 1 else ""
    code = f"{drawn}development <- data[rows, ]\nholdout <- data[-rows, ]"
    notes = {values.SPLITS: "c(development_rows = length(rows), checksum = checksum(rows))"}
    return ScriptStep("Split the rows", code, type(data.spec.split).__module__, notes)


def _model(model: ModelSpec, data: Prepared) -> ScriptStep:
    code = model.r_code(data.dataset)
    lines = [*code.lines, f"curve <- suppressMessages(roc({column('holdout', data.target)}, score))"]
    parts = code.notes | {values.FIRST_SCORES: ("unname(score)", FITTED), values.GINI: (R_GINI, GINI)}
    notes = {values.of_model(model.name, part): note for part, (note, _) in parts.items()}
    standards = {values.of_model(model.name, part): standard for part, (_, standard) in parts.items()}
    return ScriptStep(model.name, "\n".join(lines), type(model).__module__, notes, standards)
