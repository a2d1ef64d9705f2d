"""The three figures that test the claims made for unit weights."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter

from rparity.report.figures.canvas import INK, add_legend, line_style, new_figure, vector
from rparity.results.robustness import GiniCurve, Robustness

MOST_TICKS = 8


@vector
def learning_curves(robustness: Robustness) -> Figure:
    figure = new_figure(3.0)
    holdout, development = figure.subplots(1, 2, sharey=True)
    rows = sorted({point.x for curve in robustness.learning for point in curve.points})
    ticks = rows[:: -(1 + (len(rows) - 1) // MOST_TICKS)] if rows else []
    for axes, sample in ((holdout, "holdout"), (development, "development")):
        lines = _draw_curves(axes, robustness.learning, sample)
        axes.set(xscale="log", xlabel="Development rows", title=f"On the {sample} rows")
        axes.set_xticks(ticks, [f"{tick:,.0f}" for tick in ticks])
        axes.xaxis.set_minor_locator(NullLocator())
    holdout.set_ylabel("Mean Gini")
    add_legend(figure, lines)
    return figure


@vector
def spoiled_rows(robustness: Robustness) -> Figure:
    figure = new_figure(2.4)
    outliers, labels = figure.subplots(1, 2, sharey=True)
    for axes, curves, title in (
        (outliers, robustness.outliers, "Outliers"),
        (labels, robustness.wrong_labels, "Wrong labels"),
    ):
        lines = _draw_curves(axes, curves, "holdout")
        axes.set(xlabel="Share of development rows spoiled", title=title)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(PercentFormatter(xmax=1, decimals=0))
    outliers.set_ylabel("Mean holdout Gini")
    add_legend(figure, lines)
    return figure


@vector
def equal_weights(robustness: Robustness) -> Figure:
    figure = new_figure(2.5)
    correlations = sorted({point.correlation for point in robustness.equal_weights})
    (row,) = figure.subplots(1, len(correlations), sharey=True, squeeze=False)
    lines = {}
    for axes, correlation in zip(row, correlations, strict=True):
        points = [point for point in robustness.equal_weights if point.correlation == correlation]
        predictors = [point.predictors for point in points]
        (lines["The bound, k/96"],) = axes.plot(predictors, [point.bound for point in points], color=INK, linewidth=2)
        for index, (name, losses) in enumerate(
            (
                ("Every weight 0.5", [point.half_simulated for point in points]),
                ("Best common weight", [point.common_simulated for point in points]),
            )
        ):
            (lines[name],) = axes.plot(predictors, losses, **line_style(index))
        axes.set(xlabel="Predictors, k", title=f"Correlation between predictors: {correlation:g}")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid()
    row[0].set(ylabel="Loss of explained variance", ylim=(0, None))
    add_legend(figure, lines)
    return figure


def _draw_curves(axes: Axes, curves: list[GiniCurve], sample: str) -> dict[str, Line2D]:
    lines = {}
    for index, curve in enumerate(curves):
        x, ginis = [point.x for point in curve.points], [getattr(point, sample) for point in curve.points]
        width = 2 if curve.kind == "unit_weights" else 1
        (lines[curve.model],) = axes.plot(x, ginis, linewidth=width, **line_style(index))
    axes.grid()
    return lines
