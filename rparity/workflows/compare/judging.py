"""Two tables through the one comparer."""

from dataclasses import replace

import numpy as np

from rparity.parity.compare.outcome import Outcome
from rparity.parity.compare.pieces import Rows, Strip
from rparity.parity.comparison import Comparison, compare
from rparity.parity.content import Array, Content, Frame
from rparity.parity.rules import Rule, Rules
from rparity.parity.trace import Trace, Value
from rparity.results.parity import Diagnosis, Source

# A cause is sought in at most about this many rows, and columns are profiled only in a table that has no more.
MAX_DIAGNOSED_ROWS = 20_000


def compare_tables(
    name: str, r: Frame, python: Frame, files: tuple[str, str], keys: list[str], rules: Rules
) -> Comparison:
    """`name` is what rules call the table. `keys` take the place of the config's."""
    # The two files are a pair whatever their names, so a rule that says as much has nothing to add.
    own = [
        rule.model_copy(update={"python": None}) if _names_the_file(rule, files[1]) else rule for rule in rules.rules
    ]
    rules = rules.model_copy(update={"rules": [*own, *([Rule(value=name, keys=keys)] if keys else [])]})

    def compared(r: Frame, python: Frame, whole: bool) -> Comparison:
        left, right = (
            Trace((Value(name, frame, Source(file=file), kind="file", result=True),), whole=True)
            for frame, file in zip((r, python), files, strict=True)
        )
        return compare(left, right, rules, reconcile=whole, diagnose=whole)

    small = max(r.rows, python.rows) <= MAX_DIAGNOSED_ROWS
    comparison = compared(r, python, small)
    if small or not comparison.first_divergence or not (rows := _excerpt(comparison.outcomes[0], r, python)):
        return comparison
    found = compared(_in_rows(r, rows[0]), _in_rows(python, rows[1]), True).first_divergence
    if not found or not found.cause:
        return comparison
    evidence = f"In an excerpt of {rows[0].size:,} of R's rows: {found.evidence}"
    diagnosis = Diagnosis(cause=found.cause, evidence=evidence, mend=found.mend or "")
    values = [value.model_copy(update={"diagnosis": diagnosis}) for value in comparison.parity.values]
    return replace(
        comparison,
        parity=comparison.parity.model_copy(update={"values": values}),
        first_divergence=comparison.first_divergence.model_copy(update=diagnosis.model_dump()),
    )


def _names_the_file(rule: Rule, file: str) -> bool:
    return rule.column is None and rule.python == file.rpartition("/")[2]


def _excerpt(outcome: Outcome, r: Frame, python: Frame) -> tuple[Rows, Rows] | None:
    """Rows from all over the table, with the first of each sort of fault. None where rows cannot be matched."""
    match = outcome.row_matches[0] if outcome.row_matches else None
    if match is None and r.rows != python.rows:
        return None
    matched = match.r.size if match else r.rows
    wrong = [
        fault.positions[: MAX_DIAGNOSED_ROWS // 20] for fault in outcome.unexcused[:5] if isinstance(fault.piece, Strip)
    ]
    kept = np.unique(np.concatenate([np.arange(0, matched, matched * 2 // MAX_DIAGNOSED_ROWS + 1), *wrong]))
    if match is None:
        return kept, kept
    most = MAX_DIAGNOSED_ROWS // 10
    twins = [
        np.flatnonzero(np.isin(rows, repeated[:most]))
        for rows, repeated in zip((match.r, match.python), match.repeated, strict=True)
    ]
    kept = np.unique(np.concatenate([kept, *twins]))
    return np.union1d(match.r[kept], match.only_r[:most]), np.union1d(match.python[kept], match.only_python[:most])


def _in_rows(frame: Frame, rows: Rows) -> Frame:
    def taken(items: tuple[tuple[str, Content], ...]) -> tuple[tuple[str, Content], ...]:
        return tuple(
            (name, Array.vector(item.column.take(rows).with_used_labels()) if isinstance(item, Array) else item)
            for name, item in items
        )

    return Frame(taken(frame.items), rows.size, taken(frame.index))
