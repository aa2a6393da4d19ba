#!/usr/bin/env python3
"""Counts offerscope's right and wrong predictions of where and how often a Marathon app starts.

On each random cluster it adds random apps. The stand-in Marathon first only tries each offer, and then places the app
on real Mesos. Each fix that offerscope offers is then applied, and the instances are counted again. Exits with 1 if a
prediction is wrong.
"""

import argparse
import contextlib
import copy
import json
import os
import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from calls import domain, quota
from judge import Tally, seed_range
from lab import HERE, Cluster, wait
from marathon import Marathon

ROLE = "web"
APPS = 3
# Each kind of host has so many more that are deactivated, for the fixes that add hosts.
SPARES = 3


class Rehearsing(Marathon):
    """While `matched` is a set, it launches nothing, and notes the hosts whose offers would have done."""

    decline_seconds, revive_seconds = 0.0, 0.2
    matched: set[str] | None = None

    def _answer(self, offer: dict) -> None:
        with self.lock:
            matched, waiting = self.matched, self._launchable()
            if matched is not None and waiting and self._match(waiting[0], copy.deepcopy(offer)):
                matched.add(offer["hostname"])
        if matched is None:
            super()._answer(offer)
        else:
            self.call("DECLINE", offer_ids=[offer["id"]], filters={"refuse_seconds": 0})


def drawn_agents(rng: random.Random) -> list[dict]:
    agents = []
    for kind in range(rng.randint(3, 5)):
        attributes = f"rack:r{rng.randint(1, 3)};size:{rng.choice(['1', '2.0', '2.5'])}"
        attributes += rng.choice(["", ";disk_type:ssd", ";disk_type:hdd"])
        resources = f"cpus:{rng.choice([2, 4, 8])};mem:{rng.choice([2048, 4096, 16384])};disk:{rng.choice([500, 4000])}"
        resources += f";ports:[{rng.choice(['31000-31001', '31000-31100', '80-80,31000-31100'])}]"
        resources += rng.choice(["", "", f";cpus({ROLE}):2;mem({ROLE}):2048", ";cpus(other):4"])
        region = rng.choice(["home"] * 5 + ["far"])
        flags = {"attributes": attributes, "resources": resources, "domain": domain(region, f"{region}-{kind % 2}")}
        flags |= {"default_role": rng.choice(["*"] * 5 + [ROLE, "other"])}
        names = [f"node-{kind}-{n}" for n in range(rng.randint(1, 3))] + [f"spare-{kind}-{n}" for n in range(SPARES)]
        agents += [flags | {"hostname": name} for name in names]
    return agents


def drawn_app(rng: random.Random, id: str) -> dict:
    constraints = [
        ["hostname", "UNIQUE"], ["hostname", "MAX_PER", "2"], ["hostname", "LIKE", r"\w+-[0-2]-\d"], ["rack", "UNIQUE"],
        ["rack", "GROUP_BY"], ["rack", "GROUP_BY", str(rng.randint(2, 4))], ["rack", "MAX_PER", "2"],
        ["rack", "CLUSTER"], ["rack", "CLUSTER", f"r{rng.randint(1, 3)}"], ["rack", "LIKE", "r[12]"],
        ["rack", "UNLIKE", "r1"],
        ["disk_type", "IS", "ssd"], ["disk_type", "UNLIKE", "hdd"], ["size", "IS", "2.0"], ["size", "CLUSTER", "2.0"],
        ["@zone", "GROUP_BY", "2"], ["@region", "IS", "far"], ["absent", "UNIQUE"],
    ]  # fmt: skip
    app = {"id": id, "instances": rng.randint(1, 6), "cpus": rng.choice([0.5, 1, 2, 3, 9]),
           "mem": rng.choice([256, 1024, 3000, 20000]), "disk": rng.choice([0, 0, 0, 400]),
           "constraints": rng.sample(constraints, rng.choice([0, 1, 1, 2, 2, 3]))}  # fmt: skip
    own_port = {"requirePorts": True, "portDefinitions": [{"port": rng.choice([80, 31000, 443])}]}
    app |= rng.choice([{}, {}, {}, own_port, {"portDefinitions": []}, {"portDefinitions": [{}, {}]}])
    return app | rng.choice([{}, {}, {"acceptedResourceRoles": ["*"]}, {"acceptedResourceRoles": [ROLE]}])


@dataclass
class Trial:
    binary: Path
    cluster: Cluster
    marathon: Rehearsing
    tallies: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))

    def note(self, kind: str, is_right: bool, otherwise: str) -> None:
        self.tallies[kind] += Tally(right=1) if is_right else Tally(wrong=[otherwise])

    def explain(self, id: str) -> dict:
        command = [
            str(self.binary),
            "explain",
            self.cluster.url,
            "--marathon",
            self.marathon.url,
            "--service",
            id,
            "--json",
        ]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def current(self, id: str) -> list[str]:
        """The hosts of the running instances that have the app's present configuration."""
        with self.marathon.lock:
            configured = self.marathon.apps[id]["versionInfo"]["lastConfigChangeAt"]
            return [
                i.offer["hostname"] for i in self.marathon.instances_of(id) if i.started and i.config[1] == configured
            ]

    def settle(self, id: str, least: int = 0) -> list[str]:
        """Waits for so many instances, and then until several rounds of offers have changed nothing."""

        def state() -> object:
            with self.marathon.lock:
                instances = self.marathon.instances
                is_asking = not self.marathon.suppressed or all(i.offer for i in instances)
                is_calm = is_asking and not any(i.doomed or (i.offer and not i.started) for i in instances)
                return sorted((i.task_id, i.started) for i in instances) if is_calm else object()

        with contextlib.suppress(TimeoutError):
            wait(lambda: len(self.current(id)) >= least, "too few", 40)
        last, rounds = None, 0
        while rounds < 5:
            self.cluster.await_allocation()
            last, rounds = (now := state()), rounds + 1 if now == last else 0
        return self.current(id)

    def place(self, app: dict) -> dict:
        """Gives the explanation of what is still missing afterwards."""
        id = app["id"]
        matched = self.marathon.matched = set[str]()
        self.marathon.put(app)
        said = self.explain(id)
        hosts = {verdict: {one["hostname"] for one in said["agents"] if one["verdict"] == verdict}
                 for verdict in ["placeable", "uncertain"]}  # fmt: skip
        with contextlib.suppress(TimeoutError):
            wait(lambda: hosts["placeable"] <= matched, "an agent was never matched", 40)
        self.settle(id)
        self.marathon.matched = None
        self.tallies["agents"] += Tally(uncertain=[f"{app}: {host}" for host in hosts["uncertain"]])
        for agent in (one for one in said["agents"] if one["verdict"] != "uncertain"):
            is_right = (agent["hostname"] in matched) == (agent["verdict"] == "placeable")
            self.note("agents", is_right, f"{app}: {agent}")
        started = self.settle(id, said["starts"]["least"])
        is_right = said["starts"]["least"] <= len(started) <= said["starts"]["most"] and set(started) <= matched
        self.note("counts", is_right, f"{app}: predicted {said['starts']}, but it started on {started}")
        after = self.explain(id)
        is_right = (after["missing"], after["starts"]["most"]) == (app["instances"] - len(started), 0)
        self.note("counts", is_right, f"{app}: nothing more starts, against {after['answer']}")
        return after

    def apply(self, app: dict, fix: dict) -> None:
        before, ids = len(self.current(app["id"])), self.cluster.agent_ids()
        kind = fix["hosts"] and fix["hosts"]["like"].split("-")[1]
        added = [{"value": ids[f"spare-{kind}-{n}"]} for n in range(fix["hosts"]["count"] if kind else 0)]
        for agent in added:
            self.cluster.call("REACTIVATE_AGENT", agent_id=agent)
        self.marathon.put(app | (fix["app"] or {}))
        with contextlib.suppress(TimeoutError):
            wait(lambda: len(self.marathon.running(app["id"])) >= before + fix["instances"], "too few", 40)
        # A fix for all the missing instances must also let the deployment end.
        wanted = app["instances"] if before + fix["instances"] == app["instances"] else 0
        new, gained = len(self.settle(app["id"], wanted)), len(self.marathon.running(app["id"])) - before
        is_right = gained >= fix["instances"] and new >= wanted
        self.note("new hosts" if added else "edits", is_right, f"{app}: {fix} started {gained}, and {new} are new")
        for agent in added:
            self.cluster.call("DEACTIVATE_AGENT", agent_id=agent)

    def remove(self, id: str) -> None:
        self.marathon.delete(id)
        wait(lambda: not self.marathon.instances_of(id), f"{id} is still there")

        def holds_only_what_runs() -> bool:
            [framework] = self.cluster.get("master/frameworks")["frameworks"]
            return len(framework["tasks"]) == len(self.marathon.instances)

        wait(holds_only_what_runs, f"the master still has tasks of {id}")

    def try_app(self, app: dict) -> None:
        """An app that becomes whole by itself stays, and takes room from the later ones."""
        said = self.place(app)
        if not said["missing"]:
            return
        for place in range(len(said["fixes"])):
            if place:
                self.remove(app["id"])
                said = self.place(app)
            for fix in said["fixes"][place : place + 1]:
                if not fix["hosts"] or fix["hosts"]["count"] <= SPARES:
                    self.apply(app, fix)
        self.remove(app["id"])


def judge(binary: Path, seed: int) -> dict[str, Tally]:
    """By the kind of prediction."""
    rng = random.Random(seed)
    with Cluster(drawn_agents(rng), {"domain": domain("home", "home-0"), "allocation_interval": "100ms"}) as cluster:
        ids = cluster.agent_ids()
        for hostname in (name for name in ids if name.startswith("spare")):
            cluster.call("DEACTIVATE_AGENT", agent_id={"value": ids[hostname]})
        if rng.random() < 0.4:
            machine = {
                "hostname": rng.choice(sorted(name for name in ids if name.startswith("node"))),
                "ip": "127.0.0.1",
            }
            start = {"nanoseconds": time.time_ns() + rng.choice([-60, 3600]) * 10**9}
            windows = [{"machine_ids": [machine], "unavailability": {"start": start}}]
            cluster.call("UPDATE_MAINTENANCE_SCHEDULE", schedule={"windows": windows})
        if rng.random() < 0.25:
            cluster.call("UPDATE_QUOTA", force=True, quota_configs=[quota(ROLE, {}, {"cpus": rng.choice([6, 12])})])
        trial = Trial(binary, cluster, Rehearsing(cluster, role=ROLE))
        try:
            for number in range(APPS):
                trial.try_app(drawn_app(rng, f"/drawn/app-{number}"))
        finally:
            trial.marathon.stop_api()
    return trial.tallies


def run_seeds(description: str | None, judge: Callable[[Path, int], dict[str, Tally]]) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("seeds", type=seed_range, metavar="FIRST-LAST")
    parser.add_argument("--jobs", type=int, default=1, help="how many clusters run at once")
    built = os.environ.get("OFFERSCOPE_BIN") or HERE.parents[1] / "target/release/offerscope"
    parser.add_argument("--binary", type=Path, default=built, help="$OFFERSCOPE_BIN, or else the release build")
    args = parser.parse_args()
    totals: dict[str, Tally] = defaultdict(Tally)
    with ThreadPoolExecutor(args.jobs) as pool:
        for seed, tallies in zip(args.seeds, pool.map(lambda seed: judge(args.binary, seed), args.seeds), strict=True):
            for kind, tally in tallies.items():
                print(f"seed {seed}, {kind}: {tally}", *tally.wrong, *tally.uncertain, sep="\n  ", flush=True)
                totals[kind] += tally
    print(*(f"In all, {kind}: {tally}" for kind, tally in totals.items()), sep="\n")
    return 1 if any(tally.wrong for tally in totals.values()) else 0


if __name__ == "__main__":
    sys.exit(run_seeds(__doc__, judge))
