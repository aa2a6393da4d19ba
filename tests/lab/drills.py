#!/usr/bin/env python3
"""Carries out offerscope's plans on real Mesos under the stand-in Marathon, and counts what came true.

On each random cluster it runs a rolling plan of every host with its runbook, adds hosts, drains the hosts that
`--shrink` frees with that runbook, and loses a rack. Exits with 1 if a prediction is wrong.
"""

import contextlib
import json
import os
import random
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from judge import Tally
from lab import Cluster, wait
from placements import Rehearsing, Trial, run_seeds

SPARES = 2
CONSTRAINTS = [
    [], [], [["hostname", "UNIQUE"]], [["hostname", "UNIQUE"]], [["hostname", "MAX_PER", "2"]], [["rack", "GROUP_BY"]],
    [["rack", "GROUP_BY", "3"]], [["rack", "MAX_PER", "2"]], [["hostname", "UNIQUE"], ["rack", "GROUP_BY", "2"]],
    [["kind", "IS", "large"]], [["hostname", "UNIQUE"], ["kind", "IS", "small"]], [["rack", "UNLIKE", "r1"]],
]  # fmt: skip
KINDS = {"small": "cpus:4;mem:4096", "large": "cpus:8;mem:16384"}


def drawn_agents(rng: random.Random) -> list[dict]:
    """The spares are like the first host, and are deactivated until they are added."""
    agents = []
    for number in range(rng.randint(7, 10)):
        kind = rng.choice(sorted(KINDS))
        attributes, resources = f"rack:r{number % 3 + 1};kind:{kind}", f"{KINDS[kind]};ports:[31000-31100]"
        agents.append({"hostname": f"node-{number}", "attributes": attributes, "resources": resources})
    return agents + [agents[0] | {"hostname": f"spare-{number}"} for number in range(SPARES)]


def drawn_app(rng: random.Random, id: str) -> dict:
    size = {"cpus": rng.choice([0.5, 1, 1, 2, 3]), "mem": rng.choice([256, 1024, 3000])}
    return {"id": id, "instances": rng.choice([1, 2, 3, 3, 4, 8]), "constraints": rng.choice(CONSTRAINTS)} | size


class Drill(Trial):
    def plan(self, *flags: str | Path) -> dict:
        command = [self.binary, "plan", self.cluster.url, "--marathon", self.marathon.url, "--json", *flags]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def running(self) -> dict[str, int]:
        with self.marathon.lock:
            return {id: len(self.marathon.running(id)) for id in self.marathon.apps}

    def send(self, kind: str, hostnames: list[str]) -> None:
        ids = self.cluster.agent_ids()
        for hostname in hostnames:
            self.cluster.call(kind, agent_id={"value": ids[hostname]})

    def settled(self, least: dict[str, int]) -> dict[str, int]:
        with contextlib.suppress(TimeoutError):
            wait(lambda: all(self.running()[id] >= number for id, number in least.items()), "too few", 40)
        self.settle(next(iter(self.running())))
        return self.running()

    @contextlib.contextmanager
    def sampled(self) -> Iterator[dict[str, int]]:
        """Gives the fewest instances that each app has had meanwhile."""
        lowest, is_over = self.running(), threading.Event()

        def sample() -> None:
            while not is_over.wait(0.02):
                lowest.update({id: min(lowest[id], now) for id, now in self.running().items()})

        thread = threading.Thread(target=sample)
        thread.start()
        try:
            yield lowest
        finally:
            is_over.set()
            thread.join()

    def follow(self, kind: str, *flags: str) -> dict:
        """Runs a plan's runbook to its end."""
        script, before = self.cluster.folder / "runbook.sh", self.running()
        if not self.plan(*flags)["batches"]:
            return {}
        plan, floors = self.plan(*flags, "--runbook", script), dict(before)
        for one in (one for batch in plan["batches"] for one in batch["services"]):
            floors[one["name"]] = min(floors[one["name"]], one["running"] - one["down"])
        # The command fails if it is given a host that still runs something.
        is_empty = f"""curl -sS {self.cluster.url}/master/slaves | jq -e --arg host "$1" \
            '.slaves[] | select(.hostname == $host) | .used_resources.cpus == 0' >/dev/null"""
        settings = {"MAINTAIN": is_empty, "POLL": "0.2", "PATIENCE": "60", "no_proxy": "*"}
        with self.sampled() as lowest:
            done = subprocess.run(["sh", script], env=os.environ | settings, capture_output=True, text=True)
        after, apps = self.settled(before), self.marathon.apps
        self.note(f"{kind}: runbooks that end", done.returncode == 0, f"{done.stdout}{done.stderr}{apps}")
        for id, floor in floors.items():
            self.note(f"{kind}: floors", lowest[id] >= floor, f"{apps[id]} fell to {lowest[id]}, below {floor}")
            self.note(f"{kind}: whole apps", after[id] >= before[id], f"{apps[id]} ends at {after[id]}")
        return plan

    def add_hosts(self, rng: random.Random) -> None:
        app = {"id": "/wide", "instances": 30, "cpus": rng.choice([0.5, 3, 5]), "mem": 512}
        self.marathon.put(app | {"constraints": [rng.choice([["hostname", "UNIQUE"], ["hostname", "MAX_PER", "2"]])]})
        before = len(self.settle("/wide"))
        services = self.plan("--add", str(SPARES), "--like", "node-0")["services"]
        starts = sum(one["starts"] for one in services if one["name"] == "/wide")
        self.send("REACTIVATE_AGENT", [f"spare-{number}" for number in range(SPARES)])
        gained = len(self.settle("/wide", before + starts)) - before
        self.note("new hosts", gained == starts, f"{app}: {starts} were to start, and {gained} did")
        self.remove("/wide")

    def lose(self, rack: str) -> None:
        services = {one["name"]: one for one in self.plan("--lose", f"rack:{rack}")["services"]}
        hosts = [one["hostname"] for one in self.cluster.agents if f"rack:{rack};" in one["attributes"]]
        before, ids = self.running(), self.cluster.agent_ids()
        self.send("DEACTIVATE_AGENT", hosts)
        for hostname in hosts:
            self.cluster.call("MARK_AGENT_GONE", agent_id={"value": ids[hostname]})
        wait(lambda: not any(set(self.marathon.running(id)) & set(hosts) for id in before), "the rack still runs")
        after = self.settled({id: before[id] - one["stuck"] for id, one in services.items() if one["certain"]})
        for id, one in services.items():
            if one["certain"]:
                self.note("lost racks", (after[id] < before[id]) == (one["stuck"] > 0), f"{one}: {after[id]} run")
            else:
                self.tallies["lost racks"] += Tally(uncertain=[f"{one}: {after[id]} run"])


def judge(binary: Path, seed: int) -> dict[str, Tally]:
    """By the kind of prediction."""
    rng = random.Random(seed)
    agents = drawn_agents(rng)
    with Cluster(agents, {"allocation_interval": "100ms"}) as cluster:
        drill = Drill(binary, cluster, Rehearsing(cluster), defaultdict(Tally))
        try:
            drill.send("DEACTIVATE_AGENT", [f"spare-{number}" for number in range(SPARES)])
            for number in range(rng.randint(3, 5)):
                drill.marathon.put(app := drawn_app(rng, f"/drawn/app-{number}"))
                drill.marathon.put({"id": app["id"], "instances": len(drill.settle(app["id"]))})
            nodes = ",".join(one["hostname"] for one in agents[:-SPARES])
            drill.follow("rolling", "--roll", nodes, "--max-down", rng.choice(["25%", "25%", "50%"]))
            drill.add_hosts(rng)
            freed = drill.follow("shrinking", "--shrink", "--headroom", rng.choice(["0%", "20%"])).get("remove", [])
            # Half of them stay closed, so that room is tight.
            drill.send("REACTIVATE_AGENT", freed)
            drill.send("DEACTIVATE_AGENT", freed[::2])
            drill.lose(rng.choice(["r1", "r2", "r3"]))
        finally:
            drill.marathon.stop_api()
    return drill.tallies


if __name__ == "__main__":
    sys.exit(run_seeds(__doc__, judge))
