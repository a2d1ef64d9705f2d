"""The time from a new process to its first result, beside a process that only imports the library it replaces."""

import statistics
import sys
import tempfile
from pathlib import Path

from timing import cost_of, print_ratio

ROUNDS = 7
TABLE = {"y": [0, 1, 0, 1, 1, 0], "x": [1, 2, 3, 4, 5, 6], "g": list("aabbab")}
# Our first call, the peer's import, and how many times as long as that ours may take.
WORKS = {
    "r.runif(1)": ("r.runif(1)", "pandas", 1.5),
    "r.glm": (f"r.glm('y ~ x + g', {TABLE}, 'binomial').summary()", "statsmodels.api", 1.2),
}


def main(folder: Path) -> None:
    for name, (call, peer, allowance) in WORKS.items():
        programs = (f"from rparity import r; {call}", f"import {peer}")
        # In turns, so that both meet the same load. The first round only fills the caches.
        rounds = [
            [cost_of(sys.executable, "-c", code, cwd=folder).seconds for code in programs] for _ in range(ROUNDS + 1)
        ]
        ours, theirs = map(statistics.median, zip(*rounds[1:], strict=True))
        print_ratio(f"A new process to its first {name}", ours, f"import {peer}", theirs, round(1 / allowance, 2))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
