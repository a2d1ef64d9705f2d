"""Rendering an output folder's report again, from its results.json alone."""

from pathlib import Path

from rparity.errors import InputError
from rparity.report.evidence import MAX_RESULTS_BYTES, RESULTS_FILE, Evidence
from rparity.workflows.output_folder import BOXPLOT_FILE, HTML_FILE, PDF_FILE
from rparity.workflows.publish import Published, ReportOptions, write_outputs


def read_evidence(folder: Path) -> Evidence:
    path = folder / RESULTS_FILE
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give the folder that holds {RESULTS_FILE}.")
    if not path.is_file():
        raise InputError(f"{path}: no such file. Give the folder that a run wrote with --out.")
    if path.stat().st_size > MAX_RESULTS_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_RESULTS_BYTES:,} bytes.")
    return Evidence.read(path.read_bytes(), str(path))


def render_again(evidence: Evidence, folder: Path, templates: Path | None = None) -> Published:
    options = ReportOptions(templates=templates)
    out = options.folder(folder, [folder / RESULTS_FILE])
    out.guard([HTML_FILE, PDF_FILE, *([BOXPLOT_FILE] if evidence.results.study else [])])
    return write_outputs(evidence, out, options, {})
