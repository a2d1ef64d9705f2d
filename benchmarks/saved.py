"""Reading a saved frame of 1,000,000 × 20, and scoring 1,000,000 rows with a saved forest of 500 trees, beside R.

Run `python benchmarks/saved.py [read] [predict]`. Each side times the call alone, in a process of its own; the memory
is the peak of that process.
"""

import sys
import tempfile
import time
from pathlib import Path

from timing import cost_of, print_ratio

HERE = Path(__file__).resolve()
READ_BAR, PREDICT_BAR = 1 / 1.5, 3


def python_side(work: str, folder: Path) -> None:
    from rparity import r

    read_rds = r.read_rds
    if work == "read":
        start = time.perf_counter()
        frame = read_rds(folder / "frame.rds")
        print(time.perf_counter() - start)
        assert frame.shape == (1_000_000, 20)
        return
    forest, new = read_rds(folder / "forest.rds"), read_rds(folder / "new.rds")
    forest.predict(new[:10], type="prob")  # the first use after installing compiles
    start = time.perf_counter()
    shares = forest.predict(new, type="prob")
    print(time.perf_counter() - start)
    assert (shares["TRUE"] == read_rds(folder / "shares.rds")).all()


def measured(folder: Path, *command: object) -> tuple[float, float]:
    megabytes = cost_of(*command, folder, cwd=folder).megabytes
    return float((folder / "output.log").read_text().split()[-1]), megabytes


def main(works: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cost_of("Rscript", HERE.with_suffix(".R"), "make", folder, cwd=folder)
        for work in works:
            theirs, their_memory = measured(folder, "Rscript", HERE.with_suffix(".R"), work)
            ours, our_memory = measured(folder, sys.executable, HERE, "--python-side", work)
            print_ratio(work, ours, "R", theirs, READ_BAR if work == "read" else PREDICT_BAR)
            print(f"  peak memory: {our_memory:,.0f} MB; R: {their_memory:,.0f} MB")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--python-side"]:
        python_side(sys.argv[2], Path(sys.argv[3]))
    else:
        main(sys.argv[1:] or ["read", "predict"])
