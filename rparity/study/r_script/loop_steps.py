"""The R twin of one split: the rows, then each model and its Gini."""

from rparity.r.forest.formulas import ForestFormula
from rparity.study import values
from rparity.study.prepare import Prepared
from rparity.study.r_script.spelling import ScriptStep, column, is_plain, literal, tagged
from rparity.study.spec import ForestSpec, GlmSpec, ModelSpec, SplitSpec, UnitWeightsSpec

SPREADS = {"sd": "sd({})", "range": "diff(range({}))"}
ModelCode = tuple[list[str], str, dict[str, str]]  # its lines, its Python twin, and its notes by part


def loop_steps(data: Prepared) -> list[ScriptStep]:
    return [_split(data.spec.split), *(_model(model, data) for model in data.spec.models)]


def _split(split: SplitSpec) -> ScriptStep:
    holdout = literal(split.holdout)
    rows = {
        "runif": f"which(runif(nrow(data)) > {holdout})",
        "sample": f"sample(nrow(data), floor((1 - {holdout}) * nrow(data)))",
    }
    code = f"rows <- {rows[split.method]}\ndevelopment <- data[rows, ]\nholdout <- data[-rows, ]"
    notes = {values.SPLITS: "c(development_rows = length(rows), checksum = checksum(rows))"}
    return ScriptStep("Split the rows", code, "rparity.study.split", notes)


def _model(model: ModelSpec, data: Prepared) -> ScriptStep:
    match model:
        case UnitWeightsSpec():
            lines, python, notes = _unit_weights(model)
        case GlmSpec():
            lines, python, notes = _glm(model)
        case ForestSpec():
            lines, python, notes = _forest(model, data)
    lines.append(f"curve <- suppressMessages(roc({column('holdout', data.target)}, score))")
    notes[values.FIRST_SCORES] = "unname(score)"
    notes[values.GINI] = 'c(gini = 2 * as.numeric(curve$auc) - 1, direction = if (curve$direction == "<") 1 else -1)'
    named = {values.of_model(model.name, part): note for part, note in notes.items()}
    return ScriptStep(model.name, "\n".join(lines), python, named)


def _unit_weights(model: UnitWeightsSpec) -> ModelCode:
    signs = {name: sign for name, sign in model.signs.items() if sign}
    spread = SPREADS[model.scale]
    weights = [tagged(name, f"{sign} / {spread.format(column('development', name))}") for name, sign in signs.items()]
    terms = [f"weights[[{number}]] * {column('holdout', name)}" for number, name in enumerate(signs, start=1)]
    lines = ["weights <- c(" + ",\n  ".join(weights) + ")", "score <- " + " +\n  ".join(terms)]
    return lines, "rparity.study.improper", {values.WEIGHTS: "weights"}


def _glm(model: GlmSpec) -> ModelCode:
    lines = [
        f"model <- glm({model.formula}, family = binomial({literal(model.link)}), data = development)",
        'score <- predict(model, holdout, type = "response")',
    ]
    notes = {values.FIT: "c(rows = nobs(model), iterations = model$iter)", values.COEFFICIENTS: "coef(model)"}
    return lines, "rparity.study.logistic", notes


def _forest(model: ForestSpec, data: Prepared) -> ModelCode:
    options = {name: literal(value) for name, value in model.options().items()}
    if model.strata:
        options["strata"] = column("development", model.strata)
    formula = ForestFormula.parse(model.formula, data.frame)
    lines, given, holdout = [], f"{model.formula}, development", "holdout"
    # randomForest's formula interface cannot find a column whose name needs backticks.
    if not all(map(is_plain, formula.terms.columns)):
        lines = [f"predictors <- {literal(list(formula.predictors(data.frame).columns))}"]
        given, holdout = (f"development[predictors], {column('development', data.target)}", "holdout[predictors]")
    arguments = [given, *(tagged(name, code) for name, code in options.items())]
    lines += [
        f"model <- randomForest({', '.join(arguments)})",
        f'score <- predict(model, {holdout}, type = "prob")[, 1]',
    ]
    notes = {
        values.VOTES: "c(out_of_bag = checksum(model$votes[, 1] * model$oob.times), "
        "holdout = checksum(score * model$ntree))",
        values.IMPORTANCE: 'importance_of(model, "MeanDecreaseGini")',
    }
    if model.importance:
        notes[values.ACCURACY] = 'importance_of(model, "MeanDecreaseAccuracy")'
    return lines, "rparity.study.forest", notes
