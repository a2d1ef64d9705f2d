"""Outputs of real R for the tests: stored under fixtures/, or made live."""

import gzip
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from newer_r import adjusted

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
# Stored cases are drawn from seed 1. Set this variable to try further ones.
LIVE_SEED = int(os.environ.get("RPARITY_LIVE_SEED", "2"))
# The R that the live tests run. Set this variable to the Rscript of another.
RSCRIPT = os.environ.get("RPARITY_RSCRIPT", "Rscript")

# In CI a missing R must fail these tests, not skip them.
needs_r = pytest.mark.skipif(not shutil.which(RSCRIPT) and not os.environ.get("CI"), reason="needs R")


def stored_cases(name):
    """The cases of `fixtures/<name>`."""
    path = FIXTURES / name
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return json.load(file)["cases"]


def live_cases(script, folder, seed=LIVE_SEED):
    """The cases that `fixtures/<script>` draws from another seed in the R of `RSCRIPT`."""
    output = folder / "cases.json"
    subprocess.run(
        [RSCRIPT, script, str(output), str(seed)], cwd=FIXTURES, env={**os.environ, "LC_ALL": "C.UTF-8"}, check=True
    )
    made = json.loads(output.read_text(encoding="utf-8"))
    return adjusted(script, made["versions"], made["cases"])


def stored_and_live(name):
    """A fixture that gives the stored cases of `fixtures/<name>.R` and then, where R is installed, fresh ones."""

    @pytest.fixture(scope="module", params=["stored", pytest.param("live", marks=[needs_r, pytest.mark.other_r])])
    def cases(request, tmp_path_factory):
        if request.param == "stored":
            return stored_cases(f"{name}.json.gz")
        return live_cases(f"{name}.R", tmp_path_factory.mktemp("cases"))

    return cases
