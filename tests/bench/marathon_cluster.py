"""Writes clusters that Marathon runs, and prints as JSON what commands cost on them.

usage: marathon_cluster.py BINARY FOLDER RUNS
"""

import json
import random
import statistics
import sys
import uuid
from collections import Counter
from pathlib import Path

from lopsided import CAPABILITIES, Replies, cluster, cost, scalars

RACKS = 20
KINDS = {"c5": (16, 32768), "m5": (16, 65536), "r5": (8, 65536)}
CONSTRAINTS = [[], [["hostname", "UNIQUE"]], [["hostname", "UNIQUE"], ["rack", "GROUP_BY"]], [["rack", "MAX_PER", "3"]],
               [["hostname", "UNIQUE"], ["kind", "LIKE", "c5|m5"]], [["kind", "IS", "r5"]]]  # fmt: skip
ALLOCATED = {"allocation_info": {"role": "a"}}
STUCK = "/team-0/stuck"


def marathon_cluster(agents: int, apps: int) -> Replies:
    """About a third of its CPU is allocated. One app can start on no agent."""
    rng = random.Random(agents)
    kinds = [rng.choice(sorted(KINDS)) for _ in range(agents)]
    used: list[Counter[str]] = [Counter() for _ in kinds]
    tasks: list[dict] = []
    definitions: list[dict] = []
    for number in range(apps):
        size = {
            "cpus": rng.choice([0.25, 0.5, 1, 1, 2, 4]),
            "mem": rng.choice([256, 512, 1024, 2048, 3072, 4096, 8192]),
        }
        name, constraints = f"team-{number % 50}_app-{number}", rng.choice(CONSTRAINTS)
        allowed = next((rule[2].split("|") for rule in constraints if rule[0] == "kind"), list(KINDS))
        instances = max(1, rng.choice([1, 2, 3, 3, 6, 20]) * agents // (2 * apps))
        for rack in rng.sample(range(RACKS), min(instances, RACKS)):
            hosts = (rack + RACKS * rng.randrange(agents // RACKS) for _ in range(1000))
            host = next(n for n in hosts if kinds[n] in allowed and used[n]["cpus"] + size["cpus"] <= KINDS[kinds[n]][0]
                        and used[n]["mem"] + size["mem"] <= KINDS[kinds[n]][1])  # fmt: skip
            used[host].update(size)
            id = f"{name}.instance-{uuid.UUID(int=rng.getrandbits(128))}._app.1"
            tasks.append({"name": ".".join(reversed(name.split("_"))), "task_id": {"value": id},
                          "state": "TASK_RUNNING", "framework_id": {"value": "F"}, "agent_id": {"value": f"S{host}"},
                          "resources": scalars(ALLOCATED, **size)})  # fmt: skip
        app = {"id": "/" + name.replace("_", "/"), "instances": min(instances, RACKS), "constraints": constraints}
        definitions.append(app | size | {"portDefinitions": [], "labels": {"team": f"team-{number % 50}"}})
    stuck = {
        "id": STUCK,
        "instances": 3,
        "cpus": 12,
        "mem": 1024,
        "portDefinitions": [],
        "constraints": CONSTRAINTS[-1],
    }

    def agent(number: int) -> dict:
        facts = {"rack": f"r{number % RACKS}", "kind": kinds[number]}
        attributes = [{"name": name, "type": "TEXT", "text": {"value": value}} for name, value in facts.items()]
        info = {"id": {"value": f"S{number}"}, "hostname": f"node-{number}.example.com", "attributes": attributes}
        cpus, mem = KINDS[kinds[number]]
        return {"agent_info": info, "active": True, "capabilities": [*CAPABILITIES, {"type": "AGENT_DRAINING"}],
                "total_resources": scalars(cpus=cpus, mem=mem),
                "allocated_resources": scalars(ALLOCATED, **used[number])}  # fmt: skip

    info = {"id": {"value": "F"}, "name": "marathon", "roles": ["a"], "capabilities": CAPABILITIES}
    held = scalars(ALLOCATED, **sum(used, Counter()))
    framework = {"framework_info": info, "active": True, "connected": True, "allocated_resources": held}
    replies = cluster([agent(number) for number in range(agents)], [framework])
    replies["state"]["get_state"]["get_tasks"] = {"tasks": tasks}
    config = {"mesos_role": "a", "framework_name": "marathon"}
    of_marathon: Replies = {"info": {"frameworkId": "F", "version": "1.10.26", "marathon_config": config}}
    return replies | of_marathon | {"apps": {"apps": [*definitions, stuck]}, "queue": {"queue": []}}


def write(folder: Path, agents: int, apps: int) -> Path:
    (place := folder / f"{agents}-{apps}").mkdir(parents=True, exist_ok=True)
    for name, reply in marathon_cluster(agents, apps).items():
        (place / f"{name}.json").write_text(json.dumps(reply))
    return place


COMMANDS = {
    "check": ["check"],
    "explain --framework": ["explain", "--framework", "marathon"],
    "explain --service": ["explain", "--service", STUCK],
    "plan --roll": ["plan", "--roll", "state:active"],
    "plan --shrink": ["plan", "--shrink"],
}

if __name__ == "__main__":
    binary, parent, runs = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    places = [write(parent, 1000, 500), write(parent, 10_000, 5000)]
    times = {
        name: [
            statistics.median(cost([binary, verb, place, *flags, "--json"])["ms"] for _ in range(runs))
            for place in places
        ]
        for name, (verb, *flags) in COMMANDS.items()
    }
    print(json.dumps({"times": times, "crowded": str(write(parent, 10_000, 20_000))}))
