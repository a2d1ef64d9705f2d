"""The columns that sort rows into groups: the target and the sample."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.errors import InputError, suggestion
from rparity.r.collation import sort_labels
from rparity.tables.checks import require_two_values
from rparity.tables.columns import Kind
from rparity.tables.table import Table

MAX_SAMPLES = 12
ALL_ROWS = "all rows"
NO_GROUP = -1
# The usual names of samples, in the order of a model's life. Other names go after the first entry.
STAGES = {
    r"(train(ing)?|dev(elop(ment)?)?|build|fit|base(line)?|ref(erence)?|insample)(set|sample)?": 0,
    r"(val(id(ation)?)?)(set|sample)?": 2,
    r"(test(ing)?|holdout|oos|outofsample)(set|sample)?": 3,
    r"(oot|outoftime|current|recent|prod(uction)?)(set|sample)?": 4,
}
OTHER_STAGE = 1


@dataclass(frozen=True)
class Groups:
    """`codes` has each row's position in `labels`, which are spelled as in the file."""

    labels: list[str]
    codes: NDArray[np.intp]

    def reordered(self, order: list[int]) -> "Groups":
        new_codes = np.append(np.argsort(order), NO_GROUP)
        return Groups([self.labels[position] for position in order], new_codes[self.codes])


def outcome_groups(table: Table, target: str, event: str | None) -> Groups:
    """The non-event, then the event: by default R's second level."""
    require_two_values(table, target, rows=_present(table, target))
    groups = _sorted_groups(table, target)
    if event is not None and _position(groups, event, "--event", target) == 0:
        return groups.reordered([1, 0])
    return groups


def sample_groups(table: Table, column: str | None, baseline: str | None) -> Groups:
    """The baseline first. The order of the rows never matters."""
    if column is None:
        if baseline is not None:
            raise InputError("--baseline names one of the samples, so it needs --sample COLUMN.")
        return Groups([ALL_ROWS], np.zeros(len(table.frame), dtype=np.intp))
    count = table.frame[column][_present(table, column)].nunique()
    if not 1 <= count <= MAX_SAMPLES:
        raise InputError(
            f"--sample: column {column!r} has {count:,} values. It must sort the rows into 1 to "
            f"{MAX_SAMPLES} samples, such as train and test."
        )
    groups = _sorted_groups(table, column)
    first = None if baseline is None else _position(groups, baseline, "--baseline", column)
    return groups.reordered(sorted(range(count), key=lambda at: (at != first, _stage(groups.labels[at]))))


def _present(table: Table, column: str) -> NDArray[np.bool_]:
    values = table.frame[column]
    return (values.notna() & (values != "")).to_numpy()


def _sorted_groups(table: Table, column: str) -> Groups:
    values = table.frame[column]
    distinct = values[_present(table, column)].unique().tolist()
    levels = sort_labels(distinct) if table.kinds[column] is Kind.TEXT else sorted(distinct)
    codes = pd.Index(levels).get_indexer(values)
    first_rows = [int(np.argmax(codes == code)) for code in range(len(levels))]
    seen: dict[str, str] = {}
    for row in sorted(first_rows):
        label = table.cells(column)[row]
        if (twin := seen.setdefault(label.casefold(), label)) != label:
            raise InputError(
                f"{table.place(row)}: {label!r} in column {column!r} differs from {twin!r} only in letter "
                "case. Spell them alike."
            )
    return Groups([table.cells(column)[row] for row in first_rows], codes)


def _position(groups: Groups, wanted: str, option: str, column: str) -> int:
    spellings = [_plain(label) for label in groups.labels]
    if _plain(wanted) not in spellings:
        raise InputError(
            f"{option} is {wanted!r}, but column {column!r} holds {', '.join(map(repr, groups.labels))}."
            + suggestion(wanted, groups.labels)
        )
    return spellings.index(_plain(wanted))


def _plain(label: str) -> str:
    """One spelling for Yes and yes, and for 1 and 1.0."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", label.strip().casefold())


def _stage(label: str) -> int:
    letters = re.sub(r"[\W_]", "", label.casefold())
    return next((stage for names, stage in STAGES.items() if re.fullmatch(names, letters)), OTHER_STAGE)
