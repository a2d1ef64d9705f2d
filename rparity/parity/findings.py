"""What a validator should read of a comparison: its criteria, and its findings."""

from rparity.parity.compare.pieces import ONLY_IN_R
from rparity.parity.compare.wording import listed
from rparity.parity.rules import STD_ERROR_REASON, Rule, Rules
from rparity.results.base import Criterion, Finding
from rparity.results.parity import FirstDivergence, Parity, Tolerance

NO_CAUSE = "No known cause fits these numbers."
NO_CAUSE_MEND = "Read the two statements side by side, and add checkpoint(name, value) before them on both sides."
NOTHING_COMPARED = "No value of the R script has a counterpart in the port, so nothing was compared."
NOTHING_COMPARED_MEND = (
    "Give the values the same names, pair them in a config, or call checkpoint(name, value) on both sides."
)


def headline(first: FirstDivergence) -> str:
    return f"`{first.name}` ({first.r_source}) is the first to differ: {first.summary}."


def explanation(first: FirstDivergence) -> str:
    """The first divergence as plain text, for a test's failure and for JUnit."""
    cause = [f"Cause: {first.cause}. {first.evidence}", f"To mend it: {first.mend}"] if first.cause else [NO_CAUSE]
    return "\n".join(
        [
            headline(first),
            f"  {first.cell.path} is {first.cell.r} in R and {first.cell.python} in Python",
            f"  {first.r_source}: {first.r_source.code}",
            f"  {first.python_source}: {first.python_source.code}",
            *cause,
        ]
    )


def parity_findings(parity: Parity, first: FirstDivergence | None) -> list[Finding]:
    findings = []
    if first:
        where = f"{first.cell.path} is {first.cell.r} in R and {first.cell.python} in Python."
        detail = f"{first.r_source}: {first.summary}. {where} {first.evidence or NO_CAUSE}"
        findings.append(
            _high(first.cause or "difference", f"{first.name} differs from R", detail, first.mend or NO_CAUSE_MEND)
        )
    for value in parity.rated("different"):
        if (found := value.diagnosis) and not (first and value.name == first.name):
            detail = f"{value.r_source}: {value.summary}. {found.evidence}"
            findings.append(_high(found.cause, f"{value.name} differs from R", detail, found.mend))
    if not parity.cells and not first:
        findings.append(_high("nothing-compared", "Nothing was compared", NOTHING_COMPARED, NOTHING_COMPARED_MEND))
    if missed := [error.path for error in parity.planted_errors if not error.caught]:
        detail = f"An error planted in {listed(missed)} was not caught."
        findings.append(
            _high("blind-check", "The check missed a planted error", detail, "Narrow that value's tolerance.")
        )
    for value in parity.rated("accepted"):
        detail = f"{value.r_source}: {value.summary}. The reason given: {value.accepted_reason}"
        title, remedy = f"A difference in {value.name} is accepted", "Confirm that the reason holds."
        findings.append(Finding(id="accepted-difference", severity="medium", title=title, detail=detail, remedy=remedy))
    return findings


def coverage_findings(parity: Parity) -> list[Finding]:
    """For an audit, where the scripts' authors decide what can be paired."""
    compared = {value.name for value in parity.values}
    unpaired = [
        gap.name
        for gap in parity.not_covered
        if gap.side == "r" and gap.name not in compared and gap.reason == ONLY_IN_R
    ]
    if not unpaired or not parity.cells:
        return []
    detail = (
        f"The port has no counterpart of {listed(unpaired)}, "
        f"so the verdict says nothing of {'it' if len(unpaired) == 1 else 'them'}."
    )
    title = "Part of the R script is not covered"
    return [Finding(id="not-covered", severity="low", title=title, detail=detail, remedy=NOTHING_COMPARED_MEND)]


def parity_criteria(rules: Rules, parity: Parity) -> list[Criterion]:
    general = Criterion(name="Every cell", threshold=tolerance_text(rules.tolerance), reason=rules.tolerance.reason)
    of_errors = {
        Criterion(name="A glm's standard errors", threshold=tolerance_text(tolerance), reason=tolerance.reason)
        for value in parity.values
        for tolerance in value.column_tolerances.values()
        if tolerance.reason == STD_ERROR_REASON
    }
    return [general, *sorted(of_errors, key=str), *(_criterion(rule, rules) for rule in rules.rules)]


def _criterion(rule: Rule, rules: Rules) -> Criterion:
    terms = [
        f"compared with the port's {rule.python}" if rule.python else "",
        f"rows matched by {', '.join(rule.keys)}" if rule.keys else "",
        tolerance_text(rules.about(rule.value).tolerance(rule.column)) if rule.sets_tolerance else "",
        "any difference is accepted" if rule.accept else "",
    ]
    name = f"{rule.value}${rule.column}" if rule.column else rule.value
    return Criterion(name=name, threshold="; ".join(filter(None, terms)), reason=rule.reason or "None given.")


def tolerance_text(tolerance: Tolerance) -> str:
    terms = [f"{tolerance.atol:g}"] * bool(tolerance.atol) + [f"{tolerance.rtol:g} × |R|"] * bool(tolerance.rtol)
    return f"|Python − R| ≤ {' + '.join(terms)}" if terms else "Python = R"


def _high(id: str, title: str, detail: str, remedy: str) -> Finding:
    return Finding(id=id, severity="high", title=title, detail=detail, remedy=remedy)
