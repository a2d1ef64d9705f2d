"""How often `validate` raises a false alarm on a sound portfolio, and how often it finds a planted fault.

Usage: python benchmarks/false_alarms.py [RUNS]

Each row is RUNS generated portfolios, 40 by default, under the default policy.
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from portfolios import ALL_COLUMNS, portfolio, validated


def undersampled(rows, draws):
    kept = rows[(rows.default == 1) | (draws.random(len(rows)) < 0.02)]
    return kept.assign(weight=np.where(kept.default == 1, 1, 50))


def unevenly_weighted(rows, draws):
    return rows.assign(weight=draws.lognormal(0, 1, len(rows)))


def continuous(rows, draws):
    pd = (rows.pd * draws.lognormal(0, 0.15, len(rows))).round(6)
    return rows.assign(pd=pd, default=1 * (draws.random(len(rows)) < pd))


def times(factor, where):
    return {"true_pd": lambda rows: rows.pd * np.where(where(rows), factor, 1)}


# name: (the portfolio's arguments, what is then done to its rows, the finding that should be raised)
CASES = {
    "Sound: 12 grades, 12 periods, 4 segments": ({}, None, None),
    "Sound: 20 grades, 60 periods, 30 segments": ({"grades": 20, "periods": 60, "segments": 30}, None, None),
    "Sound: few defaults (PD up to 3%)": ({"highest": 0.03, "periods": 24, "segments": 10}, None, None),
    "Sound: a continuous PD": ({}, continuous, None),
    "Sound: one non-default in 50 kept, weighted": ({"rows": 60_000}, undersampled, None),
    "Sound: log-normal weights": ({}, unevenly_weighted, None),
    "One grade at 1.5 times its PD": (times(1.5, lambda rows: rows.grade == 10), None, "rate-understated"),
    "One segment at 1.5 times its PD": (times(1.5, lambda rows: rows.segment == "S2"), None, "segment-understated"),
    "One month at 1.5 times its PD": (times(1.5, lambda rows: rows.period == "2020-07"), None, "period-understated"),
    "All rows at 1.2 times their PD": (times(1.2, lambda rows: True), None, "portfolio-understated"),
}


def measure(name: str, runs: int, folder: Path) -> None:
    arguments, change, wanted = CASES[name]
    lights, raised = Counter(), Counter()
    for seed in range(runs):
        rows = portfolio(seed=seed, **arguments)
        rows = change(rows, np.random.default_rng([1, seed])) if change else rows
        results = validated(rows, folder, weight="weight" if "weight" in rows else None, **ALL_COLUMNS)
        lights[results.light] += 1
        raised.update(finding.id for finding in results.findings if finding.severity != "low")
    outcome = f"found in {raised[wanted]}" if wanted else f"amber in {lights['amber']}, red in {lights['red']}"
    print(f"{name}: {outcome} of {runs} {dict(raised) if raised and not wanted else ''}", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        for case in CASES:
            measure(case, int(sys.argv[1]) if sys.argv[1:] else 40, Path(temporary))
