"""Give each column in a study file the name that its data has, in the order in which the keys apply."""

from rparity.errors import InputError
from rparity.study.columns import ColumnNames
from rparity.study.sections import DataSpec
from rparity.study.spec import StudySpec
from rparity.tables.table import Table


def with_names_of_file(spec: StudySpec, table: Table) -> StudySpec:
    names = ColumnNames(table, spec.data.target)
    split = spec.split.named(names)
    data = _data_names(spec.data, names, split.own_columns)
    names.remove("split.column", names.find_all("split.column", split.own_columns))
    models = [model.named(f"model[{number}]", names) for number, model in enumerate(spec.models, start=1)]
    return spec.model_copy(update={"data": data, "split": split, "models": models})


def _data_names(data: DataSpec, names: ColumnNames, for_the_split: list[str]) -> DataSpec:
    """A column that says how to split is dropped once it has done so, whether or not `data.drop` has it."""
    factors = names.find_all("data.factors", data.factors)
    drop = [name for name in names.find_all("data.drop", data.drop) if name not in for_the_split]
    names.remove("data.drop", drop)
    impute_mean = names.find_all("data.impute_mean", data.impute_mean)
    for name in impute_mean:
        if name in (names.target, *factors):
            raise InputError(f"data.impute_mean: {name!r} is made a factor, so it has no mean.")
    indicators = {
        name: rule.model_copy(update={"column": names.find(f"data.indicators.{name}.column", rule.column)})
        for name, rule in data.indicators.items()
    }
    names.remove("data.indicators", [rule.column for rule in indicators.values()])
    for name in indicators:
        if not name.strip() or name.casefold() in map(str.casefold, names.names):
            raise InputError(f"data.indicators: {name!r} cannot name an indicator; give it a name of its own.")
        names.names.append(name)
    return data.model_copy(
        update={
            "target": names.target,
            "factors": [name for name in factors if name not in drop],
            "drop": drop,
            "impute_mean": impute_mean,
            "indicators": indicators,
        }
    )
