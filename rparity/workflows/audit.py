"""The audit of an R script against its Python port."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from rparity.errors import InputError
from rparity.files import read_settings, write_whole
from rparity.parity.comparison import compare
from rparity.parity.findings import coverage_findings, parity_criteria, parity_findings
from rparity.parity.junit import junit_xml
from rparity.parity.recording import find_python, record_port, record_script
from rparity.parity.reference import Reference, load_reference, sha256_of
from rparity.parity.rules import Rules
from rparity.results.document import Results
from rparity.workflows.provenance import now, provenance
from rparity.workflows.publish import Published, ReportOptions, publish


@dataclass(frozen=True)
class Audit:
    """`r` is an R script, or a reference that was recorded from one. `time_limit` is for each script."""

    r: Path
    port: Path
    config: Path | None = None
    python: str | None = None
    rscript: str | None = None
    time_limit: float | None = None
    junit: Path | None = None


def run_audit(audit: Audit, out: Path, options: ReportOptions, progress: Callable[[str], None]) -> Published:
    rules = read_settings(audit.config, Rules) if audit.config else Rules()
    _check(audit)
    options.check(out)
    reference = _reference(audit, progress)
    progress(f"Running {audit.port}")
    port = record_port(audit.port, python=audit.python, time_limit=audit.time_limit)
    progress("Comparing")
    comparison = compare(reference.trace, port.trace, rules)
    parity, first, script = comparison.parity, comparison.first_divergence, reference.manifest.script
    hashes = {script: reference.manifest.script_sha256, audit.port.name: port.sha256, "Reference": reference.sha256}
    if audit.config:
        hashes[audit.config.name] = sha256_of(audit.config)
    ran_with = ", ".join(f"{name} {version}" for name, version in port.versions.items())
    results = Results(
        kind="audit",
        verdict=comparison.verdict,
        first_divergence=first,
        created=now(),
        title=f"Audit of {audit.port.name} against {script}",
        findings=[*parity_findings(parity, first), *coverage_findings(parity)],
        criteria=parity_criteria(rules, parity),
        parity=parity,
        provenance=provenance(hashes, {"The port ran with": ran_with}, reference.describe_r()),
    )
    published = publish(results, out, options)
    if audit.junit:
        audit.junit.parent.mkdir(parents=True, exist_ok=True)
        write_whole(audit.junit, junit_xml(results.title, parity, first))
    return published


def _check(audit: Audit) -> None:
    """Whatever can be known to be wrong before either script has run."""
    for path in (audit.r, audit.port):
        if not path.exists():
            raise InputError(f"{path}: no such file.")
    if audit.r.suffix.lower() == ".py" or audit.port.suffix.lower() == ".r" or audit.port.is_dir():
        raise InputError("Give the R script or its reference first, and the Python script second.")
    for path in (audit.r, audit.port):
        if path.suffix.lower() in (".rmd", ".qmd", ".ipynb"):
            raise InputError(
                f"{path} is a notebook. Export its code first, with knitr::purl() or `jupyter nbconvert --to script`."
            )
    if audit.junit and (audit.junit.is_dir() or audit.junit.resolve() in (audit.r.resolve(), audit.port.resolve())):
        raise InputError(f"--junit {audit.junit} must name a file of its own to write.")
    find_python(audit.python)


def _reference(audit: Audit, progress: Callable[[str], None]) -> Reference:
    if audit.r.is_dir():
        return load_reference(audit.r)
    progress(f"Running {audit.r}")
    with TemporaryDirectory(prefix="rparity-") as folder:
        return record_script(audit.r, Path(folder) / "reference", rscript=audit.rscript, time_limit=audit.time_limit)
