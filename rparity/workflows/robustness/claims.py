"""The article's claims for unit weights, each judged by a rule that is fixed before the run."""

from collections.abc import Mapping
from typing import Literal

from rparity.results.base import Criterion
from rparity.results.robustness import Claim
from rparity.workflows.robustness.curves import Loss, Measurements
from rparity.workflows.robustness.design import OUTLIER_SDS, Experiment

Outcome = Literal["supported", "partly supported", "contradicted"]

NEAR_BEST, FAR_FROM_BEST = 0.85, 0.70
NEGLIGIBLE_LOSS = 0.01
CHANCE_ERRORS = 2

CRITERIA = [
    Criterion(
        name="Near the best model",
        threshold=f"Supported from {NEAR_BEST:.0%} of the best fitted model's Gini, partly from {FAR_FROM_BEST:.0%}",
        reason="The article found 90% on one data set, and offers it as typical rather than as a floor.",
    ),
    Criterion(
        name="Unaffected",
        threshold=f"Supported if the Gini of unit weights changes by at most {NEGLIGIBLE_LOSS:g} plus "
        f"{CHANCE_ERRORS} standard errors; partly if it rises by more, or falls less than that of every "
        "fitted model",
        reason="A hundredth of Gini seldom changes a choice of model, and the splits add noise of their own.",
    ),
]


def data_claims(measured: Measurements, signs_are_learnt: bool = False) -> list[Claim]:
    claims = [claim(measured) for claim in (_near_best, _few_rows, _outliers, _wrong_labels, _overfit)]
    return [*map(_of_learnt_signs, claims)] if signs_are_learnt else claims


def _of_learnt_signs(claim: Claim) -> Claim:
    """Weights that were chosen from the outcomes cannot show what weights chosen without them would do."""
    if claim.id == "wrong-labels":
        evidence = f"These unit weights do use outcomes: they take their signs from them. {claim.evidence}"
        return claim.model_copy(update={"outcome": "not tested", "evidence": evidence})
    if claim.id in ("few-rows", "overfitting") and claim.outcome == "supported":
        evidence = f"{claim.evidence} But the columns were chosen with every outcome known."
        return claim.model_copy(update={"outcome": "partly supported", "evidence": evidence})
    return claim


def judge(own: Loss | None, rivals: Mapping[str, Loss | None]) -> Outcome:
    """A model that cannot be fitted at a setting has lost more than any that can."""
    if own is None:
        return "contradicted"
    if abs(own.mean) <= NEGLIGIBLE_LOSS + CHANCE_ERRORS * own.error:
        return "supported"
    loses_least = all(loss is None or loss.mean > own.mean for loss in rivals.values())
    return "partly supported" if own.mean < 0 or loses_least else "contradicted"


def _near_best(measured: Measurements) -> Claim:
    ginis = {row.model: row.holdout for row in measured.overfitting()}
    rival = max(measured.fitted, key=ginis.__getitem__)
    own, best = ginis[measured.baseline], ginis[rival]
    outcome: Outcome = "contradicted"
    if own > 0 and own >= FAR_FROM_BEST * best:
        outcome = "supported" if own >= NEAR_BEST * best else "partly supported"
    share = f", so {own / best:.0%} of it" if min(own, best) > 0 else ""
    return Claim(
        id="near-best",
        claim="Unit weights reach about 90% of the best model's Gini.",
        outcome=outcome,
        evidence=f"{measured.baseline} has a holdout Gini of {own:.3f}, and the best fitted model, {rival}, "
        f"{best:.3f}{share}.",
    )


def _few_rows(measured: Measurements) -> Claim:
    settings = measured.settings("learning")
    rows = next(rows for rows, setting in settings.items() if len(measured.ginis(measured.baseline, setting)))
    outcome, changes = _changes(measured, {name: measured.loss(name, settings[rows]) for name in _names(measured)})
    needs = [
        f"{crossover.model} {f'from {crossover.rows:,} rows' if crossover.rows else 'never'}"
        for crossover in measured.crossovers()
    ]
    return Claim(
        id="few-rows",
        claim="Unit weights need next to no data.",
        outcome=outcome,
        evidence=f"With {rows:,.0f} development rows in place of {measured.all_rows:,}, the holdout Gini "
        f"changes by {changes}. Ahead of unit weights: {', '.join(needs)}.",
    )


def _outliers(measured: Measurements) -> Claim:
    claim = "Outliers in the development rows do not affect unit weights."
    return _spoiled(measured, "outliers", claim, f"one value moved by {OUTLIER_SDS} standard deviations")


def _wrong_labels(measured: Measurements) -> Claim:
    claim = "Unit weights use no outcomes, so wrong ones cannot mislead them."
    return _spoiled(measured, "wrong_labels", claim, "the wrong outcome")


def _spoiled(measured: Measurements, experiment: Experiment, claim: str, fault: str) -> Claim:
    share, worst = max(measured.settings(experiment).items())
    outcome, changes = _changes(measured, {name: measured.loss(name, worst) for name in _names(measured)})
    evidence = f"When {share:.0%} of development rows have {fault}, the holdout Gini changes by {changes}."
    return Claim(id=experiment.replace("_", "-"), claim=claim, outcome=outcome, evidence=evidence)


def _overfit(measured: Measurements) -> Claim:
    outcome, changes = _changes(measured, {name: measured.gap(name) for name in _names(measured)})
    evidence = f"From the development rows to the holdout, the Gini changes by {changes}."
    return Claim(id="overfitting", claim="Unit weights cannot be overfitted.", outcome=outcome, evidence=evidence)


def _names(measured: Measurements) -> list[str]:
    return [measured.baseline, *measured.fitted]


def _changes(measured: Measurements, losses: dict[str, Loss | None]) -> tuple[Outcome, str]:
    own = losses[measured.baseline]
    parts = [f"{round(-loss.mean, 3) + 0:+.3f} for {name}" for name, loss in losses.items() if loss]
    if own and own.error:
        parts[0] += f" (standard error {own.error:.3f})"
    unfitted = [name for name, loss in losses.items() if loss is None]
    text = ", ".join(parts) + (f"; {', '.join(unfitted)} could seldom be fitted" if unfitted else "")
    return judge(own, {name: losses[name] for name in measured.fitted}), text
