"""Generated portfolios whose truth is known, and `validate` run on them."""

import numpy as np
import pandas as pd

from rparity.workflows.validate.request import Request
from rparity.workflows.validate.run import validation_results

ALL_COLUMNS = {"grade": "grade", "period": "period", "segment": "segment"}


def portfolio(rows=30_000, grades=12, periods=12, segments=4, seed=1, true_pd=lambda frame: frame.pd, highest=0.25):
    """Obligors move a little each month. Segments differ by design, and the PD is right unless `true_pd` says."""
    generator = np.random.default_rng(seed)
    obligors = rows // periods
    segment = generator.integers(segments, size=obligors)
    risks = [generator.normal(size=obligors)]
    for _ in range(periods - 1):
        risks.append(0.97 * risks[-1] + np.sqrt(1 - 0.97**2) * generator.normal(size=obligors))
    risk = np.concatenate(risks) + np.tile(np.linspace(-0.7, 0.7, segments)[segment], periods)
    grade = np.searchsorted(np.linspace(-2, 2, grades - 1), risk)
    frame = pd.DataFrame(
        {
            "obligor": np.tile(np.arange(obligors), periods),
            "period": np.repeat(pd.period_range("2020-01", periods=periods, freq="M").astype(str), obligors),
            "segment": np.tile([f"S{number + 1}" for number in segment], periods),
            "grade": grade + 1,
            "pd": np.geomspace(highest / 250, highest, grades).round(6)[grade],
        }
    )
    return frame.assign(default=1 * (generator.random(len(frame)) < true_pd(frame)))


def validated(frame, folder, scores=("pd",), **options):
    frame.to_csv(folder / "scores.csv", index=False)
    return validation_results(Request(folder / "scores.csv", "default", scores, **options))


def findings(results):
    return {finding.id: finding for finding in results.findings}
