"""Match the column names in a study file to those of its data, whatever their letter case."""

from collections.abc import Iterator
from contextlib import contextmanager

from rparity.errors import InputError
from rparity.r.formula.formula import parse_formula
from rparity.r.formula.syntax import Name
from rparity.study.spec import DataSpec, ForestSpec, ModelSpec, StudySpec, UnitWeightsSpec
from rparity.tables.names import resolve_column
from rparity.tables.table import Table


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Put the study file's key before any message about bad input."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from error


class Columns:
    """The columns as each step of the preparation leaves them."""

    def __init__(self, table: Table) -> None:
        self.names = list(table.frame.columns)
        self.removed_by: dict[str, str] = {}

    def find(self, key: str, name: str) -> str:
        with blaming(key):
            found = resolve_column(name, list(dict.fromkeys([*self.names, *self.removed_by])))
            if found not in self.names:
                raise InputError(f"{found!r} is gone by then: {self.removed_by[found]} removes it.")
        return found

    def find_all(self, key: str, names: list[str]) -> list[str]:
        return list(dict.fromkeys(self.find(key, name) for name in names))

    def remove(self, key: str, names: list[str], target: str) -> None:
        if target in names:
            raise InputError(f"{key} would remove {target!r}, which is data.target.")
        self.removed_by |= dict.fromkeys(names, key)
        self.names = [name for name in self.names if name not in names]


def with_names_of_file(spec: StudySpec, table: Table) -> StudySpec:
    columns = Columns(table)
    data = _data_names(spec.data, columns)
    models = [
        _model_names(f"model[{number}]", model, columns, data.target)
        for number, model in enumerate(spec.models, start=1)
    ]
    return spec.model_copy(update={"data": data, "models": models})


def _data_names(data: DataSpec, columns: Columns) -> DataSpec:
    target = columns.find("data.target", data.target)
    factors = columns.find_all("data.factors", data.factors)
    drop = columns.find_all("data.drop", data.drop)
    columns.remove("data.drop", drop, target)
    impute_mean = columns.find_all("data.impute_mean", data.impute_mean)
    for name in impute_mean:
        if name in (target, *factors):
            raise InputError(f"data.impute_mean: {name!r} is made a factor, so it has no mean.")
    indicators = {
        name: rule.model_copy(update={"column": columns.find(f"data.indicators.{name}.column", rule.column)})
        for name, rule in data.indicators.items()
    }
    columns.remove("data.indicators", [rule.column for rule in indicators.values()], target)
    for name in indicators:
        if not name.strip() or name.casefold() in map(str.casefold, columns.names):
            raise InputError(f"data.indicators: {name!r} cannot name an indicator; give it a name of its own.")
        columns.names.append(name)
    return data.model_copy(
        update={
            "target": target,
            "factors": [name for name in factors if name not in drop],
            "drop": drop,
            "impute_mean": impute_mean,
            "indicators": indicators,
        }
    )


def _model_names(key: str, model: ModelSpec, columns: Columns, target: str) -> ModelSpec:
    if isinstance(model, UnitWeightsSpec):
        signs = {columns.find(f"{key}.signs", name): sign for name, sign in model.signs.items()}
        if len(signs) < len(model.signs):
            raise InputError(f"{key}.signs names one column twice.")
        return model.model_copy(update={"signs": signs})
    update = {"formula": _formula_names(f"{key}.formula", model.formula, columns, target)}
    if isinstance(model, ForestSpec) and model.strata is not None:
        update["strata"] = columns.find(f"{key}.strata", model.strata)
    return model.model_copy(update=update)


def _formula_names(key: str, text: str, columns: Columns, target: str) -> str:
    with blaming(key):
        formula = parse_formula(text)
    formula = formula.rename({name: columns.find(key, name) for name in formula.names})
    if not isinstance(formula.response, Name) or formula.response.name != target:
        raise InputError(f"{key} must have data.target, {target!r}, and nothing else before the ~.")
    return formula.r_code()
