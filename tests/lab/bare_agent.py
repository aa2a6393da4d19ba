"""Registers with the lab's master what no agent of the lab can be: an old one, or an oversubscribed one.

Real agents refuse to start without MULTI_ROLE and HIERARCHICAL_ROLE, and need a module for revocable
resources. A bare agent sends the messages that those would, and can run nothing.
"""

import socket
import struct
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lab import OPENER, Cluster, wait

CAPABILITIES = {"MULTI_ROLE": 1, "HIERARCHICAL_ROLE": 2, "RESERVATION_REFINEMENT": 3}
# A bare agent answers no ping, so its master needs these flags to keep it.
PATIENT_MASTER = {"max_agent_ping_timeouts": "100000"}


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _field(number: int, value: int | float | str | bytes) -> bytes:
    """One field in Protocol Buffers' wire format."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 1) + struct.pack("<d", value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _scalar(name: str, amount: float, revocable: bool = False) -> bytes:
    """A mesos.Resource."""
    return _field(1, name) + _field(2, 0) + _field(3, _field(1, float(amount))) + (_field(9, b"") if revocable else b"")


@contextmanager
def bare_agent(
    cluster: Cluster, hostname: str, capabilities: Sequence[str] = tuple(CAPABILITIES), revocable_cpus: float = 0
) -> Iterator[None]:
    """Keeps an agent of 4 CPUs registered. The master counts it as connected while its socket listens."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]

        def send(message: str, body: bytes) -> None:
            headers = {"Libprocess-From": f"slave(1)@127.0.0.1:{port}"}
            OPENER.open(urllib.request.Request(f"{cluster.url}/master/mesos.internal.{message}", body, headers)).close()

        resources = _field(3, _scalar("cpus", 4)) + _field(3, _scalar("mem", 1024))
        info = _field(1, hostname) + resources + _field(8, port)
        claimed = b"".join(_field(4, _field(1, CAPABILITIES[name])) for name in capabilities)
        send("RegisterSlaveMessage", _field(1, info) + _field(2, cluster.version) + claimed)
        agent_id = wait(lambda: cluster.agent_ids().get(hostname), f"{hostname} did not register")
        if revocable_cpus:
            estimate = _field(2, _scalar("cpus", revocable_cpus, revocable=True))
            send("UpdateSlaveMessage", _field(1, _field(1, agent_id)) + estimate)
        yield
