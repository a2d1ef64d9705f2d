"""Time and peak memory of `validate` on 1,000,000 rows, beside the first release's in the same run.

Usage: python benchmarks/validate.py

It fetches that release from this repository's history with git, and its fonts with pip, and takes about 2 minutes.
The release has no grades, periods or segments, so it validates the same file without them.
"""

import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import ROOT, RPARITY, cost_of

sys.path.insert(0, str(ROOT / "tests"))
from portfolios import portfolio

RELEASE = "7179b63"
ITS_FONTS = ["font-source-sans-pro==0.0.1", "font-source-serif-pro==0.0.1"]
MOST_TIMES_SLOWER, MOST_MEGABYTES = 2, 1500
PLAIN = ["validate", "scores.csv", "--target", "default", "--score", "pd"]
BROKEN_DOWN = ["--grade", "grade", "--period", "period", "--segment", "segment"]


def write_scores(path: Path) -> None:
    """Each row has its own PD, which costs more than one for each grade."""
    rows, draws = (
        portfolio(rows=1_000_020, grades=12, periods=60, segments=10).head(1_000_000),
        np.random.default_rng(2),
    )
    pd = (rows.pd * draws.lognormal(0, 0.1, len(rows))).round(8)
    rows.assign(pd=pd, weight=draws.integers(1, 5, len(rows))).to_csv(path, index=False)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        folder = Path(name)
        archive = subprocess.run(["git", "archive", RELEASE, "rparity"], cwd=ROOT, capture_output=True, check=True)
        with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
            files.extractall(folder / "release", filter="data")
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "-t", folder / "release", *ITS_FONTS], check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "release", ROOT / "rparity"], check=True)
        write_scores(folder / "scores.csv")
        released = cost_of(*RPARITY, *PLAIN, "--out", "old", cwd=folder, PYTHONPATH=str(folder / "release"))
        print(f"The first release: {released}", flush=True)
        for work, options in (
            ("12 grades, 60 periods and 10 segments", BROKEN_DOWN),
            ("The same with --id and --weight", [*BROKEN_DOWN, "--id", "obligor", "--weight", "weight"]),
        ):
            cost = cost_of(*RPARITY, *PLAIN, *options, "--out", "new", cwd=folder, PYTHONPATH=str(ROOT))
            ratio = cost.seconds / released.seconds
            outcome = "met" if ratio <= MOST_TIMES_SLOWER and cost.megabytes < MOST_MEGABYTES else "MISSED"
            print(
                f"{work}: {cost}; {ratio:.2f}× its time (bar {MOST_TIMES_SLOWER}× and {MOST_MEGABYTES:,} MB, {outcome})"
            )
