"""`rparity sign`: append a PAdES signature to a report. It needs the extra `sign`, and no network."""

from io import BytesIO
from itertools import count
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from pyhanko.keys import load_private_key_from_pemder_data
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.pdf_utils.misc import PdfError
from pyhanko.sign.fields import SigSeedSubFilter, enumerate_sig_fields
from pyhanko.sign.general import SigningError
from pyhanko.sign.signers import PdfSignatureMetadata, SimpleSigner, sign_pdf
from pyhanko_certvalidator.registry import SimpleCertificateStore

from rparity.errors import InputError
from rparity.workflows.certificates import Passphrase, for_pyhanko, read_certificates, read_key, subject, unfitness

SIGNING_KEYS = (rsa.RSAPrivateKey, ec.EllipticCurvePrivateKey, ed25519.Ed25519PrivateKey, ed448.Ed448PrivateKey)
# pyHanko and PDF viewers reject a shorter one.
MIN_RSA_BITS = 2048


class Signer:
    """A private key and its certificate. Any other certificates in the files go along, as its chain."""

    def __init__(self, key_file: Path, certificate_file: Path | None, passphrase: Passphrase) -> None:
        given = read_certificates(certificate_file, "--cert") if certificate_file else []
        key, bundled = read_key(key_file, passphrase)
        if not isinstance(key, SIGNING_KEYS) or (isinstance(key, rsa.RSAPrivateKey) and key.key_size < MIN_RSA_BITS):
            raise InputError(f"--key {key_file} is too weak. Use RSA of {MIN_RSA_BITS} bits or more, ECDSA or EdDSA.")
        chain = [*given, *bundled]
        if not chain:
            raise InputError(f"--key {key_file} holds no certificate. Give the key's certificate with --cert.")
        own = next((certificate for certificate in chain if certificate.public_key() == key.public_key()), None)
        if own is None:
            raise InputError(f"--key {key_file} is not the key of the certificate in {certificate_file or key_file}.")
        _require_fit(own, certificate_file or key_file)
        self.name = subject(own)
        self._signer = SimpleSigner(
            for_pyhanko(own),
            load_private_key_from_pemder_data(
                key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption()), None
            ),
            SimpleCertificateStore.from_certs(map(for_pyhanko, chain)),
        )

    def sign(self, report: bytes, reason: str | None) -> bytes:
        """The same file with a signature appended, which draws nothing and leaves earlier ones whole."""
        try:
            writer = IncrementalPdfFileWriter(BytesIO(report))
            taken = {name for name, _, _ in enumerate_sig_fields(writer)}
            field = next(name for number in count(1) if (name := f"Signature{number}") not in taken)
            details = PdfSignatureMetadata(field, reason=reason, subfilter=SigSeedSubFilter.PADES)
            return sign_pdf(writer, details, self._signer).getvalue()
        except (PdfError, SigningError) as error:
            raise InputError(f"The report cannot be signed: {error}") from error


def _require_fit(certificate: x509.Certificate, file: Path) -> None:
    if cause := unfitness(certificate):
        raise InputError(f"The certificate in {file} {cause}.")
