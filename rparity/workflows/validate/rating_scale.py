"""What is measured of the grades themselves, whatever the score."""

import math

import numpy as np

from rparity.errors import InputError
from rparity.results.document import Results
from rparity.results.rating import Concentration, RatingScale
from rparity.validation.grades import concentration, concentration_of, concentration_p_value
from rparity.validation.migration import migration
from rparity.validation.portfolio import Part
from rparity.workflows.validate.groups import ALL_ROWS
from rparity.workflows.validate.reading import ScoredRows

STATED = "as stated"


def rating_scale(data: ScoredRows, initial_cv: float | None, earlier: Results | None) -> RatingScale | None:
    portfolio, rows = data.portfolio, data.rows(data.scores[0])
    if (grades := portfolio.grades) is None:
        return None
    count = len(grades.labels)

    def measured(part: Part | None) -> Concentration | None:
        return concentration(rows.take(part.rows, part.name), grades.take(part.rows)) if part else None

    current = measured(portfolio.current) or measured(Part(ALL_ROWS, np.ones(rows.size, dtype=bool)))
    assert current is not None  # every grade has rows
    initial = measured(portfolio.initial) or _earlier(earlier, grades.labels)
    if initial_cv is not None:
        if not 0 <= initial_cv <= math.sqrt(count - 1):
            raise InputError(
                f"--initial-cv is {initial_cv:g}, but for {count} grades it lies from 0 to {math.sqrt(count - 1):.3f}."
            )
        initial = concentration_of(STATED, initial_cv, count)
    periods = portfolio.periods
    moves = None
    if data.obligors is not None and periods:
        moves = migration(rows, grades, periods, data.obligors) if periods.labels[1:] else None
        if moves is None or moves.unchanged is None:
            raise InputError(
                f"--id: no value of column {data.description.columns['id']!r} has a grade in two periods in a row, so "
                "there is no migration to measure. It must name the obligor, not the row."
            )
    return RatingScale(
        grades=grades.labels,
        order=data.grade_order,
        concentration=current,
        initial_concentration=initial,
        concentration_p_value=concentration_p_value(current.cv, initial.cv, count) if initial else None,
        migration=moves,
    )


def _earlier(earlier: Results | None, grades: list[str]) -> Concentration | None:
    """The initial concentration that the last validation used, or else its own, if the scale is the same."""
    if earlier is None or (scale := earlier.rating_scale) is None or scale.grades != grades:
        return None
    own = scale.concentration.model_copy(update={"source": f"the run of {earlier.created:%Y-%m-%d}"})
    return scale.initial_concentration or own
