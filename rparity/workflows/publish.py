"""Writing a run's output folder: results.json, the report and the run's other files."""

import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from rparity.errors import InputError, SetupError
from rparity.report.evidence import RESULTS_FILE, Evidence, sha256
from rparity.report.logo import read_logo
from rparity.results.document import Results

HTML_FILE = "report.html"
PDF_FILE = "report.pdf"
BOXPLOT_FILE = "boxplot.png"
MAX_HEADING_CHARACTERS = 200


@dataclass(frozen=True)
class ReportOptions:
    title: str | None = None
    organisation: str | None = None
    logo: Path | None = None
    templates: Path | None = None
    render: bool = True

    def check(self, out: Path | None = None) -> None:
        """Refuse now what would otherwise fail only after the work is done."""
        for option, text in (("--title", self.title), ("--organisation", self.organisation)):
            if text and len(text) > MAX_HEADING_CHARACTERS:
                raise InputError(f"{option} is longer than the limit of {MAX_HEADING_CHARACTERS} characters.")
        if self.logo:
            read_logo(self.logo)
        if self.templates and self.render:
            from rparity.report.html import check_templates

            check_templates(self.templates)
        if out:
            _check_folder(out)


@dataclass(frozen=True)
class Published:
    """`pdf_error` says what to install, where everything but the PDF could be written."""

    results: Results
    files: list[Path]
    pdf_error: SetupError | None = None


def publish(
    results: Results, out: Path, options: ReportOptions, extra_files: dict[str, bytes] | None = None
) -> Published:
    """Seal the results with their run id and write the folder. A failure leaves it as it was."""
    extra_files = extra_files or {}
    evidence = Evidence.seal(_completed(results, options, extra_files))
    return write_outputs(evidence, out, options, {**extra_files, RESULTS_FILE: evidence.content})


def write_outputs(evidence: Evidence, out: Path, options: ReportOptions, files: dict[str, bytes]) -> Published:
    """Render in memory, then write what was rendered beside `files`."""
    files, pdf_error = dict(files), None
    # The drawing and typesetting libraries take seconds to load, so each is imported only when needed.
    if evidence.results.study:
        from rparity.report.figures.boxplot import boxplot_png

        files[BOXPLOT_FILE] = boxplot_png(evidence.results.study)
    if options.render:
        from rparity.report.html import render_html
        from rparity.report.pdf import render_pdf

        html = render_html(evidence, options.templates)
        files[HTML_FILE] = html.encode()
        try:
            files[PDF_FILE] = render_pdf(html, evidence)
        except SetupError as error:
            pdf_error = error
    _replace_files(out, files)
    return Published(evidence.results, [out / name for name in files], pdf_error)


def _completed(results: Results, options: ReportOptions, extra_files: dict[str, bytes]) -> Results:
    hashes = results.provenance.hashes | {name: sha256(content) for name, content in extra_files.items()}
    return results.model_copy(
        update={
            "title": options.title or results.title,
            "organisation": options.organisation or results.organisation,
            "logo": read_logo(options.logo) if options.logo else results.logo,
            "provenance": results.provenance.model_copy(update={"hashes": hashes}),
        }
    )


def _check_folder(out: Path) -> None:
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise InputError(f"--out {out}: {nearest} is a file, not a folder.")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"--out {out}: there is no permission to write in {nearest}.")


def _replace_files(out: Path, files: dict[str, bytes]) -> None:
    """Write every file in full before any takes its place, so that a full disk loses nothing."""
    _check_folder(out)
    out.mkdir(parents=True, exist_ok=True)
    if taken := [name for name in files if (out / name).is_dir()]:
        raise InputError(f"{out / taken[0]} is a folder. Move it, or choose another --out.")
    with TemporaryDirectory(dir=out, prefix=".draft-") as drafts:
        for name, content in files.items():
            Path(drafts, name).write_bytes(content)
        if RESULTS_FILE in files:
            # First, so that an earlier report never stands beside new results.
            for name in (PDF_FILE, HTML_FILE):
                (out / name).unlink(missing_ok=True)
        for name in files:
            Path(drafts, name).replace(out / name)
