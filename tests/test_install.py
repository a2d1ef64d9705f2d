"""rparity as installed outside the checkout."""

import os
import subprocess
import sys

import pytest
from oracle import ROOT

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def python_in(site, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(site)}
    return subprocess.check_output([sys.executable, *arguments], cwd=site.parent, env=environment, text=True)


def test_from_a_wheel_a_run_passes_and_verifies(tmp_path):
    site = tmp_path / "site"
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT], check=True)
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, *tmp_path.glob("*.whl")], check=True)

    assert python_in(site, "-c", "import rparity; print(rparity.__file__)").startswith(str(site))
    assert "Verdict: pass" in python_in(site, "-m", "rparity", "run", "--iterations", "2")
    python_in(site, "-m", "rparity", "verify", "reports/titanic/report.pdf")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_from_a_git_url_both_references_come_along(tmp_path):
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, f"git+{ROOT.as_uri()}"], check=True)
    code = """
from rparity.parity.reference import load_reference
from rparity.study.bundled import titanic_reference
for version in ("3.3", "4"): print(load_reference(titanic_reference(version)).folder)"""
    folder = site / "rparity" / "study" / "titanic" / "references"
    assert python_in(site, "-c", code).splitlines() == [str(folder / "r-3.3"), str(folder / "r-4")]
