import pandas as pd
import pytest
from r_calls import cases_fixture, replay_all, same_vector

from rparity import r
from rparity.r.formatting import as_character
from rparity.r.reading.numbers import parse_numbers

cases = cases_fixture("reading")


def expected_dtype(column):
    missing = None in column["values"]
    return {
        "logical": "boolean" if missing else "bool",
        "integer": "float64" if missing else "int64",
        "numeric": "float64",
        "character": pd.Series(["text"]).dtype,
        "factor": "category",
    }[column["class"]]


def same_frame(ours, theirs):
    assert list(ours.columns) == theirs["names"], list(ours.columns)
    for (_, column), expected in zip(ours.items(), theirs["columns"], strict=True):
        same_vector(column, expected)
        assert column.dtype == expected_dtype(expected), column.dtype
    if theirs["row_names"]:
        assert list(map(as_character, ours.index)) == theirs["row_names"]


@pytest.mark.parametrize("call", ["read_csv", "read_csv2"])
def test_names_types_and_cells_equal_r(cases, call, tmp_path):
    def read(text, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode())
        return getattr(r, call)(path, **options)

    replay_all(cases, call, read, same_frame)


def test_numbers_parse_to_the_same_bits(cases):
    replay_all(cases, "parse_numbers", parse_numbers, same_vector)
