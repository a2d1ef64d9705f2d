"""Checking a report's attached evidence against its hashes, its printed run id and its verdict."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path

from pypdf import PdfReader

from rparity.errors import InputError
from rparity.report.evidence import HASHES_FILE, MAX_RESULTS_BYTES, RESULTS_FILE, Evidence

MAX_PDF_BYTES = MAX_RESULTS_BYTES
EVIDENCE_FILES = sorted([HASHES_FILE, RESULTS_FILE])


@dataclass(frozen=True)
class Check:
    """`fault` is None where the claim holds."""

    claim: str
    fault: str | None


@dataclass(frozen=True)
class Verification:
    checks: list[Check]
    evidence: Evidence | None = None

    @property
    def holds(self) -> bool:
        return all(check.fault is None for check in self.checks)


def verify(path: Path) -> Verification:
    attachments, pages = _read_pdf(path)
    attached = f"{RESULTS_FILE} and {HASHES_FILE} are attached, and nothing else"
    names = sorted(name for name, _ in attachments)
    if names != EVIDENCE_FILES:
        return Verification([Check(attached, f"the attachments are: {', '.join(names) or 'none'}")])
    files = dict(attachments)
    try:
        evidence = Evidence.read(files[RESULTS_FILE], f"the attached {RESULTS_FILE}")
    except InputError as error:
        return Verification([Check(attached, str(error))])
    checks = [
        Check(attached, None),
        Check("The results have the hashes listed", _hash_fault(evidence, files[HASHES_FILE])),
        Check("The run id is that of these results", _run_id_fault(evidence)),
        Check("Every page is there, and prints that run id and verdict", _stamp_fault(evidence, pages)),
        Check("The verdict follows from the evidence", _verdict_fault(evidence)),
    ]
    return Verification(checks, evidence)


def _read_pdf(path: Path) -> tuple[list[tuple[str, bytes]], list[str]]:
    """The attachments by name, and the text of each page."""
    if not path.is_file():
        raise InputError(f"{path}: no such file. Give the path of a report.pdf.")
    if path.stat().st_size > MAX_PDF_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_PDF_BYTES:,} bytes for a report.")
    # pypdf logs each flaw that it steps over; what matters of them shows in the checks.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(path)
        attachments = [(file.name, file.content) for file in reader.attachment_list]
        return attachments, [page.extract_text() for page in reader.pages]
    except Exception as error:  # On a damaged file pypdf raises built-in errors of any kind, not only its own.
        raise InputError(f"{path} is not a PDF file, or is damaged ({error}).") from error


def _hash_fault(evidence: Evidence, hash_list: bytes) -> str | None:
    if hash_list == evidence.hash_list:
        return None
    if evidence.digest.encode() not in hash_list:
        return f"the SHA-256 of {RESULTS_FILE} is {evidence.digest}, which {HASHES_FILE} does not list"
    return f"{HASHES_FILE} does not list the hashes that {RESULTS_FILE} records"


def _run_id_fault(evidence: Evidence) -> str | None:
    return None if evidence.is_as_sealed else f"{RESULTS_FILE} was changed after its run id was made"


def _stamp_fault(evidence: Evidence, pages: list[str]) -> str | None:
    for number, text in enumerate(pages, start=1):
        for line in (evidence.stamp, f"Page {number} of {len(pages)}"):
            # A PDF does not store spaces reliably: readers guess them from the gaps.
            if not re.search(r"\s*".join(map(re.escape, line.replace(" ", ""))) + r"(?!\d)", text):
                return f"page {number} does not print {line!r}"
    return None if pages else "the file has no pages"


def _verdict_fault(evidence: Evidence) -> str | None:
    stated, derived = evidence.results.verdict, evidence.results.derived_verdict()
    return None if stated == derived else f"the verdict says {stated!r}, but the evidence gives {derived!r}"
