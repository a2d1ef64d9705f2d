"""One side of a cut between two classes, as three numbers: the weight of each class, and their scaled total.

They stay in registers, which makes these searches several times as fast as the one among more classes.
"""

from rparity.r.compiling import inlined
from rparity.r.tree.kernels.impurity import impurity_term
from rparity.r.tree.kernels.layout import LEFT, RIGHT

Side = tuple[float, float, float]
Scales = tuple[float, float]
EMPTY = (0.0, 0.0, 0.0)


@inlined
def side_of_row(signed_weight: float, scales: Scales) -> Side:
    # One of the two is 0, which changes no sum.
    second = max(signed_weight, 0.0)
    first = second - signed_weight
    return first, second, scales[0] * first + scales[1] * second


@inlined
def joined(side: Side, part: Side) -> Side:
    return side[0] + part[0], side[1] + part[1], side[2] + part[2]


@inlined
def without(side: Side, part: Side) -> Side:
    return side[0] - part[0], side[1] - part[1], side[2] - part[2]


@inlined
def _term(side: Side, true: int, scales: Scales, by_information: bool) -> float:
    return impurity_term(scales[true] * side[true] / side[2], side[2], by_information)


@inlined
def impurity_of_all(side: Side, scales: Scales, by_information: bool) -> float:
    return _term(side, 0, scales, by_information) + _term(side, 1, scales, by_information)


@inlined
def cut_impurity(moved: Side, unmoved: Side, scales: Scales, by_information: bool) -> float:
    first = _term(moved, 0, scales, by_information) + _term(unmoved, 0, scales, by_information)
    return first + _term(moved, 1, scales, by_information) + _term(unmoved, 1, scales, by_information)


@inlined
def moved_side(moved: Side, unmoved: Side, scales: Scales) -> int:
    """Of the moved rows: left if they have the lower share of the second class."""
    return LEFT if scales[1] * moved[1] / moved[2] < scales[1] * unmoved[1] / unmoved[2] else RIGHT
