"""A cluster that changes on cue, for lists that are read at different moments."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from calls import REFINE, Operation, dynamic, launch, reserve, scalars
from lab import LATEST, Cluster, Framework, wait
from scene import small

HOSTS = ["idle", "draining", "vacated", "claimed"]


def occupy(framework: Framework, host: str, *operations: Operation) -> None:
    framework.call("REVIVE")
    framework.accept(host, framework.roles[0], *operations)
    framework.rest()


def start(cluster: Cluster, name: str) -> Framework:
    """Suppressed, in a role of its own."""
    return Framework(cluster, name, [name], [REFINE], subscribe={"suppressed_roles": [name]}, principal=name)


def task(framework: Framework, name: str) -> Operation:
    """On the framework's own executor, which outlives it."""
    role = framework.roles[0]
    executor = {
        "executor_id": {"value": role},
        "framework_id": framework.id,
        "command": {"value": "./executor"},
        "resources": scalars(role, cpus=0.5, mem=64),
    }
    return launch(name, scalars(role, cpus=1, mem=128), executor, task_id={"value": name})


def await_running(cluster: Cluster, *names: str) -> None:
    def unfinished() -> dict[str, str]:
        frameworks = cluster.get("master/frameworks")["frameworks"]
        return {task["name"]: task["state"] for framework in frameworks for task in framework["tasks"]}

    wait(lambda: unfinished() == dict.fromkeys(names, "TASK_RUNNING"), f"other tasks run than {names}")


@contextmanager
def changing() -> Iterator[tuple[Cluster, Callable[[], None]]]:
    """Yields the cluster, and a function that makes these changes:

    - `pool`'s idle executor gets a task.
    - Of the two tasks that hold up a drain, `quitter`'s ends and `stayer`'s does not.
    - `forgotten` and `removed` are torn down with their tasks. The master remembers only the second.
    - `newcomer` subscribes, reserves, and runs a task on part of its reservation.
    - `planner` subscribes and reserves, and runs nothing yet.
    """
    with small(dict.fromkeys(HOSTS, "cpus:4"), LATEST, None, max_completed_frameworks="1") as scene:
        cluster = scene.cluster
        pool, quitter, stayer, forgotten, removed = (
            start(cluster, name) for name in ["pool", "quitter", "stayer", "forgotten", "removed"]
        )
        occupy(pool, "idle", task(pool, "first"))
        occupy(quitter, "draining", task(quitter, "stubborn-quitter"))
        occupy(stayer, "draining", task(stayer, "stubborn-stayer"))
        occupy(forgotten, "vacated", task(forgotten, "forgotten"))
        occupy(removed, "vacated", task(removed, "removed"))
        cluster.await_tasks(5)
        draining = {"value": cluster.agent_ids()["draining"]}
        pool.call("KILL", task_id={"value": "first"})
        cluster.call("DRAIN_AGENT", agent_id=draining)
        await_running(cluster, "stubborn-quitter", "stubborn-stayer", "forgotten", "removed")

        def change() -> None:
            quitter.call("SHUTDOWN", executor_id={"value": "quitter"}, agent_id=draining)
            forgotten.call("TEARDOWN")
            removed.call("TEARDOWN")
            occupy(pool, "idle", task(pool, "second"))
            held = [dynamic("newcomer", "newcomer")]
            whole, part = (scalars("newcomer", held, cpus=cpus, mem=128 * cpus) for cpus in (3, 1))
            occupy(start(cluster, "newcomer"), "claimed", reserve(whole), launch("settler", part))
            idle = scalars("planner", [dynamic("planner", "planner")], cpus=1, mem=128)
            occupy(start(cluster, "planner"), "claimed", reserve(idle))
            await_running(cluster, "second", "stubborn-stayer", "settler")

        yield cluster, change
