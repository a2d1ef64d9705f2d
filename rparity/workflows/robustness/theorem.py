"""The article's two statements of Wainer's theorem, beside the simulated loss."""

from rparity.results.robustness import Claim, EqualWeightsPoint
from rparity.workflows.robustness.claims import Outcome

# A simulated loss must differ by this share to count as different; its standard error is a fifth of that.
SIMULATION_SLACK = 0.02


def theorem_claims(points: list[EqualWeightsPoint]) -> list[Claim]:
    most = max(point.predictors for point in points)
    apart, correlated = sorted((p for p in points if p.predictors == most), key=lambda p: p.correlation)
    within = [point.half_simulated < point.bound for point in points]
    shrinks = [
        correlated.half_simulated < (1 - SIMULATION_SLACK) * apart.half_simulated,
        correlated.common_simulated < (1 - SIMULATION_SLACK) * apart.common_simulated,
    ]
    return [
        Claim(
            id="equal-weights-bound",
            claim="Setting all k weights to 0.5 loses less than k/96 of the variance, on average.",
            outcome=_outcome(within),
            evidence=f"With {most} uncorrelated predictors the bound is {apart.bound:.3f} and the simulated "
            f"loss {apart.half_simulated:.3f}, {apart.half_simulated / apart.bound:.1f} times as much. The "
            "exact loss is k/48.",
        ),
        Claim(
            id="equal-weights-correlated",
            claim="That loss is smaller still when the predictors are correlated.",
            outcome=_outcome(shrinks),
            evidence=f"A correlation of {correlated.correlation:g} takes the loss from "
            f"{apart.half_simulated:.3f} to {correlated.half_simulated:.3f} with weights of 0.5, and from "
            f"{apart.common_simulated:.3f} to {correlated.common_simulated:.3f} with the best common weight.",
        ),
    ]


def _outcome(holds: list[bool]) -> Outcome:
    if all(holds):
        return "supported"
    return "partly supported" if any(holds) else "contradicted"
