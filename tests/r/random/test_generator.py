import pickle

import numpy as np
import pandas as pd
import pytest
from r_calls import cases_fixture

from rparity import r
from rparity.errors import InputError, NotPortedError

cases = cases_fixture("states")
LECUYER = "L'Ecuyer-CMRG"


def test_the_state_is_random_seed_after_seeding_and_after_draws(cases):
    for case in cases:
        r.set_seed(**case["stream"])
        assert r.get_random_seed().tolist() == case["seeded"]
        r.runif(case["draws"])
        assert r.get_random_seed().tolist() == case["later"]


def test_a_stream_goes_on_from_the_random_seed_of_r(cases):
    for case in cases:
        r.set_random_seed(case["later"])
        assert r.get_random_seed().tolist() == case["later"]
        assert r.runif(1)[0] == case["next_uniform"]


def test_further_streams_are_those_of_the_parallel_package(cases):
    jumping = [case for case in cases if case["stream"]["kind"] == LECUYER]
    assert jumping
    for case in jumping:
        generator = r.Generator.from_random_seed(case["later"])
        assert generator.next_stream().next_stream().random_seed.tolist() == case["second_stream"]
        assert generator.next_substream().next_substream().random_seed.tolist() == case["second_substream"]
        assert generator.random_seed.tolist() == case["later"]


def test_a_copy_and_a_pickle_each_repeat_the_draws():
    generator = r.Generator(3, sample_kind="Rounding")
    twins = generator.copy(), pickle.loads(pickle.dumps(generator))
    drawn = generator.sample(50).tolist()
    assert [twin.sample(50).tolist() for twin in twins] == [drawn, drawn]


def test_a_word_that_r_shows_as_na_is_the_lowest_integer():
    state = r.Generator(1).random_seed.tolist()
    state[5] = np.nan
    assert r.Generator.from_random_seed(state).random_seed[5] == -(2**31)


def test_a_series_is_sampled_by_position_and_keeps_its_index():
    series = pd.Series([10, 20, 30, 40], index=[3, 2, 1, 0])
    positions = r.Generator(8).sample(4, 2) - 1
    pd.testing.assert_series_equal(r.Generator(8).sample(series, 2), series.iloc[positions])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.Generator(2**31), "seed must be a number"),
        (lambda: r.Generator("42"), "seed must be a number"),
        (lambda: r.Generator(float("nan")), "seed must be a number"),
        (lambda: r.Generator(1, sample_kind="rounded"), "'Rounding', 'Rejection'"),
        (lambda: r.Generator(1).next_stream(), "L'Ecuyer-CMRG"),
        (lambda: r.set_random_seed([10403, 1, 2]), "has 626 values, not 3"),
        (lambda: r.set_random_seed([10403, 624] + [0] * 624), "not a state"),
        (lambda: r.set_random_seed([10403, -1] + [1] * 624), "not a state"),
        (lambda: r.set_random_seed([10407, -1, 1, 1, 1, 1, 1]), "not a state"),
        (lambda: r.set_random_seed([10407, 0.5, 1, 1, 1, 1, 1]), "32-bit integers"),
        (lambda: r.set_random_seed([99, 1]), "not a code"),
        (lambda: r.sample(3, 4), "replace=True"),
        (lambda: r.sample({1, 2, 3}), "must be a vector"),
        (lambda: r.sample(pd.DataFrame({"a": [1, 2]})), "frame.iloc"),
        (lambda: r.sample(3, 2, prob=[1, 1]), "2 weights for 3 values"),
        (lambda: r.sample(3, 2, prob=[1, 0, 0]), "1 weights above 0"),
        (lambda: r.sample(10**6, prob=np.ones(10**6)), "past the limit"),
    ],
)
def test_a_refusal_names_its_cause_and_uses_no_draw(call, message):
    before = r.get_random_seed()
    with pytest.raises(InputError, match=message):
        call()
    np.testing.assert_array_equal(r.get_random_seed(), before)


@pytest.mark.parametrize(
    "call",
    [
        lambda: r.set_seed(1, kind="Wichmann-Hill"),
        lambda: r.set_random_seed([10207, 1, 1, 1, 1, 1, 1]),
        lambda: r.rbinom(1, 3e9, 0.5),
    ],
)
def test_what_is_not_ported_says_so(call):
    with pytest.raises(NotPortedError, match="not ported"):
        call()
