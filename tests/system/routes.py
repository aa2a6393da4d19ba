"""The server's routes, and ways to wait for what they show."""

import sqlite3
from contextlib import closing
from pathlib import Path

from harness import until
from lab import CALLS as RECORDED_CALLS
from lab import READS
from visitor import Reply, Visitor

USERS = {"carol": "carol-password", "dave": "pässword: with & in it"}
SHOWCASE_AGENTS = 19
CALLS = [*RECORDED_CALLS, "GET_TASKS", "GET_EXECUTORS"]
PAGES = ["/", "/exclusions", "/roles", "/reservations", "/allocations", "/agents", "/frameworks", "/findings", "/tasks"]
DATA = ["/api/cluster", "/api/tasks", "/api/snapshot", "/api/snapshot?anonymize=1", "/metrics"]
WHOLE_TIMELINE = "/api/answer/timeline?query=000000"
PROXIED = [f"/mesos/{path}" for path in [*READS, "master/health", "master/redirect"]]


def query(*fields: str | int | list | None) -> str:
    """One of `queries::tab::server` as a tab sends it. A list stands for a field that is optional and present."""

    def encoded(field: str | int | list | None) -> bytes:
        if isinstance(field, list):
            return b"\1" + encoded(field[0])
        if isinstance(field, str):
            return encoded(len(field.encode())) + field.encode()
        number = field or 0
        return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + encoded(number // 128)

    return "query=" + b"".join(map(encoded, fields)).hex()


def loaded(visitor: Visitor) -> Reply:
    """`/api/cluster`, once the latest read has worked."""
    until(lambda: visitor.metrics()["up"], "a good read")
    reply = visitor.get("/api/cluster")
    assert reply.status == 200, reply.text
    return reply


def failed(visitor: Visitor) -> Reply:
    """`/api/cluster`, once a read has failed."""

    def is_down() -> bool:
        metrics = visitor.metrics()
        return bool(metrics["read_failures_total"]) and not metrics["up"]

    until(is_down, "a failed read")
    return visitor.get("/api/cluster")


def walk(visitor: Visitor) -> dict[str, Reply]:
    """What each route and v1 call answers, once there is data."""
    loaded(visitor)
    replies = {path: visitor.get(path) for path in [*PAGES, *DATA, *PROXIED]}
    return replies | {kind: visitor.call(kind) for kind in CALLS}


def mentioning(replies: dict[str, Reply], *words: str) -> list[str]:
    return [route for route, reply in replies.items() if any(word in reply.everything for word in words)]


def moments(folder: Path) -> list[int]:
    """The times of the reads in a history."""
    with closing(sqlite3.connect(folder / "history.sqlite", timeout=30)) as database:
        return [time for (time,) in database.execute("SELECT time FROM moments ORDER BY time")]
