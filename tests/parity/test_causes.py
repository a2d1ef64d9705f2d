"""Each cause, planted in a faithful port, is located and named. A fault with no known signature gets no cause."""

import re

import pytest
from audited import SCRIPTS, audit
from oracle import ROOT

from rparity.parity.findings import parity_criteria
from rparity.parity.rules import Rules

SKLEARN = "from sklearn.metrics import roc_auc_score"
MORE_SKLEARN = f"""{SKLEARN}, roc_curve
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression"""
FIT = 'smf.glm("default ~ debt_to_income + utilisation + housing", train, family=binomial).fit()'
PLAIN = 'sm.GLM(train["default"], sm.add_constant(train[numbers]), family=binomial).fit(**AS_R_STOPS)'
RISK = "plain.predict(sm.add_constant(test[numbers]))"
FOREST = 'r.random_forest(train[features], r.factor(train["default"]), ntree=25)'

# The cause, R's value that differs first, and the texts to replace in the port.
FAULTS = [
    ("rows-differ", "known", "loans.dropna()", 'loans.dropna().query("age > 22")'),
    ("rows-differ", "known", "loans.dropna()", "loans.copy()"),
    ("rows-differ", "train", "loans.iloc[rows - 1]", "loans.iloc[np.sort(rows) - 1]"),
    ("missing-values", "covers", ', keep_default_na=False, na_values=["NA"]', ""),
    ("missing-values", "income", 'fillna(loans["income"].mean())', 'fillna(loans["income"].median())'),
    ("index-base", "oldest", "[:10] + 1", "[:10]"),
    ("index-base", "first.ages", "[0:12]", "[1:12]"),
    ("index-base", "train", "loans.iloc[rows - 1]", "loans.iloc[rows % 240]"),
    ("random-stream", "rows", "r.sample(len(loans), 160)", "np.random.default_rng(7).permutation(240)[:160] + 1"),
    ("random-stream", "rows", "r.set_seed(7)", 'r.set_seed(7, sample_kind="Rounding")'),
    ("event-level", "fit", '"default ~ debt_to_income + u', '"C(default) ~ debt_to_income + u'),
    ("event-level", "risk", RISK, f"1 - {RISK}"),
    ("reference-level", "fit", "utilisation + housing", "utilisation + C(housing, Treatment('rent'))"),
    ("aliased-columns", "redundant", 'r.glm("default ~ utilisation + twice", doubled, "binomial")',
     'smf.glm("default ~ utilisation + twice", doubled, family=binomial).fit()'),
    ("no-intercept", "plain", "sm.add_constant(train[numbers])", "train[numbers]",
     "sm.add_constant(test[numbers])", "test[numbers]"),
    ("penalty", "plain", PLAIN, 'LogisticRegression().fit(train[numbers], train["default"])',
     "plain.bse", "None", RISK, "plain.predict_proba(test[numbers])[:, 1]"),
    ("separation", "separated", 'r.glm("y ~ x", toy, "binomial")', 'smf.glm("y ~ x", toy, family=binomial).fit()'),
    ("stopping-rule", "errors", ".fit(**AS_R_STOPS)", ".fit(tol=1e-14)"),
    ("stopping-rule", "plain", ".fit(**AS_R_STOPS)", ".fit(maxiter=3)"),
    ("inference-convention", "trend.aic", "trend.aic", 'smf.ols("utilisation ~ grade", graded).fit().aic'),
    ("direction", "flipped.auc", 'test["utilisation"])', '-test["utilisation"])'),
    ("hard-labels", "test.auc", 'roc_auc_score(test["default"], risk)', 'roc_auc_score(test["default"], risk > 0.3)'),
    ("hard-labels", "risk", RISK, f"({RISK} > 0.5).astype(int)"),
    ("sd-denominator", "age.sd", ", ddof=1", ""),
    ("quantile-rule", "deciles", "[0.1, 0.9])", '[0.1, 0.9], method="weibull")'),
    ("quantile-rule", "box", 'r.boxplot_stats(known["income"][:10]).stats',
     'np.percentile(known["income"][:10], [0, 25, 50, 75, 100])'),
    ("forest-engine", "forest", FOREST, 'RandomForestClassifier(25).fit(train[features], train["default"])',
     'forest.predict(test, type="prob")["1"]', "forest.predict_proba(test[features])[:, 1]"),
    ("single-precision", "burden", 'loans["debt_to_income"] * income',
     '(loans["debt_to_income"].astype("float32") * income.astype("float32") + np.float32(1e6)) - np.float32(1e6)'),
    ("mad-scale", "age.mad", "1.4826 * ", ""),
    ("rounding", "rounded", "r.round(rates, 1)", "np.round(rates, 1)"),
    ("threshold-rule", "cutoff", 'r.roc(test["default"], risk).coords("best")["threshold"]',
     '(lambda fpr, tpr, cuts: cuts[np.argmax(tpr - fpr)])(*roc_curve(test["default"], risk))'),
    ("contrasts", "trend", 'r.glm("utilisation ~ grade", graded)', 'smf.glm("utilisation ~ grade", graded).fit()'),
    (None, "burden", '"debt_to_income"] * income', '"utilisation"] * income'),
    (None, "age.sd", 'np.std(loans["age"]', 'np.std(loans["utilisation"]'),
    (None, "fit", FIT, FIT.replace("binomial", "sm.families.Binomial(sm.families.links.Probit())")),
    (None, "fit", "utilisation + housing", "utilisation + age + housing"),
    (None, "deciles", "[0.1, 0.9]", "[0.2, 0.8]"),
    (None, "test.auc", 'roc_auc_score(test["default"], risk)', 'roc_auc_score(test["default"], risk) * 2 - 1'),
    (None, "forest", "ntree=25", "ntree=25, mtry=2"),
]  # fmt: skip


def test_the_faithful_port_raises_nothing():
    comparison = audit("loans")
    assert (comparison.verdict, comparison.first_divergence) == ("pass", None)
    assert len(comparison.parity.values) == len(re.findall(r"^\S+ <- ", (SCRIPTS / "loans.R").read_text(), re.M)) - 1


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: f"{fault[0]} in {fault[1]}")
def test_a_planted_fault_is_located_and_named(fault):
    cause, name, *edits = fault
    comparison = audit("loans", SKLEARN, MORE_SKLEARN, *edits)
    first = comparison.first_divergence

    assert (comparison.verdict, first.name, first.cause) == ("fail", name, cause), first
    assert (SCRIPTS / "loans.R").read_text().splitlines()[first.line - 1].startswith(f"{name} <- ")
    assert first.python_source.code.startswith(f"{name.replace('.', '_')} = ")
    assert bool(first.evidence) == bool(first.mend) == bool(cause)


def test_the_wider_tolerance_of_standard_errors_is_among_the_criteria():
    criteria = parity_criteria(Rules(), audit("loans").parity)
    assert [criterion.name for criterion in criteria] == ["Every cell", "A glm's standard errors"]


def test_another_reference_level_is_told_in_the_names_of_the_data():
    first = audit("loans", "+ housing", "+ C(housing, Treatment('rent'))").first_divergence
    assert first.summary == "the coefficients differ but the fitted values agree"
    assert first.evidence == "R's reference level of `housing` is 'own' and the port's is 'rent'."


def test_every_cause_has_a_planted_fault_and_a_section_in_the_docs():
    source = "".join(path.read_text() for path in (ROOT / "rparity" / "parity" / "diagnose").glob("*.py"))
    documented = re.findall(r"^## `(.+)`$", (ROOT / "docs" / "causes.md").read_text(), re.M)
    assert set(re.findall(r'cause="([a-z-]+)"', source)) == set(documented) == {fault[0] for fault in FAULTS} - {None}
