"""Why a study's regression differs from R's, where the split at fault leaves the answer to rounding."""

from rparity.results.parity import Diagnosis, FirstDivergence
from rparity.study import values
from rparity.study.logistic import SYMPTOMS
from rparity.study.run import Tables

# By the part of a model that differs: the symptom that must be there in that split, and its diagnosis.
SIGNATURES = {
    values.GINI: (
        "near_ties",
        Diagnosis(
            cause="near-ties",
            evidence="The fits agree, but in this split some scores are equal but for rounding, as when two cells of a "
            "table have one event rate. Rounding ranks them, and each side rounds its own way.",
            mend="Add a numeric predictor, or fit fewer interactions, so that the data ranks those rows.",
        ),
    ),
    **dict.fromkeys(
        (values.FIT, values.COEFFICIENTS),
        (
            "separated",
            Diagnosis(
                cause="separation",
                evidence="In this split some fitted probabilities are 0 or 1. The iteration has no finite end, and "
                "rounding decides where it halts.",
                mend="Merge rare levels, remove the term that separates the outcomes, or use the logit link.",
            ),
        ),
    ),
}


def with_cause(first: FirstDivergence, tables: Tables) -> FirstDivergence:
    """The tables are compared split by split, so all that was made before `first` agrees."""
    model, part, split = values.model_of(first.name), values.part_of(first.name), first.cell.row
    symptoms = tables.get(values.of_model(model or "", SYMPTOMS))
    if first.cause or symptoms is None or split is None or part not in SIGNATURES:
        return first
    symptom, diagnosis = SIGNATURES[part]
    return first.model_copy(update=diagnosis.model_dump()) if symptoms[symptom][split - 1] else first
