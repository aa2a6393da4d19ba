"""An HTTP client that sends paths as they are written, follows no redirect, and keeps one cookie."""

import base64
import gzip
import io
import json
import ssl
import tarfile
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage, HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit


def basic(name: str, password: str) -> dict[str, str]:
    return {"Authorization": "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()}


@dataclass
class Reply:
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    def json(self) -> Any:
        return json.loads(self.body)

    def files(self) -> dict[str, bytes]:
        with tarfile.open(fileobj=io.BytesIO(self.body)) as archive:
            return {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}

    @property
    def about(self) -> str:
        """The status that travels beside `/api/cluster`. Its layout is private, but its texts can be searched."""
        return bytes.fromhex(self.headers.get("offerscope-status", "")).decode(errors="replace")

    @property
    def everything(self) -> str:
        """All that the reply gives away, unpacked."""
        packed = self.files() if self.body.startswith(b"\x1f\x8b") else {}
        files = [f"{name}\n{content.decode(errors='replace')}" for name, content in packed.items()]
        return "\n".join([str(self.headers), self.about, self.text, *files])


class Visitor:
    """Paths are relative to `url`."""

    def __init__(self, url: str, headers: dict[str, str] | None = None, ca: Path | None = None) -> None:
        self.url, self.headers, self.ca = url.rstrip("/"), dict(headers or {}), ca
        self.port = urlsplit(url).port

    def request(self, method: str, path: str, body: str | None = None, headers: dict[str, str] | None = None) -> Reply:
        url = urlsplit(self.url)
        if url.scheme == "https":
            connection = HTTPSConnection(url.netloc, context=ssl.create_default_context(cafile=self.ca), timeout=60)
        else:
            connection = HTTPConnection(url.netloc, timeout=60)
        try:
            sent = {"Accept-Encoding": "gzip"} | self.headers | (headers or {})
            connection.request(method, url.path + path, body, sent)
            response = connection.getresponse()
            content = response.read()
        finally:
            connection.close()
        is_packed = content and response.headers["Content-Encoding"] == "gzip"
        return Reply(response.status, response.headers, gzip.decompress(content) if is_packed else content)

    def get(self, path: str, headers: dict[str, str] | None = None) -> Reply:
        return self.request("GET", path, headers=headers)

    def call(self, kind: str) -> Reply:
        """A v1 call through the proxy."""
        body = json.dumps({"type": kind})
        return self.request("POST", "/mesos/master/api/v1", body, {"Content-Type": "application/json"})

    def login(self, name: str, password: str, next: str = "", headers: dict[str, str] | None = None) -> Reply:
        form = urlencode({"username": name, "password": password, "next": next})
        reply = self.request(
            "POST", "/login", form, {"Content-Type": "application/x-www-form-urlencoded"} | (headers or {})
        )
        if cookie := reply.headers["Set-Cookie"]:
            self.headers["Cookie"] = cookie.split(";")[0]
        return reply

    def metrics(self) -> dict[str, float]:
        """The samples of `/metrics`, by name and labels, less the `offerscope_` in front."""
        reply = self.get("/metrics")
        assert reply.status == 200, reply.text
        samples = (line.rpartition(" ") for line in reply.text.split("\n") if line and not line.startswith("#"))
        return {name.removeprefix("offerscope_"): float(value) for name, _, value in samples}
