"""A running cluster with its frameworks, and what the allocator really offers them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lab import Cluster, Framework

Offered = dict[str, dict[str, list[str]]]

# The replies that small recordings leave out, as the others hold the same facts.
REDUNDANT = (
    "version", "master/state-summary", "master/frameworks", "master/weights", "master/api/v1/GET_AGENTS",
    "master/api/v1/GET_FRAMEWORKS", "master/api/v1/GET_ROLES", "master/api/v1/GET_QUOTA",
    "master/api/v1/GET_MAINTENANCE_STATUS", "master/api/v1/GET_MAINTENANCE_SCHEDULE",
)  # fmt: skip


@dataclass
class Scene:
    cluster: Cluster
    frameworks: dict[str, Framework] = field(default_factory=dict)
    probed: list[str] = field(default_factory=list)
    """The frameworks that `probe` wakes."""
    expected: dict[str, list[str]] = field(default_factory=dict)
    """For some frameworks, the hostnames that the scenario is built to have offered."""
    logins: dict[str, str] = field(default_factory=dict)
    """Passwords by principal. Each principal's view is recorded in a folder of its own."""
    omit: tuple[str, ...] = ()
    """Replies not to record."""

    def join(self, name: str, role: str, *capabilities: str, offered: list[str], **info: Any) -> Framework:
        """Subscribes a suppressed framework that, once probed, must be offered exactly those hostnames."""
        framework = Framework(self.cluster, name, [role], capabilities, subscribe={"suppressed_roles": [role]}, **info)
        if not self.cluster.at_least(1, 7):  # Mesos 1.4 ignores `suppressed_roles`.
            framework.rest()
        self.frameworks[name], self.expected[name] = framework, offered
        self.probed.append(name)
        return framework

    def probe(self) -> Offered:
        """Wakes each framework in turn and has it decline all. Returns agent ids by framework id and role."""
        for name in self.probed:
            self.frameworks[name].decline()
        hostnames = {agent["id"]: agent["hostname"] for agent in self.cluster.get("master/slaves")["slaves"]}
        offered = {}
        for name in self.probed:
            framework = self.frameworks[name]
            framework.call("REVIVE")
            by_role = offered[framework.id["value"]] = framework.probe()
            actual = sorted(hostnames[agent] for agents in by_role.values() for agent in agents)
            if name in self.expected and actual != sorted(self.expected[name]):
                raise RuntimeError(f"{name} was offered {actual}, but the scenario expects {self.expected[name]}")
        return offered

    def record(self, folder: Path) -> None:
        """Probes, then saves the replies and `offered.json`."""
        offered, login = self.probe(), self.cluster.login
        views = {folder / name: f"{name}:{password}" for name, password in self.logins.items()}
        for target, viewer in views.items() or [(folder, login)]:
            self.cluster.login = viewer
            self.cluster.record(target, self.omit)
        self.cluster.login = login
        if offered:
            (folder / "offered.json").write_text(json.dumps(offered, indent=1))


@contextmanager
def small(agents: dict[str, str], version: str, port: int | None, **master: str) -> Iterator[Scene]:
    """A cluster of `agents`, given as resources by hostname, in which only an offer with a whole CPU counts.

    Agents get some memory and disk unless they name their own, so that none is taken from the machine.
    """

    def filled(resources: str) -> str:
        if resources.startswith("["):
            return resources
        return ";".join([resources, *(f"{name}:1024" for name in ["mem", "disk"] if name not in resources)])

    flags = [{"hostname": hostname, "resources": filled(resources)} for hostname, resources in agents.items()]
    with Cluster(flags, {"min_allocatable_resources": "cpus:1"} | master, version, port) as cluster:
        yield Scene(cluster, omit=REDUNDANT)
