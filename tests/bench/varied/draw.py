"""Draws a cluster from a seed."""

import itertools
import uuid
from random import Random

from .cluster import MASTER, STARTED, Agent, Amounts, Cluster, Constraint, Framework, Reservation, Role, Task

TEAMS, FRAMEWORKS, RACKS = 50, 2000, 400
# The allocator lists every excluded agent for each framework, so few may exclude most of the fleet.
NARROW, BROAD = 20, 200
STAGES = ["prod", "staging", "dev", "batch", "etl", "ml", "ci", "canary", "adhoc"]
WORDS = ["ads", "billing", "feed", "geo", "index", "ledger", "mail", "media", "risk", "search"]
ENGINES = ["marathon", "spark", "flink", "aurora", "kafka", "jenkins", "cassandra", "chronos"]
SYSTEMS = {"ubuntu-22.04": 55, "ubuntu-24.04": 30, "debian-12": 11, "centos-7": 4}
# Each class's share of the fleet, and its GiB of memory for one CPU.
CLASSES = {"general": (60, 4), "compute": (18, 2), "memory": (10, 8), "storage": (9, 4), "gpu": (3, 8)}


def draw(size: int, seed: int) -> Cluster:
    random = Random(seed)
    roles = draw_roles(random)
    names = list(roles)
    frameworks = [draw_framework(random, index, names) for index in range(FRAMEWORKS)]
    agents = [draw_agent(random, index) for index in range(size)]
    # A few frameworks run most tasks.
    popularity = list(itertools.accumulate(1 / (rank + 5) for rank in range(FRAMEWORKS)))
    for agent in agents:
        load(random, agent, random.choices(frameworks, cum_weights=popularity, k=random.randint(2, 7)))
    random.shuffle(agents)
    return Cluster(roles, frameworks, agents)


def draw_uuid(random: Random) -> str:
    return str(uuid.UUID(int=random.getrandbits(128), version=4))


def draw_roles(random: Random) -> dict[str, Role]:
    roles = {}
    for index in range(TEAMS):
        team = f"{WORDS[index % len(WORDS)]}-{index // len(WORDS) + 1}"
        guarantee, limit = random.choice([(None, None)] * 4 + [(0.5, None), (1.1, 2.0), (None, 1.5), (None, 1.0)])
        roles[team] = Role(random.choice([0.5, 1.0, 1.0, 2.0, 4.0]), guarantee, limit)
        roles |= {f"{team}/{stage}": Role(random.choice([1.0, 1.0, 1.0, 2.0])) for stage in STAGES}
    return roles


def draw_framework(random: Random, index: int, roles: list[str]) -> Framework:
    # 7 shares no factor with the number of roles, so every role gets a framework.
    own = [roles[index * 7 % len(roles)], *random.sample(roles, random.choice([0] * 8 + [1, 2]))]
    capabilities = ["MULTI_ROLE", "RESERVATION_REFINEMENT", "PARTITION_AWARE"][: random.randint(1, 3)]
    return Framework(
        id=f"{MASTER['id']}-{index:04}",
        name=f"{random.choice(ENGINES)}-{random.choice(WORDS)}-{index}",
        roles=list(dict.fromkeys(own)),
        capabilities=capabilities + ["GPU_RESOURCES"] * (random.random() < 0.25),
        suppressed=random.random() < 0.3,
        constraints=draw_constraints(random, index),
        sizes=[draw_size(random) for _ in range(random.randint(1, 4))],
    )


def draw_constraints(random: Random, index: int) -> list[Constraint]:
    avoid_rack = Constraint("rack", "text_not_equals", f"r{random.randrange(RACKS)}")
    if index % (FRAMEWORKS // NARROW) == 1:
        return [
            Constraint("class", "text_equals", random.choice(["general", "general", "compute", "memory", "genral"])),
            Constraint("os", "text_matches", random.choice([r"ubuntu-2[24]\.\d+", "ubuntu-.*|debian-.*"])),
            avoid_rack,
        ]
    if index % (FRAMEWORKS // BROAD) == 2:
        avoid_row = Constraint("rack", "text_not_matches", f"r{random.randrange(1, RACKS // 10)}[0-9]")
        return [avoid_rack, random.choice([avoid_row, Constraint("os", "text_not_equals", "centos-7")])]
    return []


def draw_size(random: Random) -> Amounts:
    cpus = random.choice([0.25, 0.5, 1.0, 1.0, 2.0, 2.0, 4.0, 8.0])
    size = {"cpus": cpus, "mem": cpus * 128 * random.randint(4, 48)}
    return size | ({"disk": 1024.0 * random.randint(1, 20)} if random.random() < 0.3 else {})


def draw_agent(random: Random, index: int) -> Agent:
    kind = random.choices(list(CLASSES), [share for share, _ in CLASSES.values()])[0]
    rack, cpus = random.randrange(RACKS), random.choice([32.0, 48.0, 64.0, 96.0, 128.0])
    # Like machines report slightly different memory and disk.
    capacity = {
        "cpus": cpus,
        "mem": cpus * 1024 * CLASSES[kind][1] - random.randint(1024, 1088),
        "disk": (8e6 if kind == "storage" else 9e5) - random.randrange(4096),
    }
    return Agent(
        id=f"{MASTER['id']}-S{index}",
        hostname=f"{kind[:3]}-{random.getrandbits(16):04x}{index:x}.r{rack}.example.com",
        ip=f"10.{index >> 16}.{index >> 8 & 255}.{index & 255}",
        zone=f"east-{'abcd'[rack % 4]}",
        attributes={
            "rack": f"r{rack}",
            "class": kind,
            "os": random.choices(list(SYSTEMS), list(SYSTEMS.values()))[0],
            "generation": f"g{random.randint(7, 12)}",
        },
        capacity=capacity | ({"gpus": random.choice([4.0, 8.0])} if kind == "gpu" else {}),
        active=random.random() > 0.01,
        registered=STARTED + random.random() * 10,
    )


def load(random: Random, agent: Agent, tenants: list[Framework]) -> None:
    """Runs tasks of those tenants that the allocator could have put on the agent, as far as they fit."""
    allowed = [
        (framework, role)
        for framework in tenants
        for role in framework.roles
        if framework.admits(agent, role) and ("gpus" not in agent.capacity or "GPU_RESOURCES" in framework.capabilities)
    ]
    if not allowed:
        return
    if random.random() < 0.12:
        framework, role = allowed[0]
        amounts = {"cpus": random.choice([2.0, 4.0, 8.0]), "mem": 4096.0 * random.randint(1, 6)}
        agent.reservation = Reservation(role, amounts, draw_uuid(random) if random.random() < 0.7 else None)
        if random.random() < 0.8:
            launch(random, agent, framework, role, amounts, agent.reservation)
    free = agent.unreserved()
    for _ in range(round(random.gammavariate(2.5, 4.4))):
        framework, role = random.choice(allowed)
        size = random.choice(framework.sizes) | ({"gpus": 1.0} if free.get("gpus") and random.random() < 0.4 else {})
        if all(free[name] >= amount for name, amount in size.items()):
            free = {name: amount - size.get(name, 0) for name, amount in free.items()}
            launch(random, agent, framework, role, size, None)


def launch(
    random: Random, agent: Agent, framework: Framework, role: str, size: Amounts, reservation: Reservation | None
) -> None:
    name, started = f"{framework.name}-{size['mem']:.0f}", agent.registered + random.random() * 10
    task_id, container = f"{name}.{draw_uuid(random)}", draw_uuid(random)
    task = Task(task_id, name, container, framework, agent, role, size, reservation, started)
    agent.tasks.append(task)
    framework.tasks.append(task)
