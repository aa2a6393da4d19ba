#!/usr/bin/env python3
"""Counts offerscope's right, wrong and uncertain verdicts against the offers that real Mesos made.

Exits with 1 if any is wrong or uncertain.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from clusters import drawn
from lab import HERE, LATEST
from scene import Offered


@dataclass
class Tally:
    right: int = 0
    wrong: list[str] = field(default_factory=list)
    uncertain: list[str] = field(default_factory=list)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.right + other.right, self.wrong + other.wrong, self.uncertain + other.uncertain)

    def __str__(self) -> str:
        return f"{self.right} right, {len(self.wrong)} wrong, {len(self.uncertain)} uncertain"


def compare(explained: dict, offered: Offered) -> Tally:
    """Sets the output of `explain --json` against the frameworks that were probed. What it leaves out is wrong."""
    entries = {(entry["framework"]["id"], entry["role"]): entry for entry in explained["explanations"]}
    tally = Tally()
    for framework, by_role in offered.items():
        for role, truth in by_role.items():
            if not (entry := entries.get((framework, role))):
                tally.wrong.append(f"{framework} in {role}: not explained")
                continue
            who = f"{entry['framework']['name']} in {role}"
            listed = {agent["id"] for agent in entry["agents"]}
            tally.wrong += [f"{who}: {agent} was offered and is not listed" for agent in truth if agent not in listed]
            for agent in entry["agents"]:
                line = f"{who}: {agent['hostname']} is called {agent['verdict']} {agent['reasons']}"
                if agent["verdict"] == "uncertain":
                    tally.uncertain.append(line)
                elif agent["verdict"] == ("offerable" if agent["id"] in truth else "withheld"):
                    tally.right += 1
                else:
                    tally.wrong.append(line)
    return tally


def judge(binary: Path, recording: Path) -> Tally:
    explained = json.loads(subprocess.check_output([binary, "explain", recording, "--json"]))
    return compare(explained, json.loads((recording / "offered.json").read_text()))


def record(seeds: range, version: str, parent: Path) -> Iterator[Path]:
    for seed in seeds:
        with drawn.mixed(version, seed=seed) as scene:
            scene.record(parent / f"seed-{seed}")
        yield parent / f"seed-{seed}"


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="*", type=Path, metavar="DIR", help="a recording with an offered.json")
    parser.add_argument("--seeds", type=seed_range, metavar="FIRST-LAST", help="record these random clusters first")
    parser.add_argument("--version", default=LATEST, help="of Mesos, for --seeds: 1.11.0 or 1.9.0")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the new recordings in this folder")
    built = os.environ.get("OFFERSCOPE_BIN") or HERE.parents[1] / "target/release/offerscope"
    parser.add_argument("--binary", type=Path, default=built, help="$OFFERSCOPE_BIN, or else the release build")
    args = parser.parse_args()
    if not args.recordings and not args.seeds:
        parser.error("give recordings, or --seeds with the lower one first")
    if not args.binary.is_file():
        parser.error(f"there is no {args.binary}. Run ./dev build, or give --binary")
    for recording in args.recordings:
        if not (recording / "offered.json").is_file():
            parser.error(f"{recording} has no offered.json")

    total = Tally()
    with tempfile.TemporaryDirectory(prefix="judge-") as scratch:
        for recordings in args.recordings, record(args.seeds or range(0), args.version, args.keep or Path(scratch)):
            for recording in recordings:
                tally = judge(args.binary, recording)
                print(f"{recording.name}: {tally}", *tally.wrong, *tally.uncertain, sep="\n  ", flush=True)
                total += tally
    print(f"In all: {total}")
    return 1 if total.wrong or total.uncertain else 0


if __name__ == "__main__":
    sys.exit(main())
