"""Causes in statistics: a test's defaults, the order of terms, a component's sign, the positive class."""

import re
from contextlib import suppress

import numpy as np

from rparity.parity.compare.names import INTERCEPT
from rparity.parity.content import Numbers
from rparity.parity.diagnose.case import Case, Explanation, are_probabilities, close, code_of, may_use
from rparity.parity.diagnose.fits import SAME_FIT, Fits
from rparity.parity.diagnose.inputs import samples, shows, tables

R_TESTS = ("t.test", "wilcox.test", "ks.test", "chisq.test", "prop.test", "mcnemar.test", "fisher.test")
R_COMPONENTS = (
    "prcomp",
    "princomp",
    "svd",
    "eigen",
    "cmdscale",
    "factanal",
    "lda",
    "PCA",
    "cancor",
    "preProcess",
    "qr",
)
COMPONENT = re.compile(r"(?i)(pc|comp|component|dim|ld|factor)[._ ]?\d+")
R_RATES = (
    "confusionMatrix", "sensitivity", "specificity", "precision", "recall", "F_meas", "posPredValue", "negPredValue",
    "twoClassSummary", "sens", "spec", "f_meas", "ppv", "npv", "sens_vec", "spec_vec", "recall_vec", "precision_vec",
)  # fmt: skip
MAX_FIGURES = 12


def test_default(case: Case, fits: Fits | None) -> Explanation | None:
    r, python = case.wrong
    if not r.size or not case.r.uses(*R_TESTS, "oneway.test"):
        return None
    from rparity.parity.diagnose.conventions import TESTS

    reproduced = False
    for test in (test for test in TESTS if case.r.uses(*test.r_names)):
        for data in ((counts,) for counts in tables(case)) if test.of_counts else samples(case):
            # scipy refuses some of the data that is tried, such as a table with an empty row.
            with suppress(ValueError):
                variants = test.variants(*data)
                for figures in zip(*variants.values(), strict=True):
                    ours, theirs = (
                        [name for name, figure in zip(variants, figures, strict=True) if shows(side[0], figure)]
                        for side in (r, python)
                    )
                    reproduced |= bool(ours)
                    if ours and theirs and not set(ours) & set(theirs):
                        return Explanation(
                            f"On the same data, R's test has {ours[0]} and the port's {theirs[0]}.", test.mend
                        )
    return None if reproduced else _welch_by_the_calls(case)


def _welch_by_the_calls(case: Case) -> Explanation | None:
    """Samples that are picked within the call are out of sight, but the two calls still are different tests."""
    pooled = case.python.uses("ttest_ind", ".ttest_ind", "f_oneway", ".f_oneway")
    if not pooled or case.python.uses("equal_var=", "usevar=") or not case.r.uses("t.test", "oneway.test"):
        return None
    if not re.search(r"(t|oneway)\.test\(", code := code_of(case.r)) or re.search(r"var\.eq|paired", code):
        return None
    return Explanation(
        "R's call is Welch's test, for unequal variances, and the port's pools the variances.", "Pass equal_var=False."
    )


def term_order(case: Case, fits: Fits | None) -> Explanation | None:
    r, python = case.numbers
    if case.r.uses("anova", "aov") and case.python.uses("anova_lm", ".anova_lm"):
        return _sums_of_squares(case, fits)
    if not fits or not fits.about_terms or r.size < 3 or not _moved_terms(fits):
        return None
    if not close(np.sort(python), np.sort(r), SAME_FIT) or close(python, r, SAME_FIT):
        return None
    return Explanation(
        "The numbers are R's in another order: R keeps the formula's order of terms, and the port does not.",
        "Pick the coefficients by name. statsmodels' formulas put categorical terms before numeric ones.",
    )


def _moved_terms(fits: Fits) -> bool:
    """Whether the port's model has R's coefficients, in another order."""
    r, python = ([value for name, value in fit.terms.items() if name != INTERCEPT] for fit in (fits.r, fits.python))
    return close(np.sort(python), np.sort(r), SAME_FIT) and not close(python, r, SAME_FIT)


def _sums_of_squares(case: Case, fits: Fits | None) -> Explanation | None:
    r, python = case.wrong
    known = fits is not None and fits.r.model is not None and fits.python.model is not None
    if not r.size or (fits and known and not fits.fitted_values_agree):
        return None
    if re.search(r"""typ\s*=\s*(2|3|["']II)""", code_of(case.python)):
        evidence = "R's anova() adds the terms in turn (type I), and the port takes each after the others."
    elif (r.size > 1 and close(python.sum(), r.sum())) or (fits and _moved_terms(fits)):
        evidence = (
            "The models agree, but the port adds the terms in another order, which shares the sums out otherwise."
        )
    else:
        return None
    mend = (
        "Use rparity.r.anova, which keeps the formula's order. statsmodels puts categorical terms before numeric ones."
    )
    return Explanation(evidence, mend)


def component_sign(case: Case, fits: Fits | None) -> Explanation | None:
    (r, python), strip = case.numbers, case.strip
    if strip is None or not r.size or not close(case.wrong[1], -case.wrong[0]):
        return None
    if not (case.r.uses(*R_COMPONENTS) if case.has_code else COMPONENT.fullmatch(strip.place.part or "")):
        return None
    left, right = (side.reshape(strip.layout.shape[0], -1, order="F") for side in (r, python))
    if not _whole_columns_flip(left, right) and not (left.shape[1] > 1 and _whole_columns_flip(left.T, right.T)):
        return None
    mend = (
        "A component's sign is arbitrary: scikit-learn makes its largest loading positive, and R keeps LAPACK's. "
        "Fix it by one rule on both sides, or use np.linalg.svd."
    )
    return Explanation("Each component that differs is R's with its sign changed.", mend)


def _whole_columns_flip(r: Numbers, python: Numbers) -> bool:
    return bool(np.all(np.isclose(python, r).all(axis=0) | np.isclose(python, -r).all(axis=0)))


def positive_class(case: Case, fits: Fits | None) -> Explanation | None:
    r, python = (side[:MAX_FIGURES] for side in case.wrong)
    if not are_probabilities(r) or not are_probabilities(python) or not may_use(case.r, *R_RATES):
        return None
    mend = (
        "caret and yardstick take the first level as the positive class, and scikit-learn takes 1. "
        "Pass pos_label in the port, or positive = in R if the second level is meant."
    )
    for counts in tables(case):
        for table in (counts, counts.T, counts[::-1], counts[::-1].T):
            rates = list(zip(_rates(table), _rates(table[::-1, ::-1]), strict=True))
            rates += [pair[::-1] for pair in rates]
            if all(
                any(shows(a, one) and shows(b, other) for one, other in rates) for a, b in zip(r, python, strict=True)
            ):
                return Explanation("Both come from one confusion table, with another class as the positive one.", mend)
    if _rates_change_places(case):
        return Explanation("The port's sensitivity is R's specificity, and the reverse.", mend)
    return None


def _rates(table: Numbers) -> list[float]:
    """Recall, precision, F1, prevalence, and the rates of detection, with the first row and column as positive."""
    hits, actual, predicted, total = table[0, 0], table[:, 0].sum(), table[0].sum(), table.sum()
    return [
        hits / actual,
        hits / predicted,
        2 * hits / (actual + predicted),
        actual / total,
        hits / total,
        predicted / total,
    ]


def _rates_change_places(case: Case) -> bool:
    """Whether the figures named sensitivity and specificity, in a vector or as columns, have each other's values."""
    named: dict[str, tuple[float, float]] = {}
    for fault in case.outcome.faults[:MAX_FIGURES]:
        alone = Case(case.outcome, fault, case.r, case.python)
        for position, *pair in zip(fault.positions[:MAX_FIGURES].tolist(), *alone.wrong, strict=False):
            if alone.strip and (found := re.search(r"(?i).*(sens|recall|spec)", alone.strip.path(position))):
                named.setdefault("spec" if found[1].lower() == "spec" else "sens", (pair[0], pair[1]))
    return len(named) == 2 and close(named["sens"], named["spec"][::-1])
