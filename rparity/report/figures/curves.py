"""ROC curves and calibration plots: a panel for each model, a line for each sample."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rparity.report.figures.canvas import GREY, add_legend, line_style, panels, vector
from rparity.results.validation import ModelValidation

MARGIN = 0.02
# Past this many samples, the dashes repeat, and markers tell the curves apart.
DISTINCT_DASHES = 4


@vector
def roc_curves(models: dict[str, ModelValidation]) -> Figure:
    figure, axes = panels(list(models), "False positive rate", "True positive rate")
    lines = {}
    for panel, model in zip(axes, models.values(), strict=True):
        _diagonal(panel, 1)
        marked = {"markevery": 0.2} if len(model.samples) > DISTINCT_DASHES else {"marker": ""}
        for index, sample in enumerate(model.samples):
            points = sample.roc.false_positive_rate, sample.roc.true_positive_rate
            (lines[sample.name],) = panel.plot(*points, **line_style(index) | marked)
    add_legend(figure, lines)
    return figure


@vector
def calibration_plots(models: dict[str, ModelValidation]) -> Figure:
    """The bars are drawn for a model's headline sample only, as those of several would hide each other."""
    figure, axes = panels(list(models), "Mean predicted probability", "Observed event rate")
    lines = {}
    for panel, model in zip(axes, models.values(), strict=True):
        highest = 0.0
        for index, sample in enumerate(model.samples):
            if sample.calibration is None:
                continue
            bands, style = sample.calibration.bands, line_style(index)
            predicted, observed = [band.predicted for band in bands], [band.observed for band in bands]
            (lines[sample.name],) = panel.plot(predicted, observed, linewidth=0.8, markersize=2.5, **style)
            highest = max(highest, *predicted, *observed)
            if sample.name == model.sample:
                lower, upper = zip(*(band.observed_ci for band in bands), strict=True)
                panel.vlines(predicted, lower, upper, color=style["color"], linewidth=0.5)
                highest = max(highest, *upper)
        # Rare events, such as defaults, would otherwise all sit in one corner.
        _diagonal(panel, 1 if highest > 0.5 or highest == 0 else highest * 1.05)
    add_legend(figure, lines)
    return figure


def _diagonal(panel: Axes, top: float) -> None:
    limits = (-MARGIN * top, (1 + MARGIN) * top)
    panel.plot([0, top], [0, top], color=GREY, linewidth=0.5, zorder=1)
    panel.set(xlim=limits, ylim=limits)
    panel.locator_params(nbins=4, steps=[1, 2, 5, 10])
