"""Small clusters that each decide which resources may be in an offer, or how few."""

from collections.abc import Iterator
from contextlib import contextmanager

from bare_agent import PATIENT_MASTER, bare_agent
from calls import REFINE, dynamic, launch, minimum, quota, scalars, static, volume
from lab import LATEST
from scene import Scene, small


@contextmanager
def offer_filters(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """A framework's minimum replaces the master's, be it lower, higher or empty."""
    with small({"small": "cpus:1", "large": "cpus:8"}, version, port, min_allocatable_resources="cpus:4") as scene:
        scene.join("lower", "a", offered=["small", "large"], offer_filters=minimum("a", cpus=0.5))
        scene.join("higher", "a", offered=[], offer_filters=minimum("a", cpus=16))
        scene.join("empty", "a", offered=["small", "large"], offer_filters={"a": {"min_allocatable_resources": {}}})
        scene.join("plain", "a", offered=["large"])
        yield scene


@contextmanager
def shared_volumes(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """A shared volume stays offerable in use, but only with SHARED_RESOURCES. Each agent's only disk is a volume."""
    hosts = ["shared-idle", "shared-used", "private-idle", "private-used"]
    agents = dict.fromkeys(hosts, "cpus:4;disk(a):100")
    with small(agents, version, port, min_allocatable_resources="disk:100") as scene:
        ids, reservation = scene.cluster.agent_ids(), [static("a")]
        disk = scalars(None, reservation, disk=100)[0]
        volumes = {host: volume(disk, host, shared=host.startswith("shared")) for host in hosts}
        for host in hosts:
            scene.cluster.call("CREATE_VOLUMES", agent_id={"value": ids[host]}, volumes=[volumes[host]])
        sharing = scene.join("sharing", "a", REFINE, "SHARED_RESOURCES", offered=hosts[:3])
        sharing.call("REVIVE")
        for host, count in [("shared-used", 2), ("private-used", 1)]:
            resources = [*scalars("a", cpus=1, mem=64), volumes[host] | {"allocation_info": {"role": "a"}}]
            sharing.accept(host, "a", *[launch("reader", resources)] * count)
        sharing.rest()
        scene.cluster.await_tasks(3)
        scene.join("plain", "a", REFINE, offered=["private-idle"])
        yield scene


@contextmanager
def refinement(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """A refined reservation needs RESERVATION_REFINEMENT; one made straight to a child role does not."""
    with small({"refined": "cpus:4", "direct": "cpus:4"}, version, port) as scene:
        ids = scene.cluster.agent_ids()
        for host, roles in [("refined", ["a"]), ("refined", ["a", "a/x"]), ("direct", ["a/x"])]:
            resources = scalars(None, [dynamic(role) for role in roles], cpus=4)
            scene.cluster.call("RESERVE_RESOURCES", agent_id={"value": ids[host]}, resources=resources)
        scene.join("capable", "a/x", REFINE, offered=["refined", "direct"])
        scene.join("plain", "a/x", offered=["direct"])
        scene.join("parent", "a", REFINE, offered=[])
        yield scene


@contextmanager
def revocable(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """Revocable resources need REVOCABLE_RESOURCES, pass any limit, and are no part of the surplus."""
    with (
        small({"firm": "cpus:4"}, version, port, **PATIENT_MASTER) as scene,
        bare_agent(scene.cluster, "oversubscribed", revocable_cpus=2),
    ):
        configs = [quota("a", limits={"cpus": 0}), quota("absent", {"cpus": 8})]
        scene.cluster.call("UPDATE_QUOTA", force=True, quota_configs=configs)
        scene.join("capable", "a", "REVOCABLE_RESOURCES", offered=["oversubscribed"])
        scene.join("plain", "a", offered=[])
        scene.join("unlimited", "b", offered=[])
        yield scene
