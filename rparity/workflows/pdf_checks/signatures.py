"""Checking each signature with pyHanko, offline. It needs the extra `sign`."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from cryptography import x509
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.diff_analysis import ModificationLevel
from pyhanko.sign.validation import SignatureCoverageLevel, validate_pdf_signature
from pyhanko.sign.validation.settings import KeyUsageConstraints
from pyhanko_certvalidator import ValidationContext

from rparity.workflows.certificates import for_pyhanko, read_certificates, subject, unfitness
from rparity.workflows.pdf_checks.check import Check

# pyHanko would ask for nonRepudiation, which many firms' certificates lack. `unfitness` checks the usage instead.
ANY_USAGE = KeyUsageConstraints(key_usage=set())


def read_trusted(paths: Sequence[Path]) -> list[Any]:
    return [for_pyhanko(certificate) for path in paths for certificate in read_certificates(path, "--trust")]


def check_signatures(content: bytes, trusted: list[Any]) -> list[Check]:
    """With nothing `trusted`, a signature can be found whole, but the name on it is anyone's to choose."""
    try:
        signatures = PdfFileReader(BytesIO(content)).embedded_regular_signatures
        checks = [_check(number, signature, trusted) for number, signature in enumerate(signatures, start=1)]
    except MemoryError:
        raise
    except Exception as error:  # A damaged signature fails in any of four libraries, each with errors of its own.
        return [Check("The signatures can be read", str(error) or type(error).__name__)]
    return checks or [Check("The report is signed", "it has no signature")]


def _check(number: int, signature: Any, trusted: list[Any]) -> Check:
    # An empty list, unlike None, keeps the system's own roots out.
    context = ValidationContext(trust_roots=trusted, allow_fetching=False)
    status = validate_pdf_signature(signature, context, context, key_usage_settings=ANY_USAGE)
    certificate = x509.load_der_x509_certificate(status.signing_cert.dump())
    reason, time = signature.sig_object.get("/Reason"), signature.self_reported_timestamp
    said = [*([f"{time:%Y-%m-%d %H:%M %z} by the signer's clock"] if time else []), *([str(reason)] if reason else [])]
    claim = f"Signature {number} is by {subject(certificate)}" + (f" ({'; '.join(said)})" if said else "")
    if fault := _breakage(status):
        return Check(claim, fault)
    if not trusted:
        return Check(claim, doubt="it is whole, but only --trust with a certificate can show whose it is")
    if cause := unfitness(certificate):
        return Check(claim, f"its certificate {cause}")
    if not status.bottom_line:
        return Check(claim, "its certificate is not trusted: no valid chain leads to one given with --trust")
    return Check(claim)


def _breakage(status: Any) -> str | None:
    if not (status.intact and status.valid):
        return (
            "it is broken: what it signs was changed" if not status.intact else "its certificate's key did not make it"
        )
    if status.coverage < SignatureCoverageLevel.ENTIRE_REVISION:
        return "it covers only a part of the file"
    if status.modification_level > ModificationLevel.FORM_FILLING or not status.docmdp_ok:
        return "the file was changed after it was signed, by more than further signatures"
    return None
