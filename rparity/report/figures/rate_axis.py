"""An axis of rates in percent. It is logarithmic where they span much, as PDs from 0.1% to 25% do."""

import math
from collections.abc import Iterable
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

# Past this ratio of the largest to the smallest, the lower half of a linear axis is one blot.
WIDE_SPAN = 15
# Where the event is common, the log scale would squeeze the rows that matter.
COMMON_RATE = 0.25
LOWEST_SHOWN = 1e-6


class RateAxis:
    """`typical` values choose the scale, and `others` only have to fit on it."""

    def __init__(self, typical: Iterable[float], others: Iterable[float] = ()) -> None:
        chosen = sorted(value for value in typical if value > 0)
        values = [*chosen, *(value for value in others if value > 0)] or [1.0]
        self.is_log = bool(chosen) and chosen[-1] > WIDE_SPAN * chosen[0] and chosen[len(chosen) // 2] < COMMON_RATE
        if self.is_log:
            self.floor = max(min(values) / 1.6, LOWEST_SHOWN)
            self.limits = (self.floor / 1.25, max(values) * 1.3)
        else:
            self.floor = 0.0
            self.limits = (-0.02 * max(values), 1.05 * max(values))

    def shown(self, values: Iterable[float | None]) -> list[float]:
        """A rate of 0 has no place on a log scale, so it is drawn at the floor. None leaves a gap."""
        return [math.nan if value is None else max(value, self.floor) for value in values]

    def apply(self, axes: Axes, side: Literal["x", "y"], most_ticks: int = 8) -> None:
        axes.set(**{f"{side}scale": "log" if self.is_log else "linear", f"{side}lim": self.limits})
        axis = axes.xaxis if side == "x" else axes.yaxis
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:z.3g}%"))
        axis.set_minor_locator(NullLocator())
        if not self.is_log:
            axis.set_major_locator(MaxNLocator(min(most_ticks, 5), steps=[1, 2, 5, 10]))
            return
        for steps in ((1, 2, 5), (1, 3), (1,)):
            every = (step * 10.0**power for power in range(-6, 1) for step in steps)
            if len(ticks := [tick for tick in every if self.limits[0] <= tick <= min(self.limits[1], 1)]) <= most_ticks:
                break
        axis.set_major_locator(FixedLocator(ticks))
