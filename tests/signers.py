"""Keys and certificates, made up afresh for each run of the tests."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from rparity.workflows.signing_extra import load_pyhanko

PEM = serialization.Encoding.PEM


@dataclass
class MadeUpSigner:
    key: object
    certificate: x509.Certificate
    key_file: Path
    cert_file: Path

    def sign(self, report, out, reason=None):
        load_pyhanko()
        from rparity.workflows.sign import Signer

        out.write_bytes(Signer(self.key_file, self.cert_file, None).sign(report.read_bytes(), reason))
        return out


def made_up_signer(folder, name, issuer=None, key=None, days=30, usage=None, passphrase=None):
    key = key or ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(
        issuer.certificate.subject if issuer else subject,
        subject,
        key.public_key(),
        x509.random_serial_number(),
        now - timedelta(days=10),
        now + timedelta(days=days),
    ).add_extension(x509.BasicConstraints(ca=issuer is None, path_length=None), critical=True)
    if usage:
        builder = builder.add_extension(usage, critical=True)
    certificate = builder.sign(issuer.key if issuer else key, hashes.SHA256())
    lock = serialization.BestAvailableEncryption(passphrase) if passphrase else serialization.NoEncryption()
    signer = MadeUpSigner(key, certificate, folder / f"{name}.key", folder / f"{name}.pem")
    signer.key_file.write_bytes(key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, lock))
    signer.cert_file.write_bytes(certificate.public_bytes(PEM))
    return signer
