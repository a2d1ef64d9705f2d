"""How the run was made, in words for the report."""

from rparity.study.prepare import Prepared
from rparity.validation.equal_weights import DRAWS, HIGHEST_WEIGHT, LOWEST_WEIGHT
from rparity.workflows.robustness.curves import Measurements
from rparity.workflows.robustness.design import MAX_SAMPLE_ROWS, OUTLIER_SDS
from rparity.workflows.robustness.spoiling import outlier_shifts


def describe_method(data: Prepared, measured: Measurements) -> dict[str, str]:
    holdout = data.splitter.holdout_share
    splits = f"{measured.splits:,} random splits hold out {holdout:.0%} of the rows, never spoiled."
    if not data.spec.split.is_random:
        splits = f"The study's one split holds out {holdout:.0%} of the rows, never spoiled. The rest are shuffled and "
        splits += f"spoiled {measured.splits:,} times."
    if max(holdout, 1 - holdout) * len(data.frame) > MAX_SAMPLE_ROWS:
        splits += f" At most {MAX_SAMPLE_ROWS:,} random rows of each sample are used."
    method = {
        "Models": "; ".join(f"{model.name}: {model.definition()}" for model in data.models()) + ".",
        "Splits": splits,
        "Gini": "Each score is read in its model's own direction, so a model that learns the wrong sign has "
        "a negative Gini. The development Gini is that of the very rows fitted, for a forest too.",
        "Fewer rows": "Each smaller sample is a random part of the next larger one. A forest's sampsize "
        "shrinks in proportion.",
        "Outliers": f"A spoiled row has one value raised by {OUTLIER_SDS} standard deviations, in one of: "
        f"{', '.join(outlier_shifts(data))}.",
        "Wrong labels": "A spoiled row has its outcome swapped.",
        "Equal weights": f"Each point is the mean over {DRAWS:,} sets of weights, uniform from "
        f"{LOWEST_WEIGHT} to {HIGHEST_WEIGHT}. It does not use the study's data.",
    }
    if failed := int(measured.trials.obstacle.notna().sum()):
        method["Failed fits"] = (
            f"{failed:,} of {len(measured.trials):,} fits could not be made or scored, as when a small "
            "sample has one outcome, a constant column or too few of a factor's levels. They are left out, "
            "and a point is drawn only where at least half the splits remain."
        )
    return method
