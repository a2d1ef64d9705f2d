"""The event rate of a group of rows beside its PD, in results.json. A PD is a predicted probability of the event."""

from pydantic import ConfigDict

from rparity.results.base import Colour, Part

Interval = tuple[float, float]
# With fewer, a PSI is mostly chance, and the far tail of its chi-square approximation gives false alarms.
MIN_ROWS_FOR_PSI = 200


class Rates(Part):
    """`rows` and `events` count rows of the file. With weights, `weight` is their sum, every rate is weighted, and
    the interval and the tests take the rate as seen in `effective_rows` rows.

    `observed_ci` is the 95% Jeffreys interval. A small `jeffreys_p` or `binomial_p` says that the PD is too low, and
    a small `too_high_p` that it is too high. `light` is the policy's judgement of the gap.
    """

    # `light` is set last, as it depends on how many other groups were tested.
    model_config = ConfigDict(frozen=False)

    rows: int
    events: int
    weight: float | None = None
    effective_rows: float | None = None
    observed: float
    observed_ci: Interval
    jeffreys_p: float | None = None
    binomial_p: float | None = None
    too_high_p: float | None = None
    light: Colour | None = None


class Band(Rates):
    """The rows whose probability is above `lower` and at most `upper`; the first band includes `lower`."""

    lower: float
    upper: float
    predicted: float

    @property
    def pd(self) -> float:
        return self.predicted


class Group(Rates):
    """`pd` is the mean PD, and null, like the tests, for a score that is no probability."""

    pd: float | None = None


class Grade(Group):
    """`order_p` is the smallest one-sided p-value that a better grade, `order_against`, has a higher event rate."""

    grade: str
    share: float
    order_p: float | None = None
    order_against: str | None = None


class RankedGroup(Group):
    """A group with its AUC, which is null unless it has both outcomes. `psi` is against the initial rows.

    `psi_rows` is the effective number of rows a period, on the smaller side of that comparison.
    """

    auc: float | None = None
    auc_ci: Interval | None = None
    auc_error: float | None = None
    gini: float | None = None
    ks: float | None = None
    brier: float | None = None
    psi: float | None = None
    psi_p_value: float | None = None
    psi_rows: float | None = None


class Period(RankedGroup):
    period: str


class Trend(Part):
    """One segment through the periods, for plotting. Each item pools `step` of `ScoredData.periods`.

    `periods` counts those in which the segment has rows.
    """

    periods: int
    step: int
    observed: list[float | None]
    pd: list[float | None]


class Segment(RankedGroup):
    """`expected_auc` is what the segment's scores would reach if they meant there what they mean in all rows.

    `psi` is between the segment's own initial and current rows. `worst_periods` are the few of its periods in which
    the PD most looks too low, and `recent` is the segment in the last window of periods.
    """

    segment: str
    expected_auc: float | None = None
    trend: Trend | None = None
    recent: Period | None = None
    worst_periods: list[Period] = []


class LeftOut(Part):
    """The rows that have an outcome but no score. `p_value` is of Fisher's two-sided test against the rest."""

    rows: int
    events: int
    observed: float
    observed_in_scored: float
    p_value: float
