"""What results.json keeps of the earlier validation given with --previous."""

from datetime import datetime

from rparity.results.base import Colour, Finding, Part
from rparity.results.rates import Grade


class PreviousModel(Part):
    """`name` is the score's name in the earlier run."""

    name: str
    rows: int
    events: int
    observed: float
    pd: float | None
    auc: float
    gini: float
    ks: float
    brier: float | None
    grades: list[Grade] = []


class Previous(Part):
    """`closed` findings were tested again and are gone. This run had no test for those `not_retested`."""

    run_id: str
    created: datetime
    file: str
    same_policy: bool
    models: dict[str, PreviousModel]
    lights: dict[str, Colour]
    closed: list[Finding]
    not_retested: list[Finding]
