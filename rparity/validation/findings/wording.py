"""A rule's breaches as a finding."""

from collections.abc import Callable
from dataclasses import replace

from rparity.results.base import Finding
from rparity.validation.findings.judgement import SEVERITIES, Judgement
from rparity.validation.findings.rule import Reading

MAX_PLACES_IN_TITLE, MAX_MODELS_IN_TITLE = 2, 2
MAX_PLACES_NAMED, MAX_PLACES_IN_FULL = 30, 4


def findings_of(judgements: list[Judgement], name_scores: bool, reword: Callable[[str], str] = str) -> list[Finding]:
    """`reword` is applied to all but the names of the scores, which a run of one score does not need."""
    joined: dict[str, Judgement] = {}
    for judgement in (one for one in judgements if one.breaches):
        id = judgement.rule.reported_with or judgement.rule.id
        breaches = [*joined[id].breaches, *judgement.breaches] if id in joined else judgement.breaches
        breaches = sorted(breaches, key=lambda breach: SEVERITIES.index(breach.severity))
        joined[id] = replace(judgement, rule=replace(judgement.rule, id=id), breaches=breaches)
    return [_finding(judgement, name_scores, reword) for judgement in joined.values()]


def _finding(judgement: Judgement, name_scores: bool, reword: Callable[[str], str]) -> Finding:
    rule, severity = judgement.rule, judgement.breaches[0].severity
    by_score: dict[str, list[Reading]] = {}
    for breach in judgement.breaches:
        by_score.setdefault(breach.reading.score if name_scores else "", []).append(breach.reading)
    # Models that share their evidence, such as a sample's size, are named together.
    names_by_evidence: dict[str, list[str]] = {}
    for name, readings in by_score.items():
        names_by_evidence.setdefault(reword(_listed(readings)), []).append(name)
    sentences = [
        f"{', '.join(names)}: {evidence}." if any(names) else f"{capitalised(evidence)}."
        for evidence, names in names_by_evidence.items()
    ]
    who = " and ".join(by_score) if len(by_score) <= MAX_MODELS_IN_TITLE else f"{len(by_score)} models"
    return Finding(
        id=rule.id_if_high if severity == "high" and rule.id_if_high else rule.id,
        severity=severity,
        title=reword(rule.title.replace("{where}", _where(judgement))) + (f" ({who})" if who else ""),
        detail=" ".join([*sentences, reword(rule.meaning)]),
        remedy=reword(rule.remedy),
        test=rule.id,
        subjects=list(dict.fromkeys((one.reading.score, one.reading.subject) for one in judgement.breaches)),
    )


def brief(reading: Reading) -> str:
    return f"{reading.place}: {reading.text}" if reading.place else reading.text


def capitalised(text: str) -> str:
    """Only our own first words, as a user's name must stay as it was typed."""
    ours = (
        "grade ",
        "segment ",
        "period ",
        "band ",
        "the ",
        "column ",
        "rate ",
        "slope ",
        "no ",
        "from ",
        "a ",
        "wrong ",
    )
    return text[0].upper() + text[1:] if text.startswith(ours) else text


def _where(judgement: Judgement) -> str:
    readings = [breach.reading for breach in judgement.breaches]
    places = list(dict.fromkeys(one.subject for one in readings if one.subject))
    places = places or list(dict.fromkeys(one.place or "the portfolio" for one in readings))
    if len(places) > MAX_PLACES_IN_TITLE:
        return f"{places[0]} and {len(places) - 1} more"
    return " and ".join(places)


def _listed(readings: list[Reading]) -> str:
    text = "; ".join(map(_in_full, readings[:MAX_PLACES_IN_FULL]))
    if named := readings[MAX_PLACES_IN_FULL:MAX_PLACES_NAMED]:
        text += "; also " + ", ".join(reading.place for reading in named)
    return text + (f", and {len(readings) - MAX_PLACES_NAMED} more" if readings[MAX_PLACES_NAMED:] else "")


def _in_full(reading: Reading) -> str:
    p = "" if reading.p is None else f"p = {reading.p:.2g}" if reading.p >= 1e-6 else "p < 0.000001"
    more = ", ".join(filter(None, (reading.more, p)))
    return brief(reading) + (f" ({more})" if more else "")
