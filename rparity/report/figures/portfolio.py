"""A score by grade and by segment. A group whose light is not green is ringed, so that it shows in greyscale."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rparity.report.figures.canvas import GREY, NAVY, RED, RULE, add_legend, label, new_figure, vector
from rparity.report.figures.rate_axis import RateAxis
from rparity.results.rates import Grade, Group, Segment
from rparity.results.rating import RatingScale

OBSERVED, PD, FLAGGED = "Observed rate, with its 95% interval", "PD", "Amber or red"
PD_COLOUR = "#b5651d"
CHARACTERS_ACROSS = 90


@vector
def grade_rates(grades: list[Grade]) -> Figure:
    figure = new_figure(2.5)
    axes = figure.add_subplot()
    scale = _scale(grades)
    lines = _draw_rates(axes, grades, scale, upright=True)
    scale.apply(axes, "y")
    _name_grades(axes, [grade.grade for grade in grades])
    axes.set_ylabel("Rate, on a log scale" if scale.is_log else "Rate")
    add_legend(figure, lines)
    return figure


@vector
def grade_shares(scale: RatingScale) -> Figure:
    figure = new_figure(1.7)
    axes = figure.add_subplot()
    measured = [one for one in (scale.initial_concentration, scale.concentration) if one and one.shares]
    width, bars = 0.8 / len(measured), {}
    for count, (one, colour) in enumerate(zip(measured, (RULE, NAVY)[-len(measured) :], strict=True)):
        places = [place - 0.4 + width * (count + 0.5) for place in range(len(scale.grades))]
        bars[one.source] = axes.bar(places, one.shares, width, color=colour, edgecolor=NAVY, linewidth=0.4)
    _name_grades(axes, scale.grades)
    axes.set_ylabel("Share of rows")
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(xmax=1, decimals=0))
    add_legend(figure, bars if len(bars) > 1 else {})
    return figure


@vector
def segment_rates(segments: list[Segment]) -> Figure:
    figure = new_figure(0.6 + 0.165 * max(len(segments), 4))
    rates, aucs = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    scale, places = _scale(segments), range(len(segments))
    lines = _draw_rates(rates, segments, scale, upright=False)
    scale.apply(rates, "x", most_ticks=6)
    rates.set_yticks(places, [label(segment.segment, width=30, lines=1) for segment in segments])
    rates.set(ylim=(len(segments) - 0.5, -0.5), xlabel="Rate, on a log scale" if scale.is_log else "Rate")
    ends = [segment.auc_ci or (math.nan, math.nan) for segment in segments]
    aucs.hlines(places, *zip(*ends, strict=True), color=NAVY, linewidth=0.6)
    aucs.plot([_or_nan(segment.auc) for segment in segments], places, "o", color=NAVY)
    expected = [_or_nan(segment.expected_auc) for segment in segments]
    (lines["Expected AUC"],) = aucs.plot(expected, places, "D", color=GREY, markerfacecolor="none", markeredgewidth=0.7)
    aucs.axvline(0.5, color=GREY, linewidth=0.6)
    aucs.set_xlabel("AUC")
    for axes in (rates, aucs):
        axes.grid()
    add_legend(figure, lines)
    return figure


def ring(axes: Axes, x: Sequence[float], y: Sequence[float], size: float = 8) -> Line2D:
    return axes.plot(x, y, "s", color=RED, markerfacecolor="none", markersize=size, markeredgewidth=1, clip_on=False)[0]


def is_flagged(group: Group) -> bool:
    return group.light in ("amber", "red")


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value


def _scale(groups: Sequence[Group]) -> RateAxis:
    ends = (end for group in groups for end in (group.observed, group.observed_ci[1]))
    return RateAxis((group.pd or group.observed for group in groups), ends)


def _draw_rates(axes: Axes, groups: Sequence[Group], scale: RateAxis, upright: bool) -> dict[str, Line2D]:
    def turned(places: Sequence[float], values: Sequence[float]) -> tuple[Sequence[float], Sequence[float]]:
        return (places, values) if upright else (values, places)

    places, observed = range(len(groups)), scale.shown(group.observed for group in groups)
    lower, upper = map(scale.shown, zip(*(group.observed_ci for group in groups), strict=True))
    (axes.vlines if upright else axes.hlines)(places, lower, upper, color=NAVY, linewidth=0.6)
    lines = {OBSERVED: axes.plot(*turned(places, observed), "o", color=NAVY, zorder=3)[0]}
    if groups[0].pd is not None:
        mark: dict[str, Any] = {
            "marker": "_" if upright else "|",
            "markersize": 14 if upright else 8,
            "markeredgewidth": 1.6,
        }
        (lines[PD],) = axes.plot(*turned(places, scale.shown(one.pd for one in groups)), ls="", color=PD_COLOUR, **mark)
    if flagged := [place for place in places if is_flagged(groups[place])]:
        lines[FLAGGED] = ring(axes, *turned(flagged, [observed[place] for place in flagged]))
    return lines


def _name_grades(axes: Axes, names: list[str]) -> None:
    names = [label(name, width=14, lines=1) for name in names]
    crowded = (max(map(len, names)) + 1) * len(names) > CHARACTERS_ACROSS
    axes.set_xticks(range(len(names)), names, rotation=90 if crowded else 0)
    axes.set(xlim=(-0.6, len(names) - 0.4), xlabel="Grade, from the best to the worst")
    axes.grid(axis="y")
