"""Grades, periods, segments, migration and weights, cell by cell against base R and the survey package."""

import numpy as np
import pandas as pd
import pytest
from oracle import live_cases, needs_r, stored_cases
from portfolios import validated
from scipy.stats import norm

# Both sides use closed forms, but sum in another order and have their own distribution functions.
RELATIVE, ABSOLUTE = 1e-9, 1e-13
# Ours is R's glm, which stops once the deviance changes by less than 1e-8 of itself; svyglm was run to the end.
OF_A_FIT = 1e-6
RATES = "rows events pd observed observed_ci jeffreys_p binomial_p too_high_p"
RANKING = "auc auc_error ks brier psi psi_p_value"


def same(ours, theirs, relative=RELATIVE):
    np.testing.assert_allclose(np.array(ours, float), np.array(theirs, float), rtol=relative, atol=ABSOLUTE)


def same_fields(ours, theirs, names):
    for name in names.split():
        same(getattr(ours, name), theirs[name])


def same_groups(ours, theirs, more=""):
    for group, expected in zip(ours, theirs, strict=True):
        same_fields(group, expected, f"{RATES} {more}")
        same(group.effective_rows or group.rows, expected["size"])


def check(case, folder):
    rows = pd.DataFrame(case["rows"]).rename(columns={"outcome": "default"})
    rows["gappy"] = rows.pd.mask(rows.unscored)
    columns = {"grade": "grade", "period": "period", "segment": "segment", "id": "obligor"}
    weight = "weight" if case["weighted"] else None
    results = validated(rows, folder, ["pd", "rival"], weight=weight, **columns)
    model, scale = results.models["pd"], results.rating_scale
    calibration = model.samples[0].calibration

    same_fields(model, case["portfolio"], "auc ks brier")
    same(model.samples[0].auc_error, case["portfolio"]["auc_error"])
    same_groups([model.portfolio], [case["portfolio"]])
    same_groups(model.grades, case["grades"], "share order_p")
    same_groups(model.recent_grades, case["recent_grades"], "share order_p")
    same_groups(model.periods, case["periods"], RANKING)
    same_groups(model.segments, case["segments"], f"{RANKING} expected_auc")
    same([one.trend.observed for one in model.segments], [one["trend"] for one in case["segments"]], relative=5e-4)
    same_groups(calibration.bands, case["bands"])
    if case["levels"]:
        same_groups(calibration.levels, case["levels"])
    same_fields(model.auc_against_initial, case["initial_auc"], "initial current statistic p_value p_value_of_both")
    same_fields(scale.initial_concentration, case["concentration"]["initial"], "cv herfindahl index")
    same_fields(scale.concentration, case["concentration"]["current"], "cv herfindahl index")
    same(scale.concentration_p_value, case["concentration_p_value"])
    same_fields(scale.migration, case["migration"], "upper lower shares z p_values obligors")

    same([calibration.intercept, calibration.slope], [case["line"]["intercept"], case["line"]["slope"]], OF_A_FIT)
    if weight:
        same(np.ptp(calibration.slope_ci) / 2 / norm.isf(0.025), case["line"]["error"], OF_A_FIT)
    same(results.comparisons[0].statistic, abs(case["paired_z"]))
    same(validated(rows, folder, ["gappy"], weight=weight).models["gappy"].left_out.p_value, case["left_out_p"])


@pytest.mark.parametrize("case", stored_cases("validation/portfolios.json.gz"), ids=lambda case: case["name"])
def test_stored_portfolios(case, tmp_path):
    check(case, tmp_path)


@needs_r
def test_on_another_seed(tmp_path):
    for case in live_cases("validation/portfolios.R", tmp_path):
        check(case, tmp_path)
