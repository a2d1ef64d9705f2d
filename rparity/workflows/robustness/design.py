"""The settings at which the models are tried."""

from typing import Literal, NamedTuple

ROW_COUNTS = (10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000, 2000, 3000)
OUTLIER_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2)
WRONG_LABEL_SHARES = (0.05, 0.1, 0.2, 0.3, 0.4)
OUTLIER_SDS = 10
# Each split fits every model some 25 times, so a large table is tested on a random part of each sample.
MAX_SAMPLE_ROWS = 5000
# A row count this near to the whole sample would only crowd the figure.
NEARLY_ALL = 0.9

Experiment = Literal["clean", "learning", "outliers", "wrong_labels"]


class Setting(NamedTuple):
    """`x` is a number of development rows, or the share of them that is spoiled."""

    experiment: Experiment
    x: float


CLEAN = Setting("clean", 0)


def settings(development_rows: float) -> list[Setting]:
    return [
        CLEAN,
        *(Setting("learning", rows) for rows in ROW_COUNTS if rows < NEARLY_ALL * development_rows),
        *(Setting("outliers", share) for share in OUTLIER_SHARES),
        *(Setting("wrong_labels", share) for share in WRONG_LABEL_SHARES),
    ]
