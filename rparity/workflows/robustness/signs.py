"""Unit weights whose signs came from the outcomes. They have learnt from data, so they must do so in each trial."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rparity.study.kinds.unit_weights import UnitWeightsSpec
from rparity.study.prepare import Prepared

# Study files from the first release's `init` say so only in this comment.
INIT_COMMENT = "the signs of the strongest correlations in the whole file"


def came_from_outcomes(model: UnitWeightsSpec, data: Prepared, study_file: Path | None) -> bool:
    """Under that comment, signs that no longer all follow the data have been edited by hand."""
    if model.signs_from == "outcomes":
        return True
    words = re.sub(r"[#\s]+", " ", study_file.read_text(encoding="utf-8-sig")) if study_file else ""
    return INIT_COMMENT in words and learnt_from(model, data.frame, data.outcomes).signs == model.signs


def learnt_from(model: UnitWeightsSpec, rows: pd.DataFrame, outcomes: NDArray[np.bool_]) -> UnitWeightsSpec:
    """The model's columns, each with the sign of its rank correlation with the event in these rows."""
    ranks = rows[[name for name, sign in model.signs.items() if sign]].rank()
    covariances = (ranks - ranks.mean())[outcomes].sum()
    signs = {name: (1 if covariances[name] >= 0 else -1) if sign else 0 for name, sign in model.signs.items()}
    return model.model_copy(update={"signs": signs})
