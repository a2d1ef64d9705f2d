"""`rparity compare`, as a user runs it and as a function."""

import csv
import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from rparity.errors import InputError
from rparity.workflows.compare import judging
from rparity.workflows.compare.run import TwoFiles, run_compare
from rparity.workflows.publish import ReportOptions

draws = np.random.default_rng(1)
SCORES = pd.DataFrame(
    {
        "id": [f"{k:05}" for k in range(1, 301)],
        "pd": draws.beta(1, 6, 300),
        "limit": draws.integers(1, 10**10, 300),
        "grade": draws.choice(list("ABC"), 300),
        "opened": pd.date_range("2020-01-01", periods=300),
    }
)
SHUFFLED = SCORES.sample(frac=1, random_state=1)


@pytest.fixture
def compared(tmp_path):
    def run(python, keys=("id",), r=SCORES, config=None):
        r.to_csv(tmp_path / "r.csv", index=False, float_format="%.15g")
        python.to_parquet(tmp_path / "port.parquet", index=False)
        if config:
            (tmp_path / "rules.toml").write_text(config)
        files = TwoFiles(tmp_path / "r.csv", tmp_path / "port.parquet", list(keys), config and tmp_path / "rules.toml")
        return run_compare(files, tmp_path / "out", ReportOptions(render=False)).results

    return run


def differences(folder):
    with (folder / "out" / "differences.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def changed(frame, key, **cells):
    frame = frame.copy()
    for name, cell in cells.items():
        frame.loc[frame.id == key, name] = cell
    return frame


def test_the_same_rows_pass_in_any_order_with_a_key(compared, tmp_path):
    results = compared(SHUFFLED)
    assert (results.verdict, results.parity.cells, results.files.matched_rows) == ("pass", 1500, 300)
    assert differences(tmp_path) == [["id", "r_row", "column", "r", "python", "difference"]]
    assert compared(SHUFFLED, ["grade", "opened"]).verdict == "pass"
    assert compared(SHUFFLED, []).first_divergence.cause == "rows-differ"


def test_every_differing_cell_and_lone_row_is_listed_by_its_key(compared, tmp_path):
    python = changed(SHUFFLED, "00007", limit=SCORES.limit[6] + 1, grade="=1+1", opened=pd.Timestamp("2020-01-08"))
    results = compared(changed(changed(python, "00009", pd=None), "00002", id="@2"))
    assert differences(tmp_path)[1:] == [
        ["00002", "2", "(row)", "present", "absent", ""],
        ["'@2", "", "(row)", "absent", "present", ""],
        ["00009", "9", "pd", f"{SCORES.pd[8]:.15g}", "NA", ""],
        ["00007", "7", "limit", str(SCORES.limit[6]), str(SCORES.limit[6] + 1), "1.0"],
        ["00007", "7", "grade", SCORES.grade[6], "'=1+1", ""],
        ["00007", "7", "opened", "2020-01-07", "2020-01-08", "86400.0"],
    ]
    files, limit = results.files, results.files.columns[2]
    assert (results.verdict, files.r.only_here.examples, files.python.only_here.count) == ("fail", ['id == "00002"'], 1)
    assert (limit.compared, limit.differing, limit.match_text, limit.largest_difference) == (299, 1, "99.66%", 1)


def test_duplicate_keys_are_reported(compared):
    repeat = changed(SCORES[4:5], "00005", pd=0.5)
    results = compared(pd.concat([repeat, SHUFFLED]))
    assert (results.verdict, results.files.python.duplicate_keys.examples) == ("fail", ['id == "00005"'])
    assert results.parity.values[0].differing_cells == 0
    results = compared(pd.concat([repeat, SHUFFLED]), r=pd.concat([SCORES, repeat]))
    assert (results.verdict, [finding.id for finding in results.findings]) == ("pass", ["duplicate-keys"])


def test_a_column_of_r_that_the_port_lacks_is_incomplete_until_waived(compared, tmp_path):
    python = SHUFFLED.drop(columns="pd").assign(extra=1)
    assert compared(python).verdict == "incomplete"
    assert 'column = "pd"' in (tmp_path / "out" / "rules.toml").read_text()
    waiver = '[[rule]]\nvalue = "*"\ncolumn = "pd"\naccept = true\nreason = "Not ported."'
    assert compared(python, config=waiver).verdict == "pass"


def test_the_config_gives_keys_renames_and_tolerances(compared):
    python = SHUFFLED.assign(prob=SHUFFLED.pd.round(3)).drop(columns="pd")
    config = '[[rule]]\nvalue = "r.csv"\npython = "port.parquet"\nkeys = ["id"]\n'
    assert compared(python, [], config=config).verdict == "fail"
    config += '[[rule]]\nvalue = "r.csv"\ncolumn = "pd"\npython = "prob"\natol = 5e-4\nreason = "Rounded."'
    assert compared(python, [], config=config).verdict == "pass"


def test_a_file_of_few_digits_is_compared_to_those(compared):
    results = compared(SHUFFLED, r=SCORES.round({"pd": 4}))
    assert (results.verdict, results.files.columns[1].last_digit) == ("pass", 1e-4)
    assert [finding.id for finding in results.findings] == ["few-digits"]


def test_the_cause_in_a_long_table_is_found_in_an_excerpt(compared, monkeypatch):
    monkeypatch.setattr(judging, "MAX_DIAGNOSED_ROWS", 100)
    first = compared(SHUFFLED[3:]).first_divergence
    assert first.cause and first.evidence.startswith("In an excerpt of")


def test_what_cannot_be_compared_is_refused(compared, tmp_path):
    with pytest.raises(InputError, match="Did you mean 'grade'"):
        compared(SCORES, ["grad"])
    for python, message in (("r.csv", "one file"), ("absent.csv", "no such file")):
        with pytest.raises(InputError, match=message):
            run_compare(TwoFiles(tmp_path / "r.csv", tmp_path / python), tmp_path / "out", ReportOptions())
    assert not (tmp_path / "out").exists()


def test_a_difference_is_told_in_the_terminal_the_json_the_xml_and_the_pdf(rparity, tmp_path):
    SCORES.to_csv(tmp_path / "r.csv")
    changed(SHUFFLED, "00007", grade="<b>Z").to_csv(tmp_path / "port.csv", index=False)
    done = rparity("compare", "r.csv", "port.csv", "--key", "id", "--out", "out", "--junit", "junit.xml")

    assert (done.returncode, done.stderr) == (1, "")
    assert 'r.csv$grade[id == "00007"]' in done.stdout
    results = json.loads((tmp_path / "out" / "results.json").read_bytes())
    assert (results["kind"], results["verdict"]) == ("comparison", "fail")
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("failures") == "1"
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "out/report.pdf").pages)
    assert "99.66%" in text and "<b>Z" in text
    assert rparity("verify", "out/report.pdf").returncode == 0
