"""The messages in which an agent of a crowd tells the master what it has, what it runs and how that fares."""

import random
import time
import uuid

from wire import field, named, ports, scalar

RUNNING, STARTING, FAILED, SOURCE_EXECUTOR, MULTI_ROLE = 1, 0, 3, 2, 6
CHECKPOINTS = 1  # Otherwise Mesos drops its tasks as soon as their agent disconnects.
AGENT_CAPABILITIES = (1, 2, 3)


def id_of(framework: int) -> str:
    return f"crowd-{framework:04}"


def role_of(framework: int) -> str:
    return f"team-{framework % 20}/service-{framework % 60}"


def framework_info(framework: int) -> bytes:
    """A mesos.FrameworkInfo."""
    info = field(1, "root") + field(2, f"scheduler-{framework}") + named(3, id_of(framework))
    return (
        info
        + field(4, 86400.0)
        + field(5, CHECKPOINTS)
        + field(12, role_of(framework))
        + field(10, field(1, MULTI_ROLE))
    )


def task(draw: random.Random, agent_id: str, framework: int, port: int) -> tuple[str, bytes]:
    """The id of a running mesos.Task, and the task, with as much in it as a real one has."""
    name, unique = f"app-{draw.randrange(2000)}", uuid.UUID(int=draw.getrandbits(128))
    task_id = f"{name}.{unique}"
    body = field(1, name) + named(2, task_id) + named(3, id_of(framework)) + named(5, agent_id)
    body += field(6, RUNNING)
    cpus, mem = draw.choice([0.1, 0.5, 1, 2]), draw.choice([256, 1024, 4096])
    held = [scalar("cpus", cpus), scalar("mem", mem), ports(port, port)]
    body += b"".join(field(7, one + named(11, role_of(framework))) for one in held)
    container = named(4, str(uuid.UUID(int=draw.getrandbits(128))))
    container += field(1, field(5, field(2, f"192.0.2.{draw.randrange(1, 255)}")))
    for state in (STARTING, RUNNING):
        status = named(1, task_id) + field(2, state) + field(9, SOURCE_EXECUTOR) + named(5, agent_id)
        body += field(8, status + field(6, time.time() - draw.random() * 1e5) + field(13, container))
    body += field(11, field(1, field(1, "owner") + field(2, f"team-{framework % 20}"))) + field(14, "root")
    return task_id, body


def reregistration(number: int, tasks: int, frameworks: int, version: str) -> tuple[bytes, list[tuple[int, str]]]:
    """A ReregisterSlaveMessage, and the framework and id of each task in it.

    But for its timestamps, it depends on the arguments alone.
    """
    draw, agent_id = random.Random(number), f"crowd-S{number}"
    info = field(1, f"node-{number}.example.com") + named(6, agent_id)
    resources = [scalar("cpus", 32), scalar("mem", 131072), scalar("disk", 9e5), ports(31000, 32000)]
    info += b"".join(field(3, one) for one in resources)
    for name, text in [("rack", f"r{draw.randrange(300)}"), ("class", draw.choice(["general", "storage", "edge"]))]:
        info += field(5, field(1, name) + field(2, 3) + named(5, text))
    owners = [draw.randrange(frameworks) for _ in range(tasks)]
    body = field(2, info) + field(6, version) + b"".join(field(9, field(1, kind)) for kind in AGENT_CAPABILITIES)
    running = [(owner, *task(draw, agent_id, owner, 31000 + index)) for index, owner in enumerate(owners)]
    body += b"".join(field(3, message) for _, _, message in running)
    body += b"".join(field(8, framework_info(owner)) for owner in set(owners))
    return body, [(owner, task_id) for owner, task_id, _ in running]


def status_update(number: int, pid: str, framework_id: str, task_id: str, state: int) -> bytes:
    """A StatusUpdateMessage."""
    agent_id, unique, now = f"crowd-S{number}", uuid.uuid4().bytes, time.time()
    status = named(1, task_id) + field(2, state) + named(5, agent_id)
    status += field(4, "Command exited with status 1") if state == FAILED else b""
    status += field(6, now) + field(9, SOURCE_EXECUTOR) + field(11, unique)
    update = named(1, framework_id) + named(3, agent_id) + field(4, status)
    update += field(5, now) + field(6, unique) + field(7, state)
    return field(1, update) + field(2, pid)
