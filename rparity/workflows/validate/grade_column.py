"""The grade column: every grade has rows to test, and they come in order."""

import numpy as np

from rparity.errors import InputError, suggestion
from rparity.tables.table import Table
from rparity.validation.sample import Groups
from rparity.workflows.validate import groups
from rparity.workflows.validate.grade_order import in_own_order
from rparity.workflows.validate.request import Request
from rparity.workflows.validate.scores import Score


def read_grades(table: Table, column: str, request: Request, scores: list[Score]) -> tuple[Groups, str]:
    grades = groups.grade_groups(table, column)
    usable = grades.take(np.logical_or.reduce([score.rows for score in scores])).totals()
    for empty in np.flatnonzero(usable == 0)[:1].tolist():
        raise InputError(
            f"{table.place(int(np.argmax(grades.codes == empty)))}: grade {grades.labels[empty]!r} has no rows that "
            "can be tested: each lacks an outcome, a score or a weight above 0. Mend them, or delete them."
        )
    if request.grade_order is not None:
        return grades.reordered(_stated_order(grades, request.grade_order, column)), "as stated with --grade-order"
    score = scores[0]
    signed = np.where(score.rows, score.values if score.higher_is_event else -score.values, 0)
    return in_own_order(
        grades, grades.totals(signed) / np.maximum(grades.totals(score.rows.astype(float)), 1), score.name
    )


def _stated_order(grades: Groups, text: str, column: str) -> list[int]:
    known, order = [groups.plain(label) for label in grades.labels], []
    for name in map(str.strip, text.split(",")):
        if groups.plain(name) not in known:
            hint = suggestion(name, grades.labels)
            raise InputError(f"--grade-order: grade {name!r} has no rows in column {column!r}. Leave it out.{hint}")
        if (position := known.index(groups.plain(name))) in order:
            raise InputError(f"--grade-order lists grade {name!r} twice.")
        order.append(position)
    if unlisted := [label for position, label in enumerate(grades.labels) if position not in order]:
        raise InputError(
            f"--grade-order does not list {', '.join(map(repr, unlisted))}, which column {column!r} holds."
        )
    return order
