"""Time and peak memory of whole commands on large inputs. Takes about 5 minutes.

Usage: python benchmarks/scale.py
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import RPARITY, cost_of

from rparity.study.bundled import TITANIC_STUDY

MILLION = 1_000_000
FRAME_IN_R = """
row <- as.numeric(1:1e6)
big <- data.frame(lapply(setNames(1:18, paste0("x", 1:18)), function(k) row * k / 7))
big$group <- factor(c("a", "b", "c")[row %% 3 + 1])
big$id <- paste0("id", 1:1e6)
"""
FRAME_IN_PYTHON = """
import numpy as np, pandas as pd
row = np.arange(1, 1_000_001)
big = pd.DataFrame({f"x{k}": row * k / 7 for k in range(1, 19)})
big["group"] = pd.Categorical.from_codes(row % 3, list("abc"))
big["id"] = [f"id{number}" for number in row]
big.loc[654_320, "x11"] += 9
"""

draws = np.random.default_rng(1)


def studies(folder: Path) -> None:
    """Titanic's rows repeated. Ages and fares are jittered, so that the trees grow as they would on new rows."""
    titanic = pd.read_csv(TITANIC_STUDY.with_name("titanic.csv"))
    for copies, splits in ((1, 10), (10, 10), (100, 10), (1, 2000)):
        rows = pd.concat([titanic] * copies)
        rows[["age", "fare"]] += draws.random((len(rows), 2)).round(2)
        rows.to_csv(folder / "rows.csv", index=False)
        cost = cost_of(*RPARITY, "run", "--data", "rows.csv", "--iterations", splits, "--no-report", cwd=folder)
        print(f"A study of {len(rows):,} rows and {splits:,} splits: {cost}", flush=True)


def audit(folder: Path) -> None:
    (folder / "model.R").write_text(FRAME_IN_R)
    (folder / "port.py").write_text(FRAME_IN_PYTHON)
    cost = cost_of(*RPARITY, "audit", "model.R", "port.py", cwd=folder, status=1)
    found = "big$x11[654321]" in (folder / "output.log").read_text()
    print(f"An audit of 1,000,000 × 20 cells: {cost}; the wrong cell is {'found' if found else 'MISSED'}", flush=True)


def validation(folder: Path) -> None:
    risk = draws.beta(1, 5, MILLION)
    columns = {"bad": draws.binomial(1, risk), "champion": risk, "challenger": (risk + draws.random(MILLION)) / 2}
    pd.DataFrame(columns | {"part": draws.choice(["train", "test"], MILLION)}).to_csv(folder / "scores.csv")
    options = ["--target", "bad", "--score", "champion", "--score", "challenger", "--sample", "part", "--out", "out"]
    cost = cost_of(*RPARITY, "validate", "scores.csv", *options, cwd=folder)
    size = (folder / "out" / "report.pdf").stat().st_size / 1e6
    print(f"Validating two scores of 1,000,000 rows: {cost}; the PDF has {size:.2f} MB", flush=True)


def robustness(folder: Path) -> None:
    print(f"Robustness on Titanic: {cost_of(*RPARITY, 'robustness', cwd=folder)}", flush=True)


if __name__ == "__main__":
    for benchmark in (studies, audit, validation, robustness):
        with TemporaryDirectory() as name:
            benchmark(Path(name))
