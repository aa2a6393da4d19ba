"""Small clusters that each decide one rule of quota, as Mesos has it from 1.9."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from calls import dynamic, launch, quota, scalars
from lab import LATEST
from scene import Scene, small


def set_quota(scene: Scene, *configs: dict) -> None:
    scene.cluster.call("UPDATE_QUOTA", force=True, quota_configs=configs)


@contextmanager
def owed(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """What a role is owed ignores headroom: the guarantees exceed the cluster, so there is no surplus."""
    with small({"one": "cpus:4", "two": "cpus:4"}, version, port) as scene:
        set_quota(scene, quota("a", {"cpus": 6}), quota("absent", {"cpus": 100}))
        scene.join("owed", "a", offered=["one", "two"])
        scene.join("plain", "b", offered=[])
        yield scene


@contextmanager
def child_limit(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """What a child holds uses up its parent's limit, which stops the parent but not the child."""
    with small({"one": "cpus:4", "two": "cpus:4"}, version, port) as scene:
        child = scene.join("child", "a/x", offered=["one", "two"])
        child.call("REVIVE")
        child.accept("one", "a/x", launch("work", scalars("a/x", cpus=2, mem=64)))
        child.rest()
        scene.cluster.await_tasks(1)
        set_quota(scene, quota("a", limits={"cpus": 2}))
        scene.join("parent", "a", offered=[])
        yield scene


@contextmanager
def child_headroom(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """A child cannot draw on the headroom that is kept for its parent."""
    with small({"one": "cpus:4", "two": "cpus:4"}, version, port) as scene:
        set_quota(scene, quota("a", {"cpus": 8}))
        scene.join("child", "a/x", offered=[])
        scene.join("parent", "a", offered=["one", "two"])
        yield scene


@contextmanager
def inactive_headroom(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """An inactive agent counts as available: it covers the guarantee, so the active one is surplus."""
    with small({"active": "cpus:4", "inactive": "cpus:4"}, version, port) as scene:
        scene.cluster.call("DEACTIVATE_AGENT", agent_id={"value": scene.cluster.agent_ids()["inactive"]})
        set_quota(scene, quota("absent", {"cpus": 4}))
        scene.join("plain", "b", offered=["active"])
        yield scene


@contextmanager
def reservation_limit(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """Idle reservations use up a limit: here a static one of the role and a dynamic one of its child."""
    with small({"static": "cpus(a):1", "dynamic": "cpus:4", "open": "cpus:4"}, version, port) as scene:
        agent = {"value": scene.cluster.agent_ids()["dynamic"]}
        scene.cluster.call("RESERVE_RESOURCES", agent_id=agent, resources=scalars(None, [dynamic("a/x")], cpus=1))
        set_quota(scene, quota("a", limits={"cpus": 2}))
        scene.join("limited", "a", offered=["static"])
        scene.join("plain", "b", offered=["dynamic", "open"])
        yield scene


@contextmanager
def reservation_guarantee(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """An idle reservation meets a guarantee, so no headroom is kept for it."""
    with small({"reserved": "cpus(a):4", "open": "cpus:4"}, version, port) as scene:
        set_quota(scene, quota("a", {"cpus": 4}))
        scene.join("plain", "b", offered=["open"])
        yield scene


@contextmanager
def mount_disk(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """A MOUNT disk above a disk limit is left out whole, where a plain disk is cut to fit."""

    def agent(size: float, mount: bool) -> str:
        # An agent insists on a real mount point. Nothing is written there, as no volume is made.
        source = {"disk": {"source": {"type": "MOUNT", "mount": {"root": "/dev/shm"}}}} if mount else {}
        return json.dumps([*scalars(cpus=4, mem=1024), scalars(disk=size)[0] | source])

    agents = {"large-mount": agent(1000, True), "small-mount": agent(100, True), "large-root": agent(1000, False)}
    with small(agents, version, port, min_allocatable_resources="disk:1") as scene:
        set_quota(scene, quota("a", limits={"disk": 500}))
        scene.join("limited", "a", offered=["small-mount", "large-root"])
        scene.join("plain", "b", offered=list(agents))
        yield scene
