"""How the rows of a portfolio are divided, and which of them are the initial and the current ones."""

from dataclasses import dataclass
from typing import NamedTuple

from rparity.validation.sample import NO_GROUP, Flags, Groups

# A window is a quarter of the periods, and at most a year of months: one month seldom has events enough for a test.
WINDOWS_IN_HISTORY, LONGEST_WINDOW = 4, 12


class Part(NamedTuple):
    name: str
    rows: Flags


@dataclass(frozen=True)
class Portfolio:
    """`window` is the number of periods that count as the first, and as the last; 0 leaves it to their number."""

    samples: Groups
    grades: Groups | None = None
    periods: Groups | None = None
    segments: Groups | None = None
    samples_in_order: bool = True
    window: int = 0

    def take(self, rows: Flags) -> "Portfolio":
        grades, periods, segments = (
            groups and groups.take(rows) for groups in (self.grades, self.periods, self.segments)
        )
        return Portfolio(self.samples.take(rows), grades, periods, segments, self.samples_in_order, self.window)

    def sample(self, position: int) -> Part:
        return Part(self.samples.labels[position], self.samples.codes == position % len(self.samples.labels))

    @property
    def initial(self) -> Part | None:
        """The baseline sample, or else the first window of periods."""
        return self.sample(0) if self._has_baseline else self._window(last=False)

    @property
    def current(self) -> Part:
        """The last sample, or else the last window of periods."""
        return self.sample(-1) if self._has_baseline else self.recent or self.sample(-1)

    @property
    def recent(self) -> Part | None:
        return self._window(last=True)

    @property
    def _has_baseline(self) -> bool:
        return len(self.samples.labels) > 1 and self.samples_in_order

    def _window(self, last: bool) -> Part | None:
        if self.periods is None or len(self.periods.labels) < 2:
            return None
        labels, codes = self.periods.labels, self.periods.codes
        length = min(self.window, len(labels) // 2) or min(max(len(labels) // WINDOWS_IN_HISTORY, 1), LONGEST_WINDOW)
        start = len(labels) - length if last else 0
        name = labels[start] if length == 1 else f"{labels[start]} to {labels[start + length - 1]}"
        return Part(name, (codes != NO_GROUP) & (codes >= start) & (codes < start + length))
