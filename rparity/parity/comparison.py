"""The one comparer: R's trace beside Python's."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from rparity.parity.compare.outcome import Fault, Outcome, compare_visits
from rparity.parity.compare.pairing import Pairing, pair_values
from rparity.parity.compare.pieces import ONLY_IN_PYTHON, ONLY_IN_R
from rparity.parity.compare.planting import plant_errors
from rparity.parity.compare.reconciliation import reconcile_frames
from rparity.parity.compare.rule_check import check_rules
from rparity.parity.compare.wording import compared_value, summarise
from rparity.parity.content import Uncaptured
from rparity.parity.diagnose.diagnosis import Diagnoser
from rparity.parity.rules import Rules
from rparity.parity.trace import Trace
from rparity.results.base import Verdict
from rparity.results.parity import Diagnosis, FirstDivergence, NotCovered, Parity, Side

MAX_DIAGNOSES = 20
MAX_GAPS_IN_A_VALUE = 20


@dataclass(frozen=True)
class Comparison:
    parity: Parity
    first_divergence: FirstDivergence | None

    @property
    def verdict(self) -> Verdict:
        return self.parity.derived_verdict()


def compare(
    r: Trace, python: Trace, rules: Rules | None = None, *, in_step: Collection[str] = (), reconcile: bool = True
) -> Comparison:
    """`in_step` names values that have one row for each turn of a loop: the earliest row diverges first."""
    rules = rules or Rules()
    check_rules(rules, r, python)
    pairing = pair_values(r, python, rules)
    outcomes = [compare_visits(left, right, rules.about(left[0].name)) for left, right in pairing.pairs]
    compared = [outcome for outcome in outcomes if outcome.cells or outcome.faults]
    diverging = _in_order_of_divergence(compared, r, in_step)
    diagnoser = Diagnoser(r, python, compared)
    follows = {
        outcome: diagnoser.made_from(fault, [o for o, _ in diverging[:k]])
        for k, (outcome, fault) in enumerate(diverging)
    }
    roots = [(outcome, fault) for outcome, fault in diverging if not follows[outcome]][:MAX_DIAGNOSES]
    diagnoses = {outcome: diagnoser.diagnose(outcome, fault) for outcome, fault in roots}
    parity = Parity(
        values=[compared_value(outcome, diagnoses.get(outcome), follows.get(outcome)) for outcome in compared],
        not_covered=[*(gap for outcome in outcomes for gap in _gaps(outcome)), *_unpaired(pairing)],
        reconciliations=reconcile_frames(compared) if reconcile else [],
        planted_errors=plant_errors(compared),
    )
    return Comparison(parity, _first_divergence(*roots[0], diagnoses[roots[0][0]]) if roots else None)


def _in_order_of_divergence(outcomes: list[Outcome], r: Trace, in_step: Collection[str]) -> list[tuple[Outcome, Fault]]:
    """Each value that differs, with its first fault."""
    order = {id(value): k for k, value in enumerate(r.values)}
    loop = min((k for k, value in enumerate(r.values) if value.name in in_step), default=0)

    def moment(fault: Fault) -> tuple[int, int, int]:
        made = order[id(fault.r)]
        return (loop, fault.row, made) if fault.r.name in in_step else (made, 0, 0)

    firsts = [(outcome, min(faults, key=moment)) for outcome in outcomes if (faults := outcome.unexcused)]
    return sorted(firsts, key=lambda first: moment(first[1]))


def _first_divergence(outcome: Outcome, fault: Fault, diagnosis: Diagnosis | None) -> FirstDivergence:
    return FirstDivergence(
        name=fault.r.name,
        line=fault.r.source.line,
        python_name=fault.python.name,
        r_source=fault.r.source,
        python_source=fault.python.source,
        summary=summarise(outcome, fault),
        cell=fault.cells(1)[0],
        **(diagnosis.model_dump() if diagnosis else {"cause": None}),
    )


def _gaps(outcome: Outcome) -> Iterator[NotCovered]:
    sources = {"r": outcome.r[-1].source, "python": outcome.python[-1].source}
    name = outcome.r[0].name
    for gap in outcome.gaps[:MAX_GAPS_IN_A_VALUE]:
        yield NotCovered(name=gap.path, side=gap.side, source=sources[gap.side], reason=_sentence(gap.reason))
    if (more := len(outcome.gaps) - MAX_GAPS_IN_A_VALUE) > 0:
        yield NotCovered(
            name=name, side="r", source=sources["r"], reason=f"{more:,} more of its parts are not covered."
        )
    if not (outcome.cells or outcome.faults or outcome.gaps):
        yield NotCovered(name=name, side="r", source=sources["r"], reason="It is empty on both sides.")


def _unpaired(pairing: Pairing) -> Iterator[NotCovered]:
    sides: tuple[tuple[Side, list, str], ...] = (
        ("r", pairing.only_r, ONLY_IN_R),
        ("python", pairing.only_python, ONLY_IN_PYTHON),
    )
    for side, groups, unpaired in sides:
        for *_, value in groups:
            reason = _sentence(value.content.reason) if isinstance(value.content, Uncaptured) else unpaired
            yield NotCovered(name=value.name, side=side, source=value.source, reason=reason)


def _sentence(reason: str) -> str:
    return reason if reason.endswith(".") else f"Not captured: {reason}."
