"""A rule that names nothing is a mistake, and must not pass unseen."""

from rparity.errors import InputError, suggestion
from rparity.parity.content import Array, Content, Frame, Items
from rparity.parity.rules import Rules
from rparity.parity.trace import Trace


def check_rules(rules: Rules, r: Trace, python: Trace) -> None:
    for number, rule in enumerate(rules.rules, start=1):
        where = f"rule[{number}]"
        _require(f"{where}.value", rule.value, [value.name for value in r.values], "the R script has no value")
        content = r[rule.value].content
        if rule.column and (parts := _parts(content)) is not None:
            _require(f"{where}.column", rule.column, parts, f"R's {rule.value} has no column or part")
        if rule.python and not rule.column:
            _require(f"{where}.python", rule.python, [value.name for value in python.values], "the port has no value")
        if rule.keys and isinstance(content, Array | Items) and not isinstance(content, Frame):
            raise InputError(f"{where}.keys: R's {rule.value} is not a data frame.")


def _parts(content: Content) -> list[str] | None:
    if isinstance(content, Array):
        return [name for names in content.names for name in names or ()]
    if isinstance(content, Items):
        terms = content.get("coefficients")
        return [name for name, _ in content.items] + ((_parts(terms) or []) if terms else [])
    return None


def _require(key: str, name: str, known: list[str], problem: str) -> None:
    if name not in known:
        raise InputError(f"{key}: {problem} named {name!r}.{suggestion(name, known)}")
