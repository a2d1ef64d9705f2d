import numpy as np
from r_calls import cases_fixture, replay_all, same_vector

from rparity import r

cases = cases_fixture("splitters")


def test_create_data_partition_equals_caret(cases):
    replay_all(
        cases, "create_data_partition", r.create_data_partition, lambda ours, theirs: same_vector(ours.T, theirs)
    )


def test_sample_split_equals_catools(cases):
    replay_all(cases, "sample_split", r.sample_split, same_vector)


def test_a_generator_of_ones_own_leaves_the_session_alone():
    outcomes = ["good", "bad", "good"] * 10
    for splitter in r.create_data_partition, r.sample_split:
        r.set_seed(5)
        own = splitter(outcomes, 0.7, generator=r.Generator(5))
        np.testing.assert_array_equal(splitter(outcomes, 0.7), own)
