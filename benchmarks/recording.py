"""What recording costs beside the scripts alone: `python benchmarks/recording.py`. Needs R with caret and dplyr."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import ROOT, RPARITY, cost_of

SCORECARD = ROOT / "fixtures" / "audit" / "scorecard"


def seconds(*command: str, cwd: Path) -> float:
    return cost_of(*command, cwd=cwd).seconds


def audit(folder: Path, *arguments: str) -> float:
    return seconds(*RPARITY, "audit", *arguments, "--no-report", cwd=folder)


def chain_of_variables(folder: Path, count: int) -> float:
    for name, assign in (("model.R", "<-"), ("port.py", "=")):
        lines = [f"v0 {assign} 1.5", *(f"v{k} {assign} v{k - 1} + {k} / 7" for k in range(1, count))]
        (folder / name).write_text("\n".join(lines))
    return audit(folder, "model.R", "port.py")


with TemporaryDirectory() as name:
    home = Path(shutil.copytree(SCORECARD, Path(name, "scorecard")))
    start_up = chain_of_variables(Path(name), 2)
    runs = [
        (
            seconds("Rscript", "run_model.R", "out", cwd=home / "r")
            + seconds(sys.executable, "-m", "pdmodel", "--out", "out", cwd=home / "py"),
            audit(home, "r/run_model.R", "py/pdmodel", "--r-args", "out", "--python-args", "--out out"),
        )
        for _ in range(3)
    ]
    own, audited = (sorted(times)[1] for times in zip(*runs, strict=True))
    print(f"An audit of two lines, the start-up: {start_up:.1f} s")
    print(
        f"The scorecard: {own:.1f} s alone, {audited:.1f} s audited; less start-up, {(audited - start_up) / own:.2f}x"
    )
    for count in (1000, 3000, 9000):
        print(f"An audit of {count:,} variables: {chain_of_variables(Path(name), count):.1f} s")
