#!/usr/bin/env python3
"""Plants one cause in a moving cluster on real Mesos, and judges whether offerscope's sentences lead with it.

`explain`, `check` and the overview page must each lead with the cause, name its party, and blame nobody else. Exits
with 1 if a sentence is wrong, or if a cause did not take hold.
"""

import argparse
import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from blame import Said, Truth, wrong_sentences
from judge import seed_range
from lab import HERE, wait
from plants import VARIANTS, Planted, cause_of, planted

WATCH_SECONDS = 45
REFRESH_SECONDS = 7  # The page lags the master by up to one read and one poll.
STALL_SECONDS = 12  # Longer than a job and the pause after it.
READ_OVERVIEW = HERE.parent / "browser/support/read-overview.js"
# The caller's own settings must not change what is judged.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("OFFERSCOPE_", "MESOS_M"))}


class NotPlanted(Exception):
    """By the schedulers' own account the cluster is not what the seed meant, so nothing can be judged."""


@dataclass
class Outcome:
    said: Said
    wrong: list[str]


@contextlib.contextmanager
def serving(binary: Path, master: str) -> Iterator[str]:
    with tempfile.NamedTemporaryFile(prefix="offerscope-") as log:
        command = [str(binary), "serve", master, "--listen", "127.0.0.1:0"]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=log, env=ENVIRONMENT) as server:

            def announced() -> re.Match | None:
                text = Path(log.name).read_text()
                if server.poll() is not None:
                    raise RuntimeError(f"offerscope serve ended: {text}")
                return re.search(r"offerscope is at (\S+)\n", text)

            try:
                yield wait(announced, "offerscope serve did not start")[1]
            finally:
                server.kill()


def printed(*command: object) -> dict:
    """`check` exits with 1 when it finds something."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=ENVIRONMENT, timeout=300)
    if done.returncode not in (0, 1) or not done.stdout:
        raise RuntimeError(f"{done.args} failed: {done.stderr}")
    return json.loads(done.stdout)


def watch(binary: Path, scene: Planted) -> Said:
    """The page is open throughout, since the server reads the master only while somebody is looking."""
    master, flags = scene.cluster.url, ["--watch", f"{WATCH_SECONDS}s", "--json"]
    with serving(binary, master) as dashboard, ThreadPoolExecutor() as pool:
        explaining = pool.submit(printed, binary, "explain", master, "--framework", scene.victim.name, *flags)
        checking = pool.submit(printed, binary, "check", master, *flags)
        overview = printed("node", READ_OVERVIEW, dashboard, WATCH_SECONDS + REFRESH_SECONDS)
    [explanation], findings = explaining.result()["explanations"], checking.result()["findings"]
    return Said(explanation["answer"], (explanation["flow"] or {}).get("standing"), findings, **overview)


@contextlib.contextmanager
def confirmed(scene: Planted) -> Iterator[None]:
    """The victim launches nothing before or during the block, and launches once the cause is taken away.

    With no cause, it launches throughout. So do the healthy ones, unless somebody sits on their offers.
    """
    victim, cause, began = scene.victim, scene.plot.cause, time.time()
    if cause != "none":
        wait(lambda: time.time() - max([began, *victim.started]) > STALL_SECONDS, "the victim keeps launching", 120)
    began = time.time()
    yield
    launching = [] if cause in ("hoarder", "timeout") else scene.healthy
    for scheduler in launching + [victim] * (cause == "none"):
        if (count := scheduler.started_since(began)) < 2:
            raise NotPlanted(f"{scheduler.name} launched only {count} tasks")
    if cause != "none":
        if count := victim.started_since(began):
            raise NotPlanted(f"the victim launched {count} tasks")
        scene.cure()
        wait(lambda: victim.started_since(began), "the victim does not launch without the cause either", 40)


def judge(binary: Path, seed: int) -> Outcome:
    with planted(seed) as scene, confirmed(scene):
        said = watch(binary, scene)
    truth = Truth(scene.plot.cause, scene.party, scene.plot.victim, scene.plot.healthy)
    return Outcome(said, wrong_sentences(truth, said))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=seed_range, metavar="FIRST-LAST")
    built = os.environ.get("OFFERSCOPE_BIN") or HERE.parents[1] / "target/release/offerscope"
    parser.add_argument("--binary", type=Path, default=built, help="$OFFERSCOPE_BIN, or else the release build")
    parser.add_argument("--jobs", type=int, default=1, help="how many clusters run at a time")
    parser.add_argument("--show", action="store_true", help="print the right sentences too")
    args = parser.parse_args()
    if not args.seeds:
        parser.error("give the lower seed first")
    if not args.binary.is_file():
        parser.error(f"there is no {args.binary}. Run ./dev build, or give --binary")

    def attempt(seed: int) -> tuple[str, list[str]]:
        try:
            outcome = judge(args.binary.resolve(), seed)
        except (NotPlanted, TimeoutError) as why:
            return "not judged", [str(why)]
        return "wrong" if outcome.wrong else "right", outcome.wrong + [str(outcome.said)] * args.show

    counts: dict[str, Counter[str]] = {cause: Counter() for cause in VARIANTS}
    with ThreadPoolExecutor(args.jobs) as pool:
        for seed, (result, lines) in zip(args.seeds, pool.map(attempt, args.seeds), strict=True):
            cause, variant = cause_of(seed)
            counts[cause][result] += 1
            print(f"seed {seed}, {cause}{f' ({variant})' if variant else ''}: {result}", *lines, sep="\n  ", flush=True)
    for cause, count in counts.items():
        if count:
            print(f"In all, {cause}: {count['right']} right, {count['wrong']} wrong, {count['not judged']} not judged")
    return 0 if all(set(count) <= {"right"} for count in counts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
