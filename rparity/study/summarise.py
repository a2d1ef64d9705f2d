"""The script's summaries: of the prepared data, and of every split's Gini."""

import numpy as np
import pandas as pd

from rparity import r
from rparity.study.prepare import Prepared

SUMMARY_LABELS = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
# As many as R's `summary` of a factor shows.
LEVELS_COUNTED = 100


def number_summary(data: Prepared) -> pd.DataFrame:
    """For each numeric column, R's `summary` with every digit, then the count of missing values."""
    numbers = data.frame.select_dtypes("number")
    return pd.DataFrame({name: _six_numbers_and_missing(column) for name, column in numbers.items()})


def level_counts(data: Prepared) -> pd.DataFrame:
    """For each factor by its number, the target first: the rows at each level, then those with none."""
    counts = []
    for number, (_, column) in enumerate(data.frame[data.columns].select_dtypes("category").items(), start=1):
        by_level = column.value_counts(sort=False).head(LEVELS_COUNTED)
        counts += [(number, level, rows) for level, rows in [*by_level.items(), (None, column.isna().sum())]]
    return pd.DataFrame(counts, columns=["factor", "level", "rows"])


def final_table(ginis: pd.DataFrame) -> pd.DataFrame:
    """Each model's mean Gini, and that as a percentage of the highest mean."""
    means = np.array([r.mean(column) for _, column in ginis.items()])
    with np.errstate(divide="ignore", invalid="ignore"):
        percents = 100 * means / means.max()
    return pd.DataFrame({"model": ginis.columns, "gini": means, "percent_of_best": percents})


def boxplot_table(ginis: pd.DataFrame) -> pd.DataFrame:
    """For each model, its whiskers, hinges and median, then the count of its outliers."""
    boxes = {name: r.boxplot_stats(column) for name, column in ginis.items()}
    return pd.DataFrame({name: [*box.stats, len(box.out)] for name, box in boxes.items()})


def _six_numbers_and_missing(column: pd.Series) -> list[float]:
    values = column.dropna().to_numpy(float)
    if not values.size:
        return [np.nan] * len(SUMMARY_LABELS) + [len(column)]
    lowest, lower, median, upper, highest = r.quantile(values, [0, 0.25, 0.5, 0.75, 1])
    return [lowest, lower, median, r.mean(values), upper, highest, len(column) - values.size]
