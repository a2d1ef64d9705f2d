import numpy as np
import pandas as pd
import pytest
from oracle import live_cases, needs_r, stored_cases
from r_calls import replay_all, same_vector

from rparity import r
from rparity.errors import InputError
from rparity.r.caret import folds


@pytest.fixture(scope="module", params=["stored", pytest.param("live", marks=needs_r)])
def cases(request, tmp_path_factory):
    if request.param == "stored":
        return stored_cases("caret/folds.json.gz")
    return live_cases("caret/folds.R", tmp_path_factory.mktemp("folds"))


def same_rows(ours, theirs):
    if isinstance(theirs, dict):
        assert [(name, rows.tolist()) for name, rows in ours.items()] == list(theirs.items())
    else:
        assert ours.ravel(order="F").tolist() == theirs


@pytest.mark.parametrize("call", ["create_folds", "create_multi_folds", "create_resample"])
def test_the_rows_and_the_stream_equal_carets(cases, call):
    replay_all(cases, call, getattr(folds, call), same_rows)


def test_a_data_frame_is_split_by_its_columns_as_in_catools(cases):
    def split(columns, split_ratio):
        return r.sample_split(pd.DataFrame(np.zeros((150, int(columns)))), split_ratio)

    replay_all(cases, "sample_split", split, same_vector)


def test_a_missing_class_is_refused():
    with pytest.raises(InputError, match="missing values"):
        folds.create_folds(["a", None, "b", "a", "b", "a"], 2)
