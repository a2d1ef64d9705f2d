"""For rparity.workflows.robustness, until it calls `ModelSpec.columns`."""

import pandas as pd

from rparity.study.kinds.base import ModelSpec


def used_columns(model: ModelSpec, frame: pd.DataFrame) -> list[str]:
    return model.columns(frame)
