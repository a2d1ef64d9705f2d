"""The cubic spline of Forsythe, Malcolm and Moler (1977), which is the default of R's `spline`."""

import numpy as np

from rparity.r.arguments import Doubles


def fmm_spline(x: Doubles, y: Doubles, at: Doubles) -> Doubles:
    """Interpolate three or more points, `x` ascending.

    At each end the third derivative is that of the cubic through the four nearest points.
    """
    widths = np.diff(x)
    slopes = np.diff(y) / widths
    thirds = np.diff(np.diff(slopes) / (x[2:] - x[:-2])) / (x[3:] - x[:-3]) if len(x) > 3 else np.zeros(1)
    # The unknowns are a sixth of the second derivative at each point.
    diagonal = [-widths[0], *2 * (widths[:-1] + widths[1:]), -widths[-1]]
    system = np.diag(diagonal) + np.diag(widths, 1) + np.diag(widths, -1)
    known = [thirds[0] * widths[0] ** 2, *np.diff(slopes), -thirds[-1] * widths[-1] ** 2]
    bends = np.linalg.solve(system, known)

    piece = np.clip(np.searchsorted(x, at, side="right") - 1, 0, len(x) - 2)
    width, left, right, run = widths[piece], bends[piece], bends[piece + 1], at - x[piece]
    slope = slopes[piece] - width * (right + 2 * left)
    return y[piece] + run * (slope + run * (3 * left + run * (right - left) / width))
