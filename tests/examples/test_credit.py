import subprocess
import sys

from oracle import ROOT

from rparity.study.prepare import prepare
from rparity.study.spec import load_study

CREDIT = ROOT / "examples" / "credit"


def test_the_generator_makes_the_committed_file(tmp_path):
    subprocess.run([sys.executable, CREDIT / "generate.py", tmp_path / "loans.csv"], check=True)
    assert (tmp_path / "loans.csv").read_bytes() == (CREDIT / "generated_loans.csv").read_bytes()


def test_the_study_fits_its_data_and_says_that_it_is_generated():
    prepared = prepare(load_study(CREDIT / "study.toml"))
    assert prepared.frame.shape == (2000, 10)
    assert "generated" in prepared.spec.title
