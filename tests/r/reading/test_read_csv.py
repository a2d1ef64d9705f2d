import io

import pandas as pd
import pytest

from rparity import r
from rparity.errors import InputError, NotPortedError, RWarning

TEXT = "id,größe\n1,2.5\n2,NA\n"


def test_a_path_text_and_an_open_file_read_alike(tmp_path):
    path = tmp_path / "latin.csv"
    path.write_bytes(TEXT.encode("latin-1"))
    expected = pd.DataFrame({"id": [1, 2], "größe": [2.5, None]})
    for frame in r.read_csv(path, file_encoding="latin1"), r.read_csv(text=TEXT), r.read_csv(io.StringIO(TEXT)):
        pd.testing.assert_frame_equal(frame, expected)


def test_classes_by_name_keep_leading_zeros_and_drop_columns():
    frame = r.read_csv(text="zip,note,n\n007,x,1\n", col_classes={"zip": "character", "note": "NULL"})
    assert frame.to_dict("list") == {"zip": ["007"], "n": [1]}


def test_a_field_that_must_be_a_number_is_stripped_before_it_counts_as_empty_or_missing():
    assert r.read_csv(text="y\n \n422\n NA", col_classes="integer")["y"].isna().tolist() == [False, True]


def test_a_class_for_an_unknown_column_warns_with_the_nearest_name():
    with pytest.warns(RWarning, match="Did you mean 'id'"):
        r.read_csv(text=TEXT, col_classes={"ID": "factor"})


def test_a_quote_left_open_late_in_the_file_takes_the_rest_with_a_warning():
    with pytest.warns(RWarning, match="line 7"):
        frame = r.read_csv(text="a\n" + "x\n" * 5 + '"y\nz')
    assert frame["a"].tolist() == ["x"] * 5 + ["y\nz"]


@pytest.mark.parametrize(
    ("content", "options", "error", "message"),
    [
        (None, {}, InputError, "No such file"),
        (b"", {}, InputError, "empty"),
        (b"a\n1\n\xe9\n", {}, InputError, "Line 3 .* file_encoding"),
        (b"a\n1\n", {"file_encoding": "klingon"}, InputError, "not a known encoding"),
        (b"title\n1,2,3\n", {}, InputError, "3 fields, but the header has 1"),
        (b"a\n1,2\n1,3\n", {}, InputError, "row names"),
        (b"a\n1\n", {"sep": "::"}, InputError, "one ASCII character"),
        (b"a\n1\n", {"row_names": "A"}, InputError, "Did you mean 'a'"),
        (b"a\n1\n", {"text": "a"}, InputError, "not both"),
        (b"a\n1\n", {"sep": ""}, NotPortedError, "not ported"),
        (b"a\n1\n", {"col_classes": "Date"}, NotPortedError, "not ported"),
        (b"a\n1+2i\n", {}, NotPortedError, "complex"),
        (b'a\n"1\n', {}, NotPortedError, "line 2"),
        (b"a\x00\n1\n", {}, NotPortedError, "NUL"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, content, options, error, message):
    path = tmp_path / "table.csv"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(error, match=message):
        r.read_csv(path, **options)
