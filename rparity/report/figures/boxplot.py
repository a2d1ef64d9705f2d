"""The boxplot of each model's Ginis, from R's hinges, in the colours and on the scale of the article."""

import io
from itertools import cycle
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rparity.report.figures.canvas import INK, house_style, label, new_figure, vector
from rparity.results.study import Box, Study

# R's "red", "green", "royalblue2" and "brown", recycled as R recycles them.
COLOURS = ("#ff0000", "#00ff00", "#436eee", "#a52a2a")
# The script's png() is 400 by 700 pixels, at this resolution, for four models.
DOTS_PER_INCH = 120
PNG_PIXELS = (400, 700)
PIXELS_PER_FURTHER_MODEL = 70


def boxplot_png(study: Study) -> bytes:
    width, height = PNG_PIXELS
    width += PIXELS_PER_FURTHER_MODEL * max(len(study.models) - len(COLOURS), 0)
    png = io.BytesIO()
    with house_style():
        figure = new_figure(height / DOTS_PER_INCH, width / DOTS_PER_INCH)
        axes = figure.add_subplot()
        _draw(axes, study, "vertical")
        axes.set_ylim(_scale(study))
        axes.set_ylabel("Gini", fontsize=11)
        axes.tick_params(labelsize=10)
        axes.tick_params("x", rotation=90)
        axes.spines[:].set_visible(True)
        figure.savefig(png, format="png", dpi=DOTS_PER_INCH, metadata={"Software": None})
    return png.getvalue()


@vector
def boxplot(study: Study, compact: bool = False) -> Figure:
    """The report's lies on its side, so that long names can be read."""
    lines = max(label(model.name).count("\n") + 1 for model in study.models)
    margin, row = (0.45, 0.2) if compact else (0.8, 0.26)
    figure = new_figure(margin + max(row, 0.135 * lines) * len(study.models))
    axes = figure.add_subplot()
    _draw(axes, study, "horizontal")
    axes.set(xlim=_scale(study), xlabel="Gini")
    axes.invert_yaxis()
    axes.grid(axis="x")
    return figure


def _draw(axes: Axes, study: Study, orientation: Literal["vertical", "horizontal"]) -> None:
    drawn = axes.bxp(
        [_statistics(model.name, model.box) for model in study.models],
        orientation=orientation,
        widths=0.7,
        patch_artist=True,
        boxprops={"linewidth": 0.6},
        medianprops={"color": INK, "linewidth": 1.6, "solid_capstyle": "butt"},
        whiskerprops={"linestyle": "--", "linewidth": 0.6},
        capprops={"linewidth": 0.6},
        flierprops={"markersize": 3.5, "markeredgewidth": 0.5},
    )
    for box, colour in zip(drawn["boxes"], cycle(COLOURS)):
        box.set_facecolor(colour)


def _statistics(name: str, box: Box) -> dict[str, object]:
    return {
        "label": label(name),
        "whislo": box.lower_whisker,
        "q1": box.lower_hinge,
        "med": box.median,
        "q3": box.upper_hinge,
        "whishi": box.upper_whisker,
        # Outliers closer than this would be drawn on the same spot.
        "fliers": sorted({round(outlier, 3) for outlier in box.outliers}),
    }


def _scale(study: Study) -> tuple[float, float]:
    """From 0 to 1 with a margin, and lower only where a negative Gini would be hidden."""
    lowest = min(min([model.box.lower_whisker, *model.box.outliers]) for model in study.models)
    return min(lowest, 0) - 0.02, 1.02
