"""The Titanic study as whole commands, start-up included, beside the same script in R. Takes about 12 minutes.

Usage: python benchmarks/study.py
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import ROOT, RPARITY, Cost, cost_of, print_ratio

from rparity.study.bundled import TITANIC_STUDY

DATA = TITANIC_STUDY.with_name("titanic.csv")


def in_r(folder: Path) -> Cost:
    """The plain script, which records nothing."""
    script = (ROOT / "examples" / "titanic" / "model.R").read_text()
    script = script.replace("1:20", "1:1000").replace("../../rparity/study/titanic/", "")
    (folder / "model.R").write_text(script)
    return cost_of("Rscript", "model.R", cwd=folder)


def run(folder: Path, *arguments: object, **environment: str) -> Cost:
    return cost_of(*RPARITY, "run", "--r-version", 4, *arguments, cwd=folder, **environment)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(DATA, folder)
        brief = ("--iterations", 1, "--no-report")
        cold, warm = (run(folder, *brief, NUMBA_CACHE_DIR=str(folder / "kernels")) for _ in range(2))
        print(f"Compiling, on the first run: {cold.seconds - warm.seconds:.0f} s, {cold.megabytes:,.0f} MB", flush=True)
        run(folder, *brief)

        theirs = in_r(folder).seconds
        print_ratio("A new seed", run(folder, "--seed", 1, "--no-report").seconds, "R", theirs, 10)
        print_ratio("With its reference", run(folder, "--no-report").seconds, "R", theirs, 15)
        whole = run(folder)
        print_ratio(f"With its reference and the PDF ({whole.megabytes:,.0f} MB)", whole.seconds, "R", theirs, 5)

        (folder / "own.toml").write_text('streams = "independent"\n' + TITANIC_STUDY.read_text(encoding="utf-8"))
        one, two = (run(folder, "own.toml", "--no-report", "--jobs", jobs).seconds for jobs in (1, 2))
        print_ratio("Independent streams, two workers", two, "one worker", one, 1.7)
