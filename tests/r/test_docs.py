"""The docstrings that make up the API reference, and the examples in the docs."""

import re
import warnings

import pytest
from oracle import ROOT

from rparity.errors import RWarning


@pytest.mark.parametrize(("page", "shown"), [("r-functions.md", "Pr(>|z|)"), ("regression.md", "GVIF")])
def test_the_examples_run(page, shown, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
    with warnings.catch_warnings(action="ignore", category=RWarning):
        exec("\n".join(examples), {})
    assert shown in capsys.readouterr().out
