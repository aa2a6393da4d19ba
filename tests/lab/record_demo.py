#!/usr/bin/env python3
"""Records all that `offerscope demo` shows, on real Mesos. Each cluster takes about six minutes.

First comes a history with an incident: a framework sits on offers and is torn down, a role's limit is lowered, and
jenkins gets constraints with typos. Then come the showcase as that leaves it, and the same after a failover.
The ordinary cluster is one history, with the lab's stand-in for Marathon.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from calls import constraint, constraints, quota
from clusters.showcase import JENKINS_TYPOS, fail_over, showcase
from lab import HERE, Framework
from ordinary import ordinary
from scene import REDUNDANT, Scene

ROOT = HERE.parents[1]
UNUSED = (*REDUNDANT, "master/state", "master/slaves", "master/quota")
JENKINS_MEANT = [constraint("os", "text_equals", "ubuntu-22.04"), constraint("@ZONE", "exists")]


def decline_for(scene: Scene, seconds: float) -> None:
    end = time.time() + seconds
    while time.time() < end:
        for name in scene.probed:
            scene.frameworks[name].decline(10)
        time.sleep(0.1)


def constrain_jenkins(scene: Scene, group: list[dict]) -> None:
    scene.frameworks["jenkins"].update(**constraints({"ci": [group]}))


def limit_batch(scene: Scene, cpus: int, mem: int) -> None:
    scene.cluster.call("UPDATE_QUOTA", quota_configs=[quota("batch", limits={"cpus": cpus, "mem": mem})])


def incident(scene: Scene) -> None:
    decline_for(scene, 50)
    hoarder = Framework(scene.cluster, "nightly-report", ["reports"])
    decline_for(scene, 100)
    hoarder.call("TEARDOWN")
    decline_for(scene, 40)
    limit_batch(scene, cpus=10, mem=21248)
    decline_for(scene, 30)
    constrain_jenkins(scene, JENKINS_TYPOS)
    decline_for(scene, 30)


@contextmanager
def recording(binary: Path, file: Path, *args: str) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        with subprocess.Popen([str(binary), "serve", *args, "--history", folder, "--listen", "127.0.0.1:0"]) as server:
            try:
                yield
            finally:
                server.terminate()
        # Opening it rolls back a write that was cut off.
        subprocess.run([binary, "history", folder], check=True)
        shutil.copyfile(Path(folder) / "history.sqlite", file)


def record_history(scene: Scene, binary: Path, file: Path) -> None:
    limit_batch(scene, cpus=32, mem=65536)
    constrain_jenkins(scene, JENKINS_MEANT)
    for name in scene.probed:
        scene.frameworks[name].call("REVIVE")
    decline_for(scene, 5)
    with recording(binary, file, scene.cluster.url, "--interval", "3s"):
        incident(scene)
    for name in scene.probed:
        scene.frameworks[name].rest()


def record_showcase(binary: Path, folder: Path) -> None:
    with showcase(port=5050) as before:
        record_history(before, binary, folder / "history.sqlite")
        before.probe()
        before.cluster.record(folder / "showcase", UNUSED)
        after = fail_over(before)
        after.probe()
        after.cluster.record(folder / "failover", UNUSED)


def record_ordinary(binary: Path, folder: Path) -> None:
    with (
        ordinary(5050, 8080) as (cluster, marathon),
        recording(binary, folder / "ordinary.sqlite", cluster.url, "--marathon", marathon.url, "--interval", "10s"),
    ):
        time.sleep(340)


if __name__ == "__main__":
    recorders = {"showcase": record_showcase, "ordinary": record_ordinary}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/offerscope")
    parser.add_argument("--folder", type=Path, default=ROOT / "public/demo")
    parser.add_argument("--only", choices=recorders)
    args = parser.parse_args()
    for name in [args.only] if args.only else recorders:
        recorders[name](args.binary, args.folder)
