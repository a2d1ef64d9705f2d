"""Trying each cause's signature on a difference. A wrong cause is worse than none."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from rparity.parity.compare.names import INTERCEPT
from rparity.parity.compare.outcome import Fault, Outcome
from rparity.parity.compare.pieces import Strip
from rparity.parity.content import Frame
from rparity.parity.diagnose.case import Case
from rparity.parity.diagnose.draws import forest_engine, random_stream
from rparity.parity.diagnose.fits import Fits, fits_behind
from rparity.parity.diagnose.fitting import penalty, separation, stopping_rule
from rparity.parity.diagnose.inference import inference_convention
from rparity.parity.diagnose.lineage import Lineage
from rparity.parity.diagnose.missing import missing_values
from rparity.parity.diagnose.positions import index_base
from rparity.parity.diagnose.precision import rounding, single_precision
from rparity.parity.diagnose.quantiles import quantile_rule
from rparity.parity.diagnose.rows import rows_differ
from rparity.parity.diagnose.scores import direction, hard_labels, threshold_rule
from rparity.parity.diagnose.spread import mad_scale, sd_denominator
from rparity.parity.diagnose.terms import aliased_columns, contrasts, event_level, no_intercept, reference_level
from rparity.parity.trace import Trace
from rparity.results.parity import Diagnosis

Signature = Callable[[Case, Fits | None], Diagnosis | None]

# Exact identities come first. Then the causes follow the flow of a script, as an early fault shows in all
# that comes after it: which rows, which model, how it was solved, what was inferred.
SIGNATURES: tuple[Signature, ...] = (
    index_base, sd_denominator, mad_scale, quantile_rule, rounding, threshold_rule, hard_labels,
    event_level, direction,
    random_stream, rows_differ,
    aliased_columns, missing_values, no_intercept, reference_level, contrasts,
    penalty, separation, forest_engine,
    inference_convention, single_precision, stopping_rule,
)  # fmt: skip
MAX_RECORD_LENGTH = 30


class Diagnoser:
    def __init__(self, r: Trace, python: Trace, outcomes: Sequence[Outcome]) -> None:
        self.r, self.python, self.outcomes = r, python, outcomes
        self.agreed = {
            id(value) for outcome in outcomes if not outcome.faults for value in (*outcome.r, *outcome.python)
        }

    def made_from(self, fault: Fault, earlier: Sequence[Outcome]) -> str | None:
        """The name of an earlier value that differs, and from which this one was made."""
        suspects = {value.name for value in Lineage(fault.r, self.r, self.agreed).suspects[1:]}
        return next((outcome.r[0].name for outcome in earlier if outcome.r[0].name in suspects), None)

    def diagnose(self, outcome: Outcome, fault: Fault) -> Diagnosis | None:
        case = self._case(outcome, fault)
        # A signature tries arithmetic on numbers of any sort; a NaN that results means that it does not fit.
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            return self._in_the_data(case) or next(filter(None, map(_first_signature, _readings(case))), None)

    def _case(self, outcome: Outcome, fault: Fault) -> Case:
        return Case(
            outcome, fault, Lineage(fault.r, self.r, self.agreed), Lineage(fault.python, self.python, self.agreed)
        )

    def _in_the_data(self, case: Case) -> Diagnosis | None:
        """A data frame that gains a column later on is ordered after the values that were made from it."""
        suspects = {id(value) for value in case.r.suspects[1:]}
        for outcome in self.outcomes:
            if id(outcome.r[0]) not in suspects or not isinstance(outcome.r[0].content, Frame) or not outcome.unexcused:
                continue
            fault = outcome.unexcused[0]
            part = fault.piece.place.part
            if (part is None or case.r.uses(part)) and (found := _first_signature(self._case(outcome, fault))):
                evidence = (
                    f"It is made from `{fault.r.name}`, which differs at {fault.cells(1)[0].path}. {found.evidence}"
                )
                return found.model_copy(update={"evidence": evidence})
        return None


def _readings(case: Case) -> Iterator[Case]:
    """The fault as a whole; then, in a short record of results that may each differ their own way, the first."""
    yield case
    strip, fault = case.fault.piece, case.fault
    if isinstance(strip, Strip) and 1 < len(strip.r) <= MAX_RECORD_LENGTH:
        names = strip.layout.names[0]
        if names and INTERCEPT not in names and strip.layout.role in (None, "mapping") and len(strip.layout.shape) == 1:
            only = np.array([fault.first_position])
            alone = replace(strip, layout=strip.layout.take(0, only), python=strip.python.take(only))
            yield replace(case, fault=replace(fault, piece=alone, positions=np.array([0])))


def _first_signature(case: Case) -> Diagnosis | None:
    fits = fits_behind(case)
    return next((found for signature in SIGNATURES if (found := signature(case, fits))), None)
