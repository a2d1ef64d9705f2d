"""The `r_reference` fixture. pytest loads this in every run, so it imports nothing heavy until it is used."""

import builtins
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from rparity.parity.asserting import ReferenceCheck

RECORDED = pytest.StashKey[set[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rparity")
    group.addoption("--record-r", action="store_true", help="Run the R scripts, and store their references afresh.")
    group.addoption("--record-r-with", metavar="PATH", help="The Rscript that --record-r runs.")


@pytest.fixture
def r_reference(request: pytest.FixtureRequest) -> Iterator["ReferenceCheck"]:
    """Assert that Python values equal those of an R script: `r_reference("model.R", fit=fit, auc=auc)`."""
    from rparity.parity.asserting import ReferenceCheck
    from rparity.parity.python_recorder.checkpoints import RECORDING

    config = request.config
    recorded = config.stash.setdefault(RECORDED, set()) if config.getoption("record_r") else None
    check = ReferenceCheck(request.path.parent, recorded, config.getoption("record_r_with"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(builtins, RECORDING, check, raising=False)
        yield check
