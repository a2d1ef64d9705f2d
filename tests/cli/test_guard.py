"""Every command that writes asks the guard: it refuses, and every file stays as it was."""

import shlex
import shutil

import pytest
from oracle import FIXTURES, ROOT, needs_r

from rparity.cli.app import app
from rparity.errors import InputError

RELEASED = FIXTURES / "released/format-1"
READS, LOST = "(This|this) run reads", "would be lost"
VALIDATE = "--target default --score utilisation"
WITH_A_FOLDER = [
    "run --iterations 2",
    "robustness --splits 4",
    "audit model.R port.py",
    "compare loans.csv other.csv",
    f"validate loans.csv {VALIDATE}",
]


@pytest.fixture
def refused(tmp_path, monkeypatch):
    """`mine` is a further file of the user's: a copy of the loans. The scripts leave a file if they are run."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/credit/generated_loans.csv", "loans.csv")
    shutil.copy(ROOT / "examples/credit/study.toml", "study.toml")
    shutil.copy(RELEASED / "report.pdf", "report.pdf")
    shutil.copytree(RELEASED / "kinds.reference", "reference")
    texts = {
        "model.R": "file.create('ran')",
        "port.py": "open('ran', 'w')",
        "rules.toml": "",
        "key.pem": "",
        "other.csv": "a\n1\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "d").mkdir()

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def run(command, message, mine=None):
        if mine:
            shutil.copy("loans.csv", mine)
        before = files()
        with pytest.raises(InputError, match=message):
            app(shlex.split(command), standalone_mode=False)
        assert files() == before

    return run


@pytest.mark.parametrize("command", WITH_A_FOLDER)
@pytest.mark.parametrize("name", ["results.json", "report.html", "report.pdf"])
def test_a_users_file_in_the_output_folder_is_kept_even_with_no_report(refused, command, name):
    refused(f"{command} --out d --no-report", LOST, f"d/{name}")


@pytest.mark.parametrize(
    ("command", "mine"),
    [
        ("run --iterations 2", "gini.csv"),
        ("run --iterations 2", "boxplot.png"),
        ("compare loans.csv other.csv", "differences.csv"),
        ("record model.R", "script.R"),
        ("record --iterations 2", "values.json"),
    ],
)
def test_so_is_one_with_the_name_of_a_commands_own_file(refused, command, mine):
    refused(f"{command} --out d", LOST, f"d/{mine}")


@pytest.mark.parametrize(
    ("command", "mine"),
    [
        ("run study.toml --iterations 2 --data d/gini.csv --out d", "d/gini.csv"),
        ("record study.toml --iterations 2 --data d/values.json --out d", "d/values.json"),
        ("record reference/script.R --out reference", None),
        ("audit model.R port.py --config rules.toml --junit rules.toml", None),
        ("audit model.R port.py --junit d/../port.py", None),
        ("audit reference port.py --junit reference/values.json", None),
        ("compare loans.csv d/differences.csv --out d", "d/differences.csv"),
        ("compare loans.csv other.csv --config rules.toml --junit rules.toml", None),
        ("compare loans.csv d/other.csv --junit d/other.csv", "d/other.csv"),
        (f"validate d/results.json {VALIDATE} --out d", "d/results.json"),
        (f"validate loans.csv {VALIDATE} --previous d --out d", "d/results.json"),
        ("init loans.csv --target default --out loans.csv --force", None),
        ("score loans.csv --plus utilisation --out d/../loans.csv", None),
        ("predict d/model.rds loans.csv --out loans.csv", "d/model.rds"),
        ("predict d/model.rds loans.csv --out d/model.rds", "d/model.rds"),
        ("sign report.pdf --key key.pem --out report.pdf", None),
        ("sign report.pdf --key key.pem --out key.pem", None),
    ],
)
def test_a_file_that_the_run_reads_is_kept(refused, command, mine):
    refused(command, READS, mine)


@pytest.mark.parametrize(
    ("r", "port"),
    [
        pytest.param("x <- read.csv('loans.csv')", "x = 1", marks=needs_r),
        pytest.param("x <- 1", "x = open('loans.csv').read()", marks=needs_r),
    ],
)
def test_so_is_one_that_only_a_script_turns_out_to_read(refused, tmp_path, r, port):
    (tmp_path / "model.R").write_text(r)
    (tmp_path / "port.py").write_text(port)
    refused("audit model.R port.py --junit loans.csv", READS)
