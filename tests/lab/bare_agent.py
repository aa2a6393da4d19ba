"""Registers with the lab's master what no agent of the lab can be: an old one, or an oversubscribed one.

Real agents refuse to start without MULTI_ROLE and HIERARCHICAL_ROLE, and need a module for revocable
resources. A bare agent sends the messages that those would, and can run nothing.
"""

import socket
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lab import OPENER, Cluster, wait
from wire import field, scalar

CAPABILITIES = {"MULTI_ROLE": 1, "HIERARCHICAL_ROLE": 2, "RESERVATION_REFINEMENT": 3}
# A bare agent answers no ping, so its master needs these flags to keep it.
PATIENT_MASTER = {"max_agent_ping_timeouts": "100000"}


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

        resources = field(3, scalar("cpus", 4)) + field(3, scalar("mem", 1024))
        info = field(1, hostname) + resources + field(8, port)
        claimed = b"".join(field(4, field(1, CAPABILITIES[name])) for name in capabilities)
        send("RegisterSlaveMessage", field(1, info) + field(2, cluster.version) + claimed)
        agent_id = wait(lambda: cluster.agent_ids().get(hostname), f"{hostname} did not register")
        if revocable_cpus:
            estimate = field(2, scalar("cpus", revocable_cpus, revocable=True))
            send("UpdateSlaveMessage", field(1, field(1, agent_id)) + estimate)
        yield
