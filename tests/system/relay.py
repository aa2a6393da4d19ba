"""Stands in front of a real master, notes what passes, and fails on demand as the mock does."""

import socket
import struct
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection, IncompleteRead

from lab import Cluster
from mock_master import Answer, Exchange, MockMaster
from wire import field

PROTOBUF = "application/x-protobuf"
V1 = "master/api/v1/"
AGENTS, FRAMEWORKS, EXECUTORS, TASKS, QUOTA, WEIGHTS = (
    f"{V1}GET_{kind}" for kind in ["AGENTS", "FRAMEWORKS", "EXECUTORS", "TASKS", "QUOTA", "ROLES"]
)
SUBSCRIBE = f"{V1}SUBSCRIBE"
METRICS, SUMMARY = "metrics/snapshot", "master/state-summary"
# A master with a longer list of agents is read in parts.
SMALL_LIST = 256 << 10
UNKNOWN_FIELD = 9999


class Relay(MockMaster):
    """`inflated` pads the list of agents, so that a small cluster is read as a large one is.

    With a `token`, it acts as DC/OS's router does: it serves the master under `/mesos/`, to that token alone.
    It refuses SUBSCRIBE unless `answers` has `streamed` for it.
    """

    def __init__(
        self,
        cluster: Cluster,
        inflated: bool = False,
        token: str | None = None,
        answers: dict[str, Answer] | None = None,
    ) -> None:
        super().__init__(answers=answers)
        self.RequestHandlerClass = Relayed
        self.cluster, self.inflated, self.token = cluster, inflated, token
        self.replies: dict[str, tuple[str | None, bytes]] = {}
        """The master's last media type and body, by endpoint."""
        self.streams: list[socket.socket] = []
        self.passes_polls = threading.Event()
        """While it is clear, every request but SUBSCRIBE waits."""
        self.passes_polls.set()

    def asked(self) -> set[str]:
        """The endpoints that were polled."""
        return {request.endpoint for request in self.requests} - {SUBSCRIBE}

    def cut_streams(self) -> None:
        while self.streams:
            with suppress(OSError):
                self.streams.pop().shutdown(socket.SHUT_RDWR)

    def in_protobuf(self) -> set[str]:
        """The endpoints whose last reply was."""
        return {endpoint for endpoint, (media_type, _) in self.replies.items() if media_type == PROTOBUF}


class Relayed(Exchange):
    server: Relay

    def _note(self) -> None:
        self.is_routed = self.server.token is None or self.path.startswith("/mesos/")
        if self.server.token is not None:
            self.path = self.path.removeprefix("/mesos")
        super()._note()

    def answer(self) -> None:
        relay = self.server
        if not self.is_routed:
            self.send(404)
        elif relay.token is not None and self.headers["Authorization"] != f"token={relay.token}":
            self.send(401, b"<html>Unauthorized</html>", {"Content-Type": "text/html", "WWW-Authenticate": "acsjwt"})
        else:
            relay.answers.get(self.endpoint, relay.answers.get("*", Relayed.as_mesos))(self)

    def as_mesos(self) -> None:
        if self.endpoint == SUBSCRIBE:
            self.send(403)
        else:
            self.server.passes_polls.wait(60)
            self.send(*self.from_master())

    def from_master(self) -> tuple[int, bytes, dict[str, str]]:
        kind = self.endpoint.removeprefix(V1)
        call = f'{{"type":"{kind}"}}' if self.command == "POST" else None
        link = HTTPConnection("127.0.0.1", self.server.cluster.port, timeout=60)
        try:
            link.request(self.command, self.path, call, dict(self.headers))
            response = link.getresponse()
            body = response.read()
        finally:
            link.close()
        media_type = response.headers["Content-Type"]
        self.server.replies[self.endpoint] = media_type, body
        is_list = self.endpoint in (AGENTS, "master/slaves") and response.status == 200
        if self.server.inflated and is_list and not response.headers["Content-Encoding"]:
            body += field(UNKNOWN_FIELD, bytes(SMALL_LIST)) if media_type == PROTOBUF else b" " * SMALL_LIST
        passed_on = ["Content-Type", "Content-Encoding", "Location", "WWW-Authenticate"]
        return response.status, body, {name: value for name in passed_on if (value := response.headers[name])}


def streamed(exchange: Relayed) -> None:
    """The master's events, as they come."""
    with closing(HTTPConnection("127.0.0.1", exchange.server.cluster.port)) as link:
        link.request("POST", exchange.path, '{"type":"SUBSCRIBE"}', dict(exchange.headers))
        exchange.server.streams.append(link.sock)
        response = link.getresponse()
        exchange.send_response(response.status)
        exchange.send_header("Content-Type", response.headers["Content-Type"])
        exchange.end_headers()
        with suppress(IncompleteRead):
            while chunk := response.read1():
                exchange.wfile.write(chunk)


def cut_in_half(exchange: Relayed) -> None:
    status, body, headers = exchange.from_master()
    exchange.send(status, body[: len(body) // 2], headers | {"Content-Length": str(len(body))})


def reset(exchange: Exchange) -> None:
    exchange.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    exchange.connection.close()


def at_first(times: int, fault: Answer) -> Answer:
    """The fault so many times, and then the master's own answer."""
    left = iter(range(times, 0, -1))
    return lambda exchange: fault(exchange) if next(left, 0) else exchange.as_mesos()
