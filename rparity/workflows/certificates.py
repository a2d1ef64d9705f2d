"""Keys and certificates from users' files. It needs the extra `sign`."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.serialization import pkcs12

from rparity.errors import InputError

MAX_KEY_BYTES = 1_000_000
PEM_START = b"-----BEGIN "
# Asked for only where the key is locked.
Passphrase = Callable[[], bytes]


def read_certificates(path: Path, option: str) -> list[x509.Certificate]:
    content = _read(path, option)
    try:
        if PEM_START in content:
            return x509.load_pem_x509_certificates(content)
        return [x509.load_der_x509_certificate(content)]
    except ValueError as error:
        raise InputError(f"{option} {path} holds no certificate. Give one in PEM or DER form.") from error


def read_key(path: Path, passphrase: Passphrase) -> tuple[Any, list[x509.Certificate]]:
    """A private key in PEM, DER or PKCS#12 form, and any certificates that the same file holds."""
    content = _read(path, "--key")
    try:
        return _open_key(path, content, None)
    except TypeError:  # cryptography's way to say that a key is locked
        pass
    except (ValueError, UnsupportedAlgorithm) as error:
        if not _is_pkcs12(content):
            raise InputError(f"--key {path} holds no private key. Give one as PEM, DER or PKCS#12.") from error
    phrase = passphrase()
    try:
        return _open_key(path, content, phrase)
    except (TypeError, ValueError) as error:
        raise InputError(f"--key {path} does not open with this passphrase.") from error


def unfitness(certificate: x509.Certificate) -> str | None:
    """Why a signature by this certificate cannot be relied on today, whoever issued it."""
    start, end = certificate.not_valid_before_utc, certificate.not_valid_after_utc
    if not start <= datetime.now(UTC) <= end:
        state = "has expired" if end < datetime.now(UTC) else "is not yet valid"
        return f"{state}: it is for {start:%Y-%m-%d} to {end:%Y-%m-%d}"
    uses = [extension.value for extension in certificate.extensions if isinstance(extension.value, x509.KeyUsage)]
    if uses and not (uses[0].digital_signature or uses[0].content_commitment):
        return "is not for signing: its key usage has neither digitalSignature nor nonRepudiation"
    return None


def subject(certificate: x509.Certificate) -> str:
    """Such as "Model Validation, Example Bank, GB": the common name first."""
    parts = sorted(certificate.subject, key=lambda part: part.oid == x509.NameOID.COMMON_NAME)
    return ", ".join(str(part.value) for part in reversed(parts))


def for_pyhanko(certificate: x509.Certificate) -> Any:
    from pyhanko.keys import load_certs_from_pemder_data

    return next(load_certs_from_pemder_data(certificate.public_bytes(serialization.Encoding.DER)))


def _open_key(path: Path, content: bytes, phrase: bytes | None) -> tuple[Any, list[x509.Certificate]]:
    if _is_pkcs12(content):
        key, own, others = pkcs12.load_key_and_certificates(content, phrase)
        if key is None:
            raise ValueError("no key")
        return key, [own, *others] if own else others
    if PEM_START not in content:
        return serialization.load_der_private_key(content, phrase), []
    certificates = read_certificates(path, "--key") if PEM_START + b"CERTIFICATE" in content else []
    return serialization.load_pem_private_key(content, phrase), certificates


def _is_pkcs12(content: bytes) -> bool:
    from asn1crypto.pkcs12 import Pfx

    try:
        return bool(Pfx.load(content)["version"].native == "v3")
    except (ValueError, TypeError):
        return False


def _read(path: Path, option: str) -> bytes:
    if not path.is_file():
        raise InputError(f"{option} {path}: no such file.")
    if path.stat().st_size > MAX_KEY_BYTES:
        raise InputError(f"{option} {path} is larger than the limit of {MAX_KEY_BYTES:,} bytes.")
    return path.read_bytes()
