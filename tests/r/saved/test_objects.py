"""The expected values are the literals in fixtures/saved/objects.R."""

import numpy as np
import pandas as pd
import pytest
from oracle import stored_cases
from r_saved import SAVED

from rparity import r
from rparity.errors import InputError
from rparity.r.saved.format.container import is_saved_file
from rparity.r.saved.loading import read_data_frame

FILES = sorted([*SAVED.glob("*/objects-*.rds"), *SAVED.glob("*/objects.RData")])
VECTORS = {
    "doubles": [0.1, None, None, np.inf, 5e-324],
    "integers": [-2147483647, None],
    "logicals": [True, None],
    "whole": [3, 1],
    "complex": [1 + 2j],
    "raw": [0, 255],
    "empty": [],
    "texts": ["", "NA", None, 'a b\t"c"\\\n', "信用 😀", "€é"],
    "bytes": [b"\xffA"],
    "many_texts": ["123456789", None, "", "é", "\t", "x" * 2304] * 30,
    "sequence": list(range(5, -6, -1)),
    "long_sequence": [3e9, 3e9 + 1, 3e9 + 2],
    "sorted": [1, 2, 3],
    "spelt": ["1e+05", "0.1", None, "NaN"],
    "spelt_whole": ["100000", None],
    "spelt_out": ["100000", "0.00001"],
    "factor": ["b", None, "a"],
    "with_na_level": ["a", None],
    "clock": [pd.Timestamp("2024-10-27 12:30", tz="America/New_York")],
    "duration": [pd.Timedelta(minutes=90), None],
    "last": ["end"],
}
COLUMNS = {
    "id": [1, 2, 3],
    "count": [1, None, 3],
    "amount": [0.1, None, -np.inf],
    "flag": [True, None, False],
    "text": ["a", None, "é"],
    "grade": ["B", None, "A"],
    "day": [pd.Timestamp("2024-02-29"), None, pd.Timestamp("1900-01-01")],
    "time": [pd.Timestamp("2024-07-01 10:00:00.25Z"), None, pd.Timestamp("1969-12-31 22:59:59Z")],
}


def listed(values):
    return [None if pd.isna(value) else value for value in values]


@pytest.fixture(scope="module", params=FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def objects(request):
    found = (r.load if request.param.suffix == ".RData" else r.read_rds)(request.param)
    (names,) = stored_cases(request.param.with_name("objects.json"))
    assert list(found) == [name for name in names if name != "many_texts" or "plain" not in request.param.name]
    return found


def test_vectors(objects):
    present = VECTORS.keys() & objects.keys()
    assert {name: listed(objects[name]) for name in present} == {name: VECTORS[name] for name in present}
    assert objects["nothing"] is None
    assert objects["named"].to_dict() == {"a": 1, "b": 2}
    kinds = [str(objects[name].dtype) for name in ("doubles", "whole", "integers", "logicals", "factor")]
    assert kinds == ["float64", "int64", "Int64", "boolean", "category"]
    assert np.isnan(objects["doubles"] + 1)[1]  # with no warning


def test_arrays(objects):
    assert objects["matrix"].tolist() == [[1, 3, 5], [2, 4, 6]]
    assert objects["labelled"].to_dict() == {"x": {"r": 1, "s": 2}, "y": {"r": 3, "s": 4}}
    assert objects["array"][1, 0, 1] == 6
    assert (objects["table"].to_dict(), objects["table"].index.name) == ({"A": 2, "B": 1}, "grade")


def test_frames(objects):
    for frame in (objects[name] for name in ("frame", "tibble", "data_table") if name in objects):
        assert {name: listed(column) for name, column in frame.items()} == COLUMNS
        assert frame["grade"].dtype == pd.CategoricalDtype(["B", "A", "unused"], ordered=True)
        assert (str(frame["time"].dt.tz), list(frame.index)) == ("Europe/Paris", [0, 1, 2])
    assert objects["some_rows"]["id"].to_dict() == {3: 3, 1: 1}
    assert objects["named_rows"]["x"].to_dict() == {"p": 1, "q": 2}
    assert objects["no_rows"].shape == (0, 8)
    nested = objects["nested"]
    assert [list(cell) for cell in nested["items"]] == [[1, 2], ["b"]]
    spread = {"id": [1, 2], "pair.low": [1, 2], "pair.high": [3, 4], "scaled": [-1, 1], "inner.a": [5, 6]}
    assert nested.drop(columns="items").to_dict("list") == spread


def test_lists(objects):
    assert objects["list"] == [1, {"a": "x", "b": []}]
    assert objects["part_named"] == {"a": 1, 1: 2, 2: 3}
    assert (objects["classed"], objects["classed"].r_class) == ({"part": 1}, ("scorecard",))
    assert (objects["s4"], objects["s4"].r_class) == ({"owner": "A", "balance": 2}, ("Account",))


def test_code_is_inert(objects):
    kinds = [objects[name].kind for name in ("closure", "compiled", "builtin", "environment")]
    assert kinds == ["closure", "closure", "builtin", "environment"]
    assert (str(objects["formula"]), str(objects["call"])) == ("log(y) ~ a * `b c` + I(x^2) - 1", 'f(x[1], n = "a")$b')


def test_each_kind_of_file_names_the_function_for_it(tmp_path):
    with pytest.raises(InputError, match=r"r\.load"):
        r.read_rds(SAVED / "r-4.2" / "objects.RData")
    with pytest.raises(InputError, match=r"r\.read_rds"):
        r.load(SAVED / "r-4.2" / "glm.rds")
    with pytest.raises(InputError, match="no such file"):
        r.read_rds(tmp_path)


def test_a_table_is_one_data_frame():
    assert all(is_saved_file(path.read_bytes()) for path in FILES)
    assert not any(map(is_saved_file, [b"", b"X\n1\n2\n", b"A\n2\n3\n", b"\x1f\x8b"]))
    with pytest.raises(InputError, match=r"m\.rds: It holds an object of class 'glm'"):
        read_data_frame((SAVED / "r-4.2" / "glm.rds").read_bytes(), "m.rds")
    with pytest.raises(InputError, match=r"7 data frames \(frame, some_rows"):
        read_data_frame((SAVED / "r-3.3" / "objects.RData").read_bytes(), "w.RData")
