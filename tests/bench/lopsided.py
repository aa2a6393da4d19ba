"""Writes clusters that are large in one direction, and prints as JSON what commands cost on them.

usage: lopsided.py BINARY FOLDER
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

Replies = dict[str, dict]
CAPABILITIES = [{"type": name} for name in ["MULTI_ROLE", "HIERARCHICAL_ROLE", "RESERVATION_REFINEMENT"]]


def scalars(more: dict | None = None, **amounts: float) -> list[dict]:
    return [{"name": name, "type": "SCALAR", "scalar": {"value": n}} | (more or {}) for name, n in amounts.items()]


def agent(number: int, reserved: list[dict] | None = None) -> dict:
    rack = {"name": "rack", "type": "TEXT", "text": {"value": f"r{number % 40}"}}
    info = {"id": {"value": f"S{number}"}, "hostname": f"node-{number}.example.com", "attributes": [rack]}
    total = scalars(cpus=8, mem=16384) + (reserved or [])
    return {"agent_info": info, "active": True, "capabilities": CAPABILITIES, "total_resources": total}


def framework(number: int, groups: list[dict] | None = None) -> dict:
    name = f"job-{number}"
    info = {
        "id": {"value": f"F{number}"},
        "name": name,
        "principal": name,
        "roles": ["a"],
        "capabilities": CAPABILITIES,
    }
    rules = {"offer_constraints": {"role_constraints": {"a": {"groups": groups}}}} if groups else {}
    return {"framework_info": info, "active": True, "connected": True} | rules


def on_hostname(predicate: dict) -> dict:
    return {"attribute_constraints": [{"selector": {"pseudoattribute_type": "HOSTNAME"}, "predicate": predicate}]}


def cluster(agents: list[dict], frameworks: list[dict], limit: dict | None = None) -> Replies:
    state = {"get_agents": {"agents": agents}, "get_frameworks": {"frameworks": frameworks}, "get_tasks": {}}
    role = {"name": "a", "weight": 1, "quota": {"role": "a", "guarantee": {}, "limit": limit or {}}}
    return {"state": {"type": "GET_STATE", "get_state": state}, "roles": {"roles": [role]}}


def starved(scale: int) -> Replies:
    frameworks = [framework(n) for n in range(600 * scale)]
    return cluster([agent(n) for n in range(20)], frameworks, {"cpus": 0, "mem": 0})


def reserving(scale: int) -> Replies:
    def reserved(number: int) -> list[dict]:
        stack = {"reservations": [{"type": "DYNAMIC", "role": "a", "principal": f"job-{number}"}]}
        return scalars(stack, cpus=1, mem=128)

    numbers = range(400 * scale)
    return cluster([agent(n, reserved(n)) for n in numbers], [framework(n) for n in numbers])


def pinned(scale: int) -> Replies:
    groups = [on_hostname({"text_equals": {"value": f"gone-{n}.example.com"}}) for n in range(100 * scale)]
    return cluster([agent(n) for n in range(1000 * scale)], [framework(0, groups)])


def regexes(scale: int) -> Replies:
    rules = [[on_hostname({"text_matches": {"regex": rf"node-\d*{n % 10}\..*|spare-{n}"}})] for n in range(200)]
    return cluster([agent(n) for n in range(1000 * scale)], [framework(n, groups) for n, groups in enumerate(rules)])


SHAPES: dict[str, Callable[[int], Replies]] = {
    "600 frameworks starved by one limit": starved,
    "400 frameworks of one role, each with a reservation": reserving,
    "A framework pinned to 100 hosts that are gone, on 1,000 agents": pinned,
    "200 hostname regexes, on 1,000 agents": regexes,
}


def commands(folder: Path) -> dict[str, list[str | Path]]:
    anonymous = folder.with_suffix(".tar.gz")
    return {
        "check --json": ["check", folder, "--json"],
        "explain --framework": ["explain", folder, "--framework", "job-0"],
        "diff": ["diff", folder, folder],
        "export": ["export", folder, "-o", os.devnull],
        "snapshot --anonymize": ["snapshot", folder, "--anonymize", "-o", anonymous],
        "check of that": ["check", anonymous],
    }


def cost(command: list[str | Path]) -> dict[str, float]:
    """The peak is read while it runs, since the one that the system reports includes this process's own."""
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))])
            time.sleep(0.002)
    if process.returncode not in (0, 1):
        sys.exit(f"{command} failed")
    return {"ms": (time.perf_counter() - started) * 1000, "peak": peak * 1024}


if __name__ == "__main__":
    binary, parent = sys.argv[1], Path(sys.argv[2])
    costs: dict[str, dict[str, list]] = {}
    for title, shape in SHAPES.items():
        for scale in [1, 10]:
            (place := parent / f"{shape.__name__}-{scale}").mkdir(parents=True, exist_ok=True)
            for name, reply in shape(scale).items():
                (place / f"{name}.json").write_text(json.dumps(reply))
            for name, arguments in commands(place).items():
                costs.setdefault(title, {}).setdefault(name, []).append(cost([binary, *arguments]))
    print(json.dumps(costs))
