"""Time `read_table` on a million rows, beside R's `read.csv` on the same file.

Usage: python benchmarks/read_table.py
"""

import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from rparity.tables.read import read_table

ROWS = 1_000_000
R_CODE = 'cat(sum(system.time(read.csv("scores.csv"))[c("user.self", "sys.self")]))'


def write_scores(path: Path) -> None:
    draw = np.random.default_rng(1)
    with path.open("w") as file:
        file.write("bad,champion,challenger,sample\n")
        for outcome, champion, challenger, sample in draw.random((ROWS, 4)):
            file.write(f"{int(outcome < 0.2)},{champion:.17g},{challenger:.6f},{'dev' if sample < 0.7 else 'test'}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scores.csv")
        write_scores(path)
        start = time.process_time()
        read_table(path)
        ours = time.process_time() - start
        theirs = float(subprocess.check_output(["Rscript", "-e", R_CODE], cwd=folder))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"CPU: read_table {ours:.1f} s, read.csv {theirs:.1f} s, ratio {ours / theirs:.1f}; {peak:.0f} MB")
