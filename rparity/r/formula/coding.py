"""Chooses, as R does, whether each factor of a term is coded by contrasts or by a column for every level."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import reduce
from operator import and_

from rparity.r.formula.terms import Term


def full_codings(terms: Sequence[Term], intercept: bool, factors: Collection[int]) -> list[set[int]]:
    """For each term, the factors that get a column for every level.

    A factor needs only contrasts where the term without it is within an earlier term (Chambers and Hastie
    1992, section 2.4). Without an intercept, the first factor gets every level.
    """
    earlier: dict[int, int] = defaultdict(int)  # for each variable, the terms so far that hold it, as bits
    full = []
    for position, term in enumerate(terms):
        full.append(
            {
                variable
                for variable in term
                if variable in factors and not reduce(and_, (earlier[o] for o in term if o != variable), -1)
            }
        )
        for variable in term:
            earlier[variable] |= 1 << position
    if not intercept:
        for term, coded_fully in zip(terms, full, strict=True):
            if in_term := [variable for variable in term if variable in factors]:
                coded_fully.add(in_term[0])
                break
    return full
