"""A private CA, and a certificate from it for 127.0.0.1 or another name."""

import ssl
import subprocess
from pathlib import Path

from harness import tool


class Certificates:
    def __init__(self, folder: Path, name: str = "IP:127.0.0.1") -> None:
        self.ca, self.other_ca = folder / "ca.pem", folder / "other-ca.pem"
        self.cert, self.key = folder / "server.pem", folder / "server.key"
        issue(self.ca)
        issue(self.other_ca)
        extensions = ["-addext", f"subjectAltName={name}", "-addext", "basicConstraints=CA:FALSE"]
        issue(self.cert, "-CA", self.ca, "-CAkey", self.ca.with_suffix(".key"), *extensions)

    def context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.cert, self.key)
        return context


def issue(file: Path, *options: object) -> None:
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", file.with_suffix(".key")]
    command = [tool("openssl", "openssl"), "req", "-x509", *key, "-subj", f"/CN={file.stem}", "-out", file, *options]
    subprocess.run(command, check=True, capture_output=True)
