"""Small clusters that decide the rules of quota before Mesos 1.9."""

from collections.abc import Iterator
from contextlib import contextmanager

from calls import launch, scalars
from scene import Scene, small

OLD = "1.7.3"


def guarantee(scene: Scene, role: str, **amounts: float) -> None:
    request = {"role": role, "guarantee": scalars(None, None, **amounts), "force": True}
    scene.cluster.open("master/quota", request).close()


def occupy(scene: Scene, name: str, hostname: str) -> None:
    """Has a framework run a task of 2 CPUs."""
    framework = scene.frameworks[name]
    role = framework.roles[0]
    framework.call("REVIVE")
    framework.accept(hostname, role, launch("work", scalars(role, cpus=2, mem=64)))
    framework.rest()
    scene.cluster.await_tasks(1)


@contextmanager
def old_quota(version: str = OLD, port: int | None = None) -> Iterator[Scene]:
    """19 CPUs are free and unreserved, and 15 are owed: the surplus is 4."""
    agents = {
        "busy": "cpus:2",
        "small": "cpus:2",
        "large": "cpus:8",
        "mixed": "cpus:8;cpus(plain):1",
        "reserved": "cpus:1;cpus(met-reserved):2;mem:1024;mem(memory-met):64",
    }
    free = ["small", "large", "mixed", "reserved"]
    with small(agents, version, port) as scene:
        # A guarantee is also a limit, whether tasks or idle reservations meet it.
        scene.join("met", "met", offered=[])
        occupy(scene, "met", "busy")
        guarantee(scene, "met", cpus=2)
        scene.join("met-reserved", "met-reserved", offered=["reserved"])
        guarantee(scene, "met-reserved", cpus=2)
        scene.join("owed", "owed", offered=free)
        guarantee(scene, "owed", cpus=15)
        # Names without a guarantee come, cut to the surplus, only beside something owed or reserved.
        scene.join("memory-owed", "memory-owed", offered=free)
        guarantee(scene, "memory-owed", mem=64)
        scene.join("memory-met", "memory-met", offered=["reserved"])
        guarantee(scene, "memory-met", mem=64)
        # A role without quota gets all of an agent's unreserved scalars or none, but always its reservations.
        scene.join("plain", "plain", offered=["small", "mixed", "reserved"])
        yield scene


@contextmanager
def old_deficit(version: str = OLD, port: int | None = None) -> Iterator[Scene]:
    """A shortfall in any name keeps every unreserved scalar from roles without quota, even where that name is not."""
    with small({"open": "cpus:4", "licensed": "cpus:4;licences:1", "reserved": "cpus(b):1"}, version, port) as scene:
        guarantee(scene, "absent", licences=2)
        guarantee(scene, "a", cpus=1)
        scene.join("plain", "b", offered=["reserved"])
        scene.join("owed", "a", offered=["open", "licensed"])
        yield scene


@contextmanager
def old_child_tasks(version: str = OLD, port: int | None = None) -> Iterator[Scene]:
    """What a child runs does not count towards its parent's guarantee."""
    with small({"busy": "cpus:2", "open": "cpus:2"}, version, port) as scene:
        scene.join("child", "a/x", offered=[])
        occupy(scene, "child", "busy")
        guarantee(scene, "a", cpus=2)
        scene.join("parent", "a", offered=["open"])
        yield scene


@contextmanager
def old_child_reservation(version: str = OLD, port: int | None = None) -> Iterator[Scene]:
    """What is reserved to a child does not count towards its parent's guarantee."""
    with small({"reserved": "cpus(a/x):2", "open": "cpus:2"}, version, port) as scene:
        guarantee(scene, "a", cpus=2)
        scene.join("child", "a/x", offered=["reserved"])
        scene.join("parent", "a", offered=["open"])
        yield scene
