"""What the `r_reference` fixture does."""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from rparity.errors import InputError, RparityError, suggestion
from rparity.files import read_settings
from rparity.parity.calling_code import source_at, trace_of_call
from rparity.parity.compare.pairing import pair_values
from rparity.parity.comparison import Comparison, compare
from rparity.parity.findings import explanation
from rparity.parity.recording import record_script
from rparity.parity.reference import Reference, load_manifest, load_reference, sha256_of
from rparity.parity.rules import Rules
from rparity.parity.trace import Trace, Value

RECORD_AGAIN = "Run pytest with --record-r, where R is installed, and commit the reference."


class ReferenceCheck:
    """`recorded` holds the references that this run has made afresh; it is None unless the run is to record."""

    def __init__(self, folder: Path, recorded: set[Path] | None, rscript: str | None) -> None:
        self.folder, self.recorded, self.rscript = folder, recorded, rscript
        self.checkpoints: list[Value] = []
        self.visits: Counter[str] = Counter()

    def __call__(
        self,
        script: str | Path,
        values: Mapping[str, Any] | None = None,
        /,
        *,
        config: str | Path | None = None,
        **named: Any,
    ) -> Comparison:
        """Fail the test unless each value, and each checkpoint so far, agrees with R's of the same name.

        Paths start at the test's file. The reference of `model.R` is the folder `model.reference` beside it; a
        reference may also be given in the script's place.
        """
        __tracebackhide__ = True
        try:
            reference = self._reference(self.folder / script)
            rules = read_settings(self.folder / config, Rules) if config else Rules()
            python = trace_of_call({**(values or {}), **named}, sys._getframe(1))
            python = replace(python, values=(*self.checkpoints, *python.values))
            comparison = compare(reference.trace, python, _rules_for(rules, python))
        except RparityError as error:
            problem: str | None = str(error)
        else:
            problem = _problem(comparison, reference.trace, python, rules)
        if problem:
            pytest.fail(problem, pytrace=False)
        return comparison

    def checkpoint(self, name: str, value: Any) -> None:
        """`rparity.checkpoint` calls this."""
        self.visits[name] += 1
        self.checkpoints.append(replace(Value.of(name, value, source_at(sys._getframe(2))), visit=self.visits[name]))

    def _reference(self, path: Path) -> Reference:
        if path.is_dir():
            folder, script = path, path.parent / load_manifest(path).script
        elif path.is_file():
            folder, script = path.with_suffix(".reference"), path
        else:
            raise InputError(f"{path}: no such file.")
        if self.recorded is not None and folder.resolve() not in self.recorded and script.is_file():
            record_script(script, folder, rscript=self.rscript)
            self.recorded.add(folder.resolve())
        if not folder.exists():
            raise InputError(f"{script.name} has no reference yet. {RECORD_AGAIN}")
        reference = load_reference(folder)
        # By content, as a checkout gives every file a new date.
        if script.is_file() and sha256_of(script) != reference.manifest.script_sha256:
            raise InputError(f"{folder.name} is older than {script.name}, which has changed since. {RECORD_AGAIN}")
        return reference


def _rules_for(rules: Rules, python: Trace) -> Rules:
    """One config serves many tests, and each gives only some of the values that it renames."""
    kept = [rule for rule in rules.rules if rule.column or not rule.python or rule.python in python]
    return rules.model_copy(update={"rules": kept})


def _problem(comparison: Comparison, r: Trace, python: Trace, rules: Rules) -> str | None:
    """A value that a test asserts must be compared: it cannot pass as not covered."""
    if comparison.first_divergence:
        return explanation(comparison.first_divergence)
    pairing = pair_values(r, python, rules)
    for value, *_ in pairing.only_python:
        if value.visit is None:
            known = [other.name for other in r.values]
            return f"The R script has no value named {value.name!r}.{suggestion(value.name, known)}"
    compared = {value.name for value in comparison.parity.values}
    for (value, *_), _ in pairing.pairs:
        if value.name not in compared:
            reasons = [gap.reason for gap in comparison.parity.not_covered if gap.name.startswith(value.name)]
            return f"`{value.name}` could not be compared. {next(iter(reasons), '')}"
    if comparison.verdict != "pass":
        return "A planted error was not caught." if compared else "Nothing was compared: give at least one value."
    return None
