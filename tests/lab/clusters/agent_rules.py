"""Small clusters that each decide when a whole agent is withheld."""

from collections.abc import Iterator
from contextlib import contextmanager

from bare_agent import PATIENT_MASTER, bare_agent
from lab import LATEST
from scene import Scene, small


@contextmanager
def gpu_unfiltered(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """With --filter_gpu_resources=false, a GPU agent goes to frameworks without GPU_RESOURCES too."""
    with small({"gpu": "cpus:4;gpus:2", "cpu": "cpus:4"}, version, port, filter_gpu_resources="false") as scene:
        scene.join("plain", "a", offered=["gpu", "cpu"])
        yield scene


@contextmanager
def whitelist(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """The two agents look alike in every reply: only the file, which no endpoint shows, tells them apart."""
    with small({"listed": "cpus:4", "unlisted": "cpus:4"}, version, port, whitelist="listed\n") as scene:
        scene.join("plain", "a", offered=["listed"])
        yield scene


@contextmanager
def agent_capabilities(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """A MULTI_ROLE framework needs a MULTI_ROLE agent, and a nested role a HIERARCHICAL_ROLE one."""
    with (
        small({"modern": "cpus:4"}, version, port, **PATIENT_MASTER) as scene,
        bare_agent(scene.cluster, "flat-roles", ["MULTI_ROLE"]),
        bare_agent(scene.cluster, "single-role", []),
    ):
        scene.join("multi", "a", offered=["modern", "flat-roles"])
        scene.join("nested", "a/x", offered=["modern"])
        scene.join("single", "a", offered=["modern", "flat-roles", "single-role"], multi_role=False)
        yield scene
