"""The docstrings that make up the API reference, and the examples in the docs."""

import inspect
import re
import warnings

import pytest
from oracle import ROOT

from rparity import r
from rparity.errors import RWarning


@pytest.mark.parametrize("name", [name for name in r.__all__ if inspect.isfunction(getattr(r, name))])
def test_a_docstring_names_each_parameter(name):
    function = getattr(r, name)
    named = [each.name for each in inspect.signature(function).parameters.values() if each.kind != each.VAR_KEYWORD]
    assert [parameter for parameter in named if not re.search(rf"\b{parameter}\b", function.__doc__)] == []


@pytest.mark.parametrize(("page", "shown"), [("r-functions.md", "Pr(>|z|)"), ("regression.md", "GVIF")])
def test_the_examples_run(page, shown, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
    with warnings.catch_warnings(action="ignore", category=RWarning):
        exec("\n".join(examples), {})
    assert shown in capsys.readouterr().out
