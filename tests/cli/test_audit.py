import json
from xml.etree import ElementTree

import pytest
from audited import PORTS, SCRIPTS
from oracle import needs_r
from pypdf import PdfReader

KINDS = SCRIPTS / "kinds.reference"
CONFIG = """
[[rule]]
value = "total"
python = "sum_of_squares"
accept = true
reason = "The port counts <b>from</b> 1."
"""


@pytest.fixture
def port(tmp_path):
    """The faithful port, but for the name and the value of its total."""
    code = (PORTS / "kinds.py").read_text(encoding="utf-8").replace("total = 0", "total = 1")
    (tmp_path / "port.py").write_text(code, encoding="utf-8")
    return tmp_path / "port.py"


def test_a_difference_is_told_in_the_terminal_the_json_the_xml_and_the_pdf(rparity, tmp_path, port):
    done = rparity("audit", KINDS, port, "--out", "out", "--junit", "junit.xml")
    headline = "`total` (kinds.R line 17) is the first to differ"

    assert done.returncode == 1
    assert done.stdout.startswith(headline)
    results = json.loads((tmp_path / "out" / "results.json").read_bytes())
    first = results["first_divergence"]
    assert (results["verdict"], first["name"], first["line"], first["cause"]) == ("fail", "total", 17, None)
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (suite.get("failures"), suite.find("*[@name='total']/failure").text.startswith(headline)) == ("1", True)
    assert "total + square(i)" in " ".join(page.extract_text() for page in PdfReader(tmp_path / "out/report.pdf").pages)
    assert rparity("verify", "out/report.pdf").returncode == 0


def test_a_config_renames_and_accepts_and_the_report_prints_its_reason(rparity, tmp_path, port):
    port.write_text(port.read_text(encoding="utf-8").replace("total", "sum_of_squares"), encoding="utf-8")
    (tmp_path / "audit.toml").write_text(CONFIG)
    done = rparity("audit", KINDS, port, "--config", "audit.toml", "--out", "out")
    assert done.returncode == 0
    assert "`total` is accepted" in done.stdout
    assert "The port counts &lt;b&gt;from&lt;/b&gt; 1." in (tmp_path / "out" / "report.html").read_text()


@needs_r
def test_each_script_runs_in_its_own_folder(rparity, tmp_path):
    for name, code in (("r/model.R", 'x <- scan("x.txt")'), ("py/port.py", "x = float(open('x.txt').read())")):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(code)
        (tmp_path / name).with_name("x.txt").write_text("2.5")
    assert rparity("audit", "r/model.R", "py/port.py", "--no-report").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["port.py", KINDS], "R script or its reference first"),
        ([KINDS, "absent.py"], "no such file"),
        ([KINDS, "port.py", "--python", "absent"], "absent was not found"),
        ([KINDS, "port.py", "--config", "audit.toml"], "rule[1]: an accepted difference needs a `reason`"),
        ([KINDS, "broken.py"], "broken.py failed at line 1: NameError"),
    ],
)
def test_bad_input_is_status_2_with_its_cause(rparity, tmp_path, port, arguments, message):
    (tmp_path / "audit.toml").write_text(CONFIG.partition("reason")[0])
    (tmp_path / "broken.py").write_text("x = y")
    done = rparity("audit", *arguments)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (2, True, False), done.stderr
    assert not (tmp_path / "reports").exists()
