"""Samples at the edge of what can be measured."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rparity.errors import InputError
from rparity.results.validation import ModelValidation
from rparity.validation.assess import assess_model
from rparity.validation.discrimination import ROC_STEPS
from rparity.validation.findings import all_findings
from rparity.validation.sample import Sample


def sample(outcomes, scores, name="rows"):
    return Sample(name, np.array(outcomes, bool), np.array(scores, float))


def assess(outcomes, scores):
    return assess_model([sample(outcomes, scores)], probability=True).samples[0]


def test_two_rows_have_an_auc_but_no_interval():
    result = assess([0, 1], [0.2, 0.7])
    assert (result.auc, result.ks, result.auc_ci) == (1, 1, None)
    assert result.confusion.threshold == pytest.approx(0.45)


@pytest.mark.parametrize(
    ("scores", "reason"),
    [
        ([0.1, 0.2, 0.8, 0.9], "separate the outcomes"),
        ([0.1, 0.5, 0.5, 0.9], "separate the outcomes"),
        ([0.3, 0.3, 0.3, 0.3], "all equal"),
        ([0.0, 0.4, 1.0, 1.0], "do not hold both outcomes"),
    ],
)
def test_a_slope_that_does_not_exist_is_explained(scores, reason):
    calibration = assess([0, 0, 1, 1], scores).calibration
    assert calibration.slope is None
    assert reason in calibration.notes[0]


def test_a_certain_band_that_is_wrong_refutes_the_model():
    calibration = assess([1, 0, 0, 1, 0, 1], [0, 0, 0.4, 0.4, 0.6, 0.6]).calibration
    assert (calibration.certain_rows, calibration.certain_and_wrong) == (2, 1)
    assert (calibration.hosmer_lemeshow.statistic, calibration.hosmer_lemeshow.p_value) == (math.inf, 0)


def test_certain_bands_that_are_right_leave_nothing_to_test():
    calibration = assess([0, 0, 1, 1], [0, 0, 1, 1]).calibration
    assert (calibration.brier, calibration.hosmer_lemeshow) == (0, None)


def test_a_backward_score_is_not_turned_round():
    assert assess([1, 1, 0, 0], [0.1, 0.2, 0.8, 0.9]).gini == -1


def test_a_long_curve_is_thinned_but_keeps_its_area_and_corners():
    generator = np.random.default_rng(1)
    outcomes = generator.random(100_000) < 0.1
    scores = np.minimum(generator.normal(outcomes), 0.5)  # a long tie at the top
    model = assess_model([sample(outcomes, scores)], probability=False)
    roc = model.samples[0].roc
    assert len(roc.true_positive_rate) <= 2 * (ROC_STEPS + 1)
    assert np.trapezoid(roc.true_positive_rate, roc.false_positive_rate) == pytest.approx(model.auc, abs=1e-3)
    assert roc.true_positive_rate[1] == pytest.approx((scores[outcomes] == 0.5).mean(), abs=1e-5)


@pytest.mark.parametrize(
    ("outcomes", "scores", "message"),
    [
        ([0, 0], [0.1, 0.2], "no events"),
        ([1, 1], [0.1, 0.2], "only events"),
        ([0, 1], [0.1, math.nan], "missing or infinite"),
        ([0, 1], [0.1], "one True or False outcome for each score"),
        ([0, 1], [0.1, 1.2], "outside 0 to 1"),
    ],
)
def test_unusable_samples_are_refused(outcomes, scores, message):
    with pytest.raises(InputError, match=message):
        assess(outcomes, scores)


probabilities = st.sampled_from([0, 1, 0.5, 1e-300, 1 - 2**-53]) | st.floats(0, 1)
small_samples = st.lists(st.tuples(st.booleans(), probabilities), min_size=2, max_size=30)


@given(small_samples, small_samples, st.booleans())
def test_any_small_samples_give_results_that_survive_json(first, second, higher_is_event):
    assume(all(len({outcome for outcome, _ in rows}) == 2 for rows in (first, second)))
    samples = [sample(*zip(*rows, strict=True)) for rows in (first, second)]
    model = assess_model(samples, probability=True, higher_is_event=higher_is_event)
    stored = model.model_dump_json()
    assert "NaN" not in stored
    assert ModelValidation.model_validate_json(stored) == model
    assert sum(band.rows for band in model.samples[1].calibration.bands) == len(second)
    assert model.stability[0].psi >= 0
    assert "small-sample" in [finding.id for finding in all_findings({"model": model})]
