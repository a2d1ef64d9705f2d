"""Causes in the last digits: single precision, and rounding."""

import numpy as np

from rparity.parity.diagnose.case import Case, close
from rparity.parity.diagnose.fits import Fits
from rparity.parity.diagnose.lineage import columns_in
from rparity.results.parity import Diagnosis

# A float32 has seven digits; a long sum or a cancellation may lose four of them.
SINGLE_GAP = 1e-3
# One rounding to float32.
SINGLE_STEP = 2.0**-23
MAX_DECIMALS = 8


def single_precision(case: Case, fits: Fits | None) -> Diagnosis | None:
    r, python = case.wrong
    if not r.size or not np.all(np.isfinite(r) & np.isfinite(python)):
        return None
    held = [
        name
        for value in case.python.ancestors
        for name, column in columns_in(value.name, value.content)
        if column.type == "single"
    ]
    small = case.relative_gap < SINGLE_GAP or np.abs(python - r).max() < 4 * SINGLE_STEP * _largest_single(case)
    if np.array_equal(python, r.astype(np.float32)) and (held or not np.array_equal(python, np.round(r))):
        evidence = "The port's numbers are R's, rounded to float32."
    elif small and (held or case.python.uses(".float32")):
        where = f"holds `{held[0]}` in" if held else "computes in"
        evidence = (
            f"The port {where} float32, which has seven digits, and the numbers differ by no more than that explains."
        )
    else:
        return None
    return Diagnosis(cause="single-precision", evidence=evidence, mend="Keep the numbers in float64, as R does.")


def _largest_single(case: Case) -> float:
    singles = [column.cells for _, column in case.python.columns if column.type == "single"]
    return max((float(np.abs(cells[np.isfinite(cells)]).max(initial=0)) for cells in singles), default=0)


def rounding(case: Case, fits: Fits | None) -> Diagnosis | None:
    (r, python), (all_r, all_python) = case.wrong, case.numbers
    if (
        not r.size
        or not case.r.itself_uses("round")
        or not case.python.itself_uses("round", ".round", ".around", ".floor")
    ):
        return None
    decimals = next(
        (
            d
            for d in range(MAX_DECIMALS)
            if close(np.round(all_r, d), all_r, 1e-13, 0) and close(np.round(all_python, d), all_python, 1e-13, 0)
        ),
        None,
    )
    if decimals is None or not close(np.abs(python - r), 10.0**-decimals):
        return None
    ties = (r + python) / 2
    code = case.r.value.source.code
    seen = any(
        len(column) == all_r.size and close(column.cells[case.fault.positions], ties, 1e-12)
        for _, column in case.r.columns
    )
    if not seen and not all(f"{tie:.{decimals + 1}f}" in code for tie in ties[:20]):
        return None
    evidence = (
        f"Each number that differs was halfway between two of {decimals} decimals, "
        f"such as {ties[0]:.{decimals + 1}f}, and was rounded the other way."
    )
    return Diagnosis(cause="rounding", evidence=evidence, mend="Round with rparity.r.round.")
