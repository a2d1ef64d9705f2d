"""One forest of 500 trees, grown and applied on one core, beside randomForest, ranger and scikit-learn.

Usage: python benchmarks/forests.py [BANK_FULL.csv]

bank-full.csv is in the Bank Marketing data set of the UCI repository (Moro, Rita and Cortez).
"""

import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from timing import print_ratio

from rparity import r
from rparity.study.bundled import TITANIC_STUDY
from rparity.study.prepare import prepare
from rparity.study.spec import load_study
from rparity.tables.read import read_table

ROUNDS = 5
REPEATS = 7

Timer = Callable[[pd.DataFrame, np.ndarray, int], float]


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=repeats))


def ours(rows: pd.DataFrame, held_out: np.ndarray, repeats: int) -> float:
    development, holdout = rows[~held_out], rows[held_out]
    return median_seconds(lambda: r.random_forest("y ~ .", development).predict(holdout, type="prob"), repeats)


def scikit_learn(rows: pd.DataFrame, held_out: np.ndarray, repeats: int) -> float:
    x, y = rows.drop(columns="y"), rows["y"]
    forest = RandomForestClassifier(500, n_jobs=1)
    return median_seconds(lambda: forest.fit(x[~held_out], y[~held_out]).predict_proba(x[held_out]), repeats)


def in_r(package: str, rows: pd.DataFrame, held_out: np.ndarray, repeats: int) -> float:
    with TemporaryDirectory() as folder:
        rows.assign(held_out=held_out.astype(int)).to_csv(Path(folder, "rows.csv"), index=False)
        script = Path(__file__).with_suffix(".R").resolve()
        return float(subprocess.check_output(["Rscript", script, package, str(repeats)], cwd=folder))


def in_turns(peer: Timer, rows: pd.DataFrame, held_out: np.ndarray) -> tuple[float, float]:
    """Our median and the peer's. They take turns, so that a slow spell of the machine falls on both."""
    rounds = [[timer(rows, held_out, REPEATS) for timer in (ours, peer)] for _ in range(ROUNDS)]
    own, theirs = np.median(rounds, axis=0)
    return own, theirs


def with_weights_not_one(rows: pd.DataFrame) -> np.ndarray:
    """Hold out the last rows, so that a class's weight, count / n * n / count, does not round to 1."""
    for size in range(int(0.7 * len(rows)), 0, -1):
        counts = rows["y"][:size].value_counts().to_numpy()
        if (counts / size * size / counts != 1).any():
            return np.arange(len(rows)) >= size
    raise ValueError("every weight is 1")


if __name__ == "__main__":
    r.set_seed(42)
    titanic = prepare(load_study(TITANIC_STUDY)).frame.rename(columns={"survived": "y"})
    held_out = r.runif(len(titanic)) <= 0.3
    ours(titanic, held_out, 1)  # compiles or loads the kernels
    for name, peer in (("ranger", partial(in_r, "ranger")), ("scikit-learn", scikit_learn)):
        seconds, theirs = in_turns(peer, titanic, held_out)
        print_ratio("One Titanic forest", seconds, name, theirs, 6)

    shuffled = titanic.iloc[r.sample(len(titanic)) - 1]
    seconds, theirs = in_turns(partial(in_r, "randomForest"), shuffled, with_weights_not_one(shuffled))
    print_ratio("Weights that are not 1", seconds, "randomForest", theirs, 2)

    for path in sys.argv[1:]:
        bank = read_table(Path(path)).frame
        bank = bank.rename(columns={bank.columns[-1]: "y"})
        bank = bank.assign(**{name: r.factor(bank[name]) for name in bank.select_dtypes("str")})
        # Grown on every row but one, which is scored.
        case = bank, np.arange(len(bank)) == 0, 1
        seconds = ours(*case)
        print_ratio("One forest on bank-full.csv", seconds, "randomForest", in_r("randomForest", *case), 3)
        print_ratio("One forest on bank-full.csv", seconds, "ranger", in_r("ranger", *case), 1)
