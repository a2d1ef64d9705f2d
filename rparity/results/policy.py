"""The policy that a validation was judged by, and its traffic lights, in results.json."""

from typing import Literal

from rparity.results.base import Colour, Part

Correction = Literal["bonferroni", "none"]


class Limits(Part):
    """Past `watch`, `amber` and `red` a test raises a finding of low, medium and high severity. Null is off.

    A test with a p-value also needs it below `significance`, and for red below `red_significance`.
    """

    watch: float | None = None
    amber: float | None = None
    red: float | None = None
    significance: float | None = None
    red_significance: float | None = None


class Policy(Part):
    """`file` is null for the default policy. `window` is 0 where the number of periods decides it."""

    name: str
    file: str | None = None
    correction: Correction
    window: int
    tests: dict[str, Limits]


class Light(Part):
    """One row of the traffic-light table. A null `colour` is not tested, and `reading` then says why.

    `scores` has each score's own colour, and `tests` the policy's tests that were applied.
    """

    name: str
    colour: Colour | None
    reading: str
    scores: dict[str, Colour] = {}
    tests: list[str] = []
