"""Which of Python's values answers to which of R's."""

from collections.abc import Sequence
from dataclasses import dataclass

from rparity.parity.compare.names import VARIABLE_SPELLINGS, match_names
from rparity.parity.rules import Rules
from rparity.parity.trace import Trace, Value

# A variable, or every visit to one checkpoint.
Visits = list[Value]


@dataclass(frozen=True)
class Pairing:
    pairs: list[tuple[Visits, Visits]]
    only_r: list[Visits]
    only_python: list[Visits]


def pair_values(r: Trace, python: Trace, rules: Rules) -> Pairing:
    """Checkpoints pair with checkpoints and variables with variables; what is left may pair across."""
    r_groups, python_groups = _by_name(r), _by_name(python)
    renames = {rule.value: rule.python for rule in rules.rules if rule.python and not rule.column}
    partners: dict[int, int] = {}
    for r_sort, python_sort in ((True, True), (False, False), (True, False), (False, True)):
        across = r_sort != python_sort
        r_open = _open(r_groups, list(partners), r_sort, across)
        python_open = _open(python_groups, list(partners.values()), python_sort, across)
        r_names, python_names = ([r_groups[k][0].name for k in r_open], [python_groups[k][0].name for k in python_open])
        for left, right in match_names(r_names, python_names, VARIABLE_SPELLINGS, renames).items():
            partners[r_open[left]] = python_open[right]
    return Pairing(
        [(r_groups[left], python_groups[right]) for left, right in sorted(partners.items())],
        [group for k, group in enumerate(r_groups) if k not in partners],
        [group for k, group in enumerate(python_groups) if k not in partners.values()],
    )


def _by_name(trace: Trace) -> list[Visits]:
    groups: dict[tuple[str, bool], Visits] = {}
    for value in trace.values:
        groups.setdefault((value.name, value.visit is None), []).append(value)
    return list(groups.values())


def _open(groups: list[Visits], taken: Sequence[int], checkpoints: bool, only_once: bool) -> list[int]:
    return [
        k
        for k, group in enumerate(groups)
        if k not in taken and (group[0].visit is not None) == checkpoints and not (only_once and len(group) > 1)
    ]
