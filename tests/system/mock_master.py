"""A master that serves a recording, notes every request, and fails on demand."""

import gzip
import json
import ssl
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import RECORDINGS
from visitor import basic

STATE = "master/api/v1/GET_STATE"
# Each read starts with this request, to find the leader.
PROBE = "master/api/v1/GET_MASTER"
DEBUG = "allocator/offer_constraints_debug"
# What a standby answers instead of redirecting.
STANDBY = {DEBUG: b'{"frameworks":{}}', "metrics/snapshot": b'{"master/elected":0.0}'}

Answer = Callable[["Exchange"], None]


@dataclass
class Request:
    method: str
    target: str
    headers: dict[str, str]
    """By lower-case name."""
    body: bytes
    endpoint: str
    """Its file in a recording, less `.json`."""
    at: float


class MockMaster(ThreadingHTTPServer):
    """Its attributes may be changed while it runs.

    `logins` are passwords by principal, `leader` makes it a standby, and `answers` replace the replies of endpoints,
    or with the key `*` of all.
    """

    request_queue_size = 128

    def __init__(
        self,
        recording: str = "showcase",
        logins: dict[str, str] | None = None,
        leader: str | None = None,
        answers: dict[str, Answer] | None = None,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.recording, self.logins, self.leader, self.answers = recording, logins, leader, dict(answers or {})
        self.requests: list[Request] = []
        self.closing = threading.Event()
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def server_close(self) -> None:
        self.closing.set()
        self.shutdown()
        super().server_close()

    def reads(self, endpoint: str = STATE) -> list[Request]:
        return [request for request in self.requests if request.endpoint == endpoint]

    def from_next_read(self, answers: dict[str, Answer]) -> None:
        """Lets a read that is under way finish first."""

        def switch(exchange: Exchange) -> None:
            self.answers = answers
            exchange.answer()

        self.answers = {PROBE: switch}

    def recorded(self, endpoint: str) -> bytes | None:
        file = RECORDINGS / self.recording / f"{endpoint}.json"
        return file.read_bytes() if ".." not in endpoint and file.is_file() else None


class Exchange(BaseHTTPRequestHandler):
    server: MockMaster
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(OSError):
            self.raw_requestline = self.rfile.readline()
            if self.parse_request():
                self._note()
                self.answer()

    def answer(self) -> None:
        answers = self.server.answers
        answers.get(self.endpoint, answers.get("*", Exchange.as_mesos))(self)

    def _note(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.endpoint = self.path.partition("?")[0].strip("/")
        with suppress(ValueError, KeyError, TypeError):
            self.endpoint += "/" + json.loads(body)["type"]
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append(Request(self.command, self.path, headers, body, self.endpoint, time.monotonic()))

    def as_mesos(self) -> None:
        master = self.server
        accepted = [basic(*login)["Authorization"] for login in (master.logins or {}).items()]
        if master.logins is not None and self.endpoint != "version" and self.headers["Authorization"] not in accepted:
            self.send(401, headers={"WWW-Authenticate": 'Basic realm="mesos-master-readonly"'})
        elif master.leader and self.endpoint in STANDBY:
            self.send(200, STANDBY[self.endpoint])
        elif master.leader and self.endpoint not in ("version", "master/flags"):
            self.send(307, headers={"Location": f"//{master.leader}{self.path}"})
        elif (body := master.recorded(self.endpoint)) is not None:
            self.send(200, body)
        else:
            self.send(400 if self.command == "POST" else 404)

    def send(self, status: int, body: bytes = b"", headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def reply(status: int, body: bytes = b"", headers: dict[str, str] | None = None) -> Answer:
    return lambda exchange: exchange.send(status, body, headers)


def slow(seconds: float) -> Answer:
    def answer(exchange: Exchange) -> None:
        time.sleep(seconds)
        exchange.as_mesos()

    return answer


def hang(exchange: Exchange) -> None:
    exchange.server.closing.wait()


def trickle(exchange: Exchange) -> None:
    exchange.send(200, b"{", {"Content-Length": "1000000"})
    while not exchange.server.closing.wait(0.05):
        exchange.wfile.write(b" ")


def cut_short(exchange: Exchange) -> None:
    whole = exchange.server.recorded(exchange.endpoint)
    exchange.send(200, whole[: len(whole) // 2], {"Content-Length": str(len(whole))})


def padded(mebibytes: int, packed: bool) -> Answer:
    """The right reply, made large by spaces."""

    def answer(exchange: Exchange) -> None:
        body = exchange.server.recorded(exchange.endpoint) + b" " * (mebibytes << 20)
        exchange.send(200, gzip.compress(body, 1) if packed else body, {"Content-Encoding": "gzip"} if packed else {})

    return answer
