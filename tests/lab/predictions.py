#!/usr/bin/env python3
"""Counts offerscope's right and wrong predictions, by carrying each out on real Mesos with the requests that it prints.

On each random cluster it tries edits of a framework, task sizes, a quota and a loss of hosts. Exits with 1 if a
prediction is wrong, or if Mesos refuses a request of which there was no warning.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import urllib.error
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from calls import REFINE, launch
from clusters import drawn
from judge import Tally, seed_range
from lab import HERE, Framework, wait
from scene import Scene

LARGE_REGEXES = [".{1,20}", "|".join(f"node-{n}.example.com" for n in range(10, 18))]


@dataclass
class Trial:
    binary: Path
    scene: Scene
    rng: random.Random
    tally: Tally

    def ask(self, command: str, *flags: str) -> dict | None:
        """`None` if offerscope refuses the input."""
        done = subprocess.run([self.binary, command, self.scene.cluster.url, *flags, "--json"], capture_output=True)
        return json.loads(done.stdout) if done.returncode < 2 else None

    def compare(self, what: str, predicted: object, real: object) -> None:
        if predicted == real:
            self.tally.right += 1
        else:
            self.tally.wrong.append(f"{what}: predicted {predicted}, but Mesos gave {real}")

    def someone(self) -> tuple[Framework, str]:
        framework = self.rng.choice(list(self.scene.frameworks.values()))
        return framework, self.rng.choice(framework.roles)


def amount(resources: list[dict], name: str) -> float:
    return round(sum(one["scalar"]["value"] for one in resources if one["name"] == name), 3)


def is_useful(offer: dict) -> bool:
    return all(amount(offer["resources"], name) > 0 for name in ["cpus", "mem"])


def carry_out(requests: list[str]) -> list[str]:
    """Returns what curl said of those that Mesos refused."""
    direct = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    done = [subprocess.run(["sh", "-c", request], capture_output=True, text=True, env=direct) for request in requests]
    return [f"{one.args[-1]}: {one.stderr}" for one in done if one.returncode != 0]


def send(framework: Framework, call: dict) -> None:
    """Sends a scheduler's call exactly as given."""
    headers = {"Mesos-Stream-Id": framework.stream.headers["Mesos-Stream-Id"]}
    framework.cluster.open("master/api/v1/scheduler", call, headers).close()
    framework.info = call["update_framework"]["framework_info"]
    framework.roles = framework.info.get("roles") or [framework.info["role"]]


def drawn_edit(rng: random.Random) -> list[tuple[str, str]]:
    edit = [("awake", "1")]
    for number, group in enumerate(drawn.random_rules(rng) if rng.random() < 0.8 else []):
        for one in group:
            [(predicate, argument)] = one["predicate"].items()
            selector = one["selector"].get("attribute_name") or "@" + one["selector"]["pseudoattribute_type"]
            edit.append(("if", f"{number}:{selector}:{predicate}:{''.join(argument.values())}"))
    if rng.random() < 0.1:
        edit.append(("if", f"9:@HOSTNAME:text_matches:{rng.choice(LARGE_REGEXES)}"))
    if rng.random() < 0.6:
        capabilities = [one for one in ["GPU_RESOURCES", "REGION_AWARE", REFINE] if rng.random() < 0.6]
        edit.append(("can", ",".join(["MULTI_ROLE", *capabilities])))
    return edit + ([("as", rng.choice(drawn.ROLES))] if rng.random() < 0.3 else [])


def try_an_edit(trial: Trial) -> None:
    (framework, role), query = trial.someone(), urlencode(drawn_edit(trial.rng))
    said = trial.ask("explain", "--framework", framework.id["value"], "--role", role, "--what-if", query)
    if said is None:
        return
    [call] = said["calls"]
    try:
        send(framework, call)
    except urllib.error.HTTPError as refusal:
        trial.compare(f"a warning of {refusal.msg}", any("refuse" in one for one in said["warnings"]), True)
        return
    framework.call("REVIVE", roles=[said["role"]])
    offered = framework.probe()[said["role"]]
    framework.rest()
    offerable = sorted(agent["id"] for agent in said["agents"] if agent["verdict"] == "offerable")
    trial.compare(f"{framework.info['name']} in {role} with {query}", offerable, offered)


def copies(offer: dict, size: dict[str, float], most: int = 1000) -> list[dict]:
    """Launches as many as the offer holds, taking reserved resources first."""
    left = sorted(offer["resources"], key=lambda one: one.get("role", "*") == "*" and "reservations" not in one)
    launches: list[dict] = []
    while len(launches) < most and all(amount(left, name) >= needed for name, needed in size.items()):
        taken: list[dict] = []
        for place, one in enumerate(left):
            if one["name"] in size:
                free = one["scalar"]["value"]
                part = round(min(free, size[one["name"]] - amount(taken, one["name"])), 3)
                taken += [one | {"scalar": {"value": part}}] if part > 0 else []
                left[place] = one | {"scalar": {"value": round(free - part, 3)}}
        launches.append(launch("copy", taken)(offer["agent_id"]))
    return launches


def try_a_size(trial: Trial) -> None:
    framework, role = trial.someone()
    size = {"cpus": trial.rng.choice([1.5, 2, 4, 7, 9]), "mem": trial.rng.choice([16, 400, 3000, 8192])}
    text = ";".join(f"{name}:{value}" for name, value in size.items())
    said = trial.ask("fit", "--framework", framework.id["value"], "--role", role, "--resources", text)
    assert said is not None

    def tasks() -> list[dict]:
        return trial.scene.cluster.get("master/tasks?limit=10000")["tasks"]

    before = len(tasks())
    framework.call("REVIVE", roles=[role])
    framework.probe(use=lambda offer: copies(offer, size) if offer["allocation_info"]["role"] == role else [])
    framework.rest()
    wait(lambda: all(task["state"] not in ("TASK_STAGING", "TASK_STARTING") for task in tasks()), "tasks to start")
    running = sum(task["state"] == "TASK_RUNNING" for task in tasks())
    trial.compare(f"copies of {text} for {framework.info['name']} in {role}", said["instances"], running - before)


def try_a_plan(trial: Trial, *flags: str) -> None:
    said = trial.ask("plan", *flags)
    assert said is not None, flags
    trial.compare(f"refusals of {flags}", [], carry_out(said["requests"]))
    real: dict[tuple[str, str], list[str]] = {}
    for framework in trial.scene.frameworks.values():
        framework.call("REVIVE")
        real |= {(framework.id["value"], role): agents for role, agents in framework.probe(is_useful).items()}
        framework.rest()
    predicted = {(one["framework"]["id"], one["role"]): one["after"]["agents"] for one in said["effects"]}
    for who, agents in real.items():
        trial.compare(f"useful agents of {who} after {flags}", predicted.get(who), len(agents))


def try_a_quota(trial: Trial) -> None:
    guarantee = trial.rng.choice(["", "cpus:10", "cpus:60;mem:50000", "cpus:110", "mem:100000", "cpus:500"])
    limit = trial.rng.choice(["", "cpus:600"] if guarantee else ["cpus:1", "cpus:12", "mem:600", "cpus:20;mem:9000"])
    try_a_plan(trial, "--role", trial.rng.choice("abcd"), "--new-role", "--guarantee", guarantee, "--limit", limit)


def try_a_loss(trial: Trial) -> None:
    hosts = trial.rng.sample(sorted(trial.scene.cluster.agent_ids()), trial.rng.randint(1, 12))
    try_a_plan(trial, "--lose", ",".join(hosts))


def judge(binary: Path, seed: int) -> dict[str, Tally]:
    """By the kind of prediction."""
    kinds: dict[str, Callable[[Trial], None]] = {
        "edits": try_an_edit, "sizes": try_a_size, "quotas": try_a_quota, "losses": try_a_loss,
    }  # fmt: skip
    tallies, rng = {kind: Tally() for kind in kinds}, random.Random(-seed - 1000)
    with drawn.mixed(seed=seed) as scene:
        for kind in ["edits", "edits", "sizes", "quotas", "edits", "sizes", "losses"]:
            kinds[kind](Trial(binary, scene, rng, tallies[kind]))
    return tallies


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=seed_range, metavar="FIRST-LAST")
    built = os.environ.get("OFFERSCOPE_BIN") or HERE.parents[1] / "target/release/offerscope"
    parser.add_argument("--binary", type=Path, default=built, help="$OFFERSCOPE_BIN, or else the release build")
    args = parser.parse_args()
    totals: dict[str, Tally] = {}
    for seed in args.seeds:
        for kind, tally in judge(args.binary, seed).items():
            print(f"seed {seed}, {kind}: {tally}", *tally.wrong, sep="\n  ", flush=True)
            totals[kind] = totals.get(kind, Tally()) + tally
    print(*(f"In all, {kind}: {tally}" for kind, tally in totals.items()), sep="\n")
    return 1 if any(tally.wrong for tally in totals.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
