import numpy as np
import pytest

from rparity.validation.comparison import compare_on_sample, compare_over_splits
from rparity.validation.discrimination import Ranking
from rparity.validation.equivalence import equivalence, equivalence_finding
from rparity.validation.sample import Sample

NOISE = np.random.default_rng(1).normal(0, 0.015, (12, 1000))


def test_the_plain_t_is_twenty_times_too_large_on_the_articles_design():
    (test,) = compare_over_splits({"a": 0.7 + NOISE[0], "b": 0.68 + NOISE[1]}, 0.3 / 0.7)
    assert test.plain_statistic / test.statistic == pytest.approx(20.7, abs=0.05)


@pytest.mark.parametrize(("models", "pairs"), [(1, 0), (4, 6), (5, 4), (12, 11)])
def test_many_models_are_compared_with_the_best_alone(models, pairs):
    tests = compare_over_splits({f"m{number}": number + NOISE[number] for number in range(models)}, 0.5)
    assert len(tests) == pairs
    assert all(test.difference > 0 for test in tests)
    assert all(test.first == f"m{models - 1}" for test in tests[: models - 1])


def test_one_split_or_equal_models_give_no_test():
    assert compare_over_splits({"a": [0.7], "b": [0.6]}, 0.5) == []
    (test,) = compare_over_splits({"a": NOISE[0], "b": NOISE[0]}, 0.5)
    assert (test.difference, test.statistic, test.p_value) == (0, None, None)


def test_delong_does_not_depend_on_which_way_a_score_points():
    outcomes = NOISE[0] > 0
    first, second = NOISE[0] + NOISE[1], NOISE[0] + 2 * NOISE[2]

    def ranking(scores, higher_is_event=True):
        return Ranking(Sample("test", outcomes, scores), higher_is_event)

    upwards = compare_on_sample({"a": ranking(first), "b": ranking(second)})
    assert compare_on_sample({"a": ranking(first), "b": ranking(-second, False)}) == upwards
    assert compare_on_sample({"a": ranking(first), "b": ranking(2 * first)})[0].p_value is None


def test_equal_ginis_are_equivalent_but_one_split_proves_nothing():
    assert equivalence(NOISE[0], NOISE[0]).equivalent
    assert not equivalence([0.7], [0.7]).equivalent


def test_the_finding_tells_a_real_difference_from_too_few_splits():
    different = equivalence_finding("Forest", equivalence(NOISE[0] - NOISE[0].mean() - 0.028, np.zeros(1000)))
    assert different.title == "Forest is not equivalent to R's forest"
    assert "0.0280 below R's over 1,000 splits" in different.detail
    for splits in (1, 3):
        unsettled = equivalence_finding("Forest", equivalence(NOISE[0, :splits], np.zeros(splits)))
        assert "not shown to be equivalent" in unsettled.title
