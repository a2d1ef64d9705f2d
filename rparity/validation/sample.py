"""The input of every statistic here."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rparity.errors import InputError


@dataclass(frozen=True)
class Sample:
    """Rows that one model scored. An outcome is True for the event."""

    name: str
    outcomes: NDArray[np.bool_]
    scores: NDArray[np.float64]

    def __post_init__(self) -> None:
        if self.outcomes.dtype != np.bool_ or self.outcomes.shape != self.scores.shape:
            raise InputError(f"Sample {self.name!r} needs one True or False outcome for each score.")
        if not np.isfinite(self.scores).all():
            raise InputError(f"Sample {self.name!r} has a score that is missing or infinite.")
        if self.outcomes.all() or not self.outcomes.any():
            raise InputError(
                f"Sample {self.name!r} has {'only' if self.outcomes.any() else 'no'} events, so nothing can "
                "be ranked in it. Each sample needs rows of both outcomes."
            )
