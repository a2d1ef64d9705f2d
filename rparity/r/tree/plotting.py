"""A drawing of a tree."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes

from rparity.errors import InputError
from rparity.r.arguments import Doubles
from rparity.r.tree.parts import children, depths, is_inner

MOST_LEAVES = 200
INCHES_A_LEAF, INCHES_A_LEVEL = 1.35, 1.35
LABEL_WIDTH, LABEL_LINES = 20, 3
# Users' labels are text, never matplotlib's mathematics.
TEXT: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": 8, "parse_math": False}


def draw_tree(
    frame: pd.DataFrame,
    labels: list[str],
    classes: Sequence[str] | None,
    probabilities: Doubles | None,
    digits: int,
    axes: Axes | None,
) -> Axes:
    """Leaves stand side by side, each parent midway above its children, and each rule on the branch that it names."""
    inner, (left, right), down = is_inner(frame), children(frame), depths(frame)
    leaf_count = int(np.count_nonzero(~inner))
    if leaf_count > MOST_LEAVES:
        raise InputError(f"The tree has {leaf_count:,} leaves, and a plot holds {MOST_LEAVES}. Prune it first.")
    if axes is None:
        size = (INCHES_A_LEAF * max(leaf_count, 2), INCHES_A_LEVEL * (down.max() + 1))
        axes = pyplot.subplots(figsize=size, layout="constrained")[1]
    across = np.cumsum(~inner) - 0.5
    for at in np.flatnonzero(inner)[::-1]:
        across[at] = (across[left[at]] + across[right[at]]) / 2
        for child in (left[at], right[at]):
            axes.plot(across[[at, child, child]], down[[at, at, child]] + [0.25, 0.25, 0], color="0.6", linewidth=1)
            rule = textwrap.fill(labels[child].replace(",", ", "), LABEL_WIDTH, max_lines=LABEL_LINES, placeholder=" …")
            axes.text(across[child], down[child] - 0.46, rule, bbox={"color": "white", "pad": 1}, **TEXT)
        axes.plot(across[[at, at]], down[at] + np.array([0, 0.25]), color="0.6", linewidth=1)
    for at, (value, count) in enumerate(zip(frame["yval"], frame["n"], strict=True)):
        if classes is None or probabilities is None:
            answer, colour = np.format_float_positional(value, digits + 1, fractional=False, trim="-"), "C0"
        else:
            code = int(value) - 1
            answer, colour = f"{classes[code]} ({probabilities[at, code]:.{digits}f})", f"C{code}"
        box = {"boxstyle": "round", "edgecolor": colour, "facecolor": "white", "linewidth": 1 if inner[at] else 2}
        axes.text(across[at], down[at], f"{answer}\nn = {count:,}", bbox=box, **TEXT)
    axes.set(xlim=(0, leaf_count), ylim=(down.max() + 0.3, -0.3))
    axes.set_axis_off()
    return axes
