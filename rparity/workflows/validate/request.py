"""What the user asks of `rparity validate`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rparity.tables.options import ReadOptions


@dataclass(frozen=True)
class Request:
    """Columns and values are as typed. `lower_is_event` lists the scores that point downwards."""

    file: Path
    target: str
    scores: Sequence[str]
    sample: str | None = None
    baseline: str | None = None
    event: str | None = None
    lower_is_event: Sequence[str] = ()
    calibrate: bool = True
    reading: ReadOptions = field(default_factory=ReadOptions)
