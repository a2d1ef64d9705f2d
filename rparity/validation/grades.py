"""The back-test of each rating grade, and the concentration of rows among the grades."""

import math

import numpy as np
from scipy import stats

from rparity.results.rates import Grade
from rparity.results.rating import Concentration
from rparity.validation.rates import GroupRates, higher_rate_p
from rparity.validation.sample import Doubles, Groups, Rows


def back_test(rows: Rows, grades: Groups, probability: bool) -> list[Grade]:
    """Each grade that has rows, the best first. With `probability`, the scores of `rows` are PDs."""
    rates = GroupRates(rows, grades, probability)
    held = np.flatnonzero(rates.rows).tolist()
    tested = []
    for count, grade in enumerate(held):
        order_p, against = min(
            ((higher_rate_p(rates.whole_counts(better), rates.whole_counts(grade)), better) for better in held[:count]),
            default=(None, None),
        )
        tested.append(
            Grade(
                grade=grades.labels[grade],
                share=rates.weight[grade] / rates.weight.sum(),
                order_p=order_p,
                order_against=None if against is None else grades.labels[against],
                **rates.group_fields(grade),
            )
        )
    return tested


def has_one_score_a_grade(scores: Doubles, grades: Groups) -> bool:
    return all(np.ptp(scores[members]) == 0 for members in grades.members() if members.size)


def concentration(rows: Rows, grades: Groups) -> Concentration | None:
    """Of at least two grades; None where no row has one."""
    if not (amounts := grades.totals(rows.mass)).any():
        return None
    shares = amounts / amounts.sum()
    cv = math.sqrt(shares.size * ((shares - 1 / shares.size) ** 2).sum())
    measured = {"shares": shares.tolist(), "rows": int(grades.totals().sum())}
    return concentration_of(rows.name, cv, shares.size).model_copy(update=measured)


def concentration_of(source: str, cv: float, grades: int) -> Concentration:
    herfindahl = (cv**2 + 1) / grades
    index = 1 + math.log(herfindahl) / math.log(grades)
    return Concentration(source=source, shares=[], cv=cv, herfindahl=herfindahl, index=index)


def concentration_p_value(current: float, initial: float, grades: int) -> float | None:
    """From two coefficients of variation. A small p-value says that concentration has risen."""
    if not current:
        return None
    return float(
        stats.norm.sf(math.sqrt(grades - 1) * (current - initial) / math.sqrt(current**2 * (0.5 + current**2)))
    )
