#!/usr/bin/env python3
"""Runs the busy cluster for a browser test, and changes it as lines on standard input say.

leak NAME HOST      A framework reserves a volume on HOST, and is torn down.
launch NAME COUNT   A framework runs COUNT tasks, named job-1 and so on.
kill NAME TASK      It kills one of them.
"""

import sys

from busy import busy
from calls import REFINE, create, dynamic, launch, reserve, scalars, volume
from lab import Cluster, Framework

frameworks: dict[str, Framework] = {}


def leak(cluster: Cluster, name: str, host: str) -> None:
    framework = Framework(cluster, name, [name], [REFINE], principal=name)
    disk = scalars(name, [dynamic(name, name)], disk=100)
    framework.accept(host, name, reserve(disk), create([volume(disk[0], f"{name}-data", name)]))
    framework.call("TEARDOWN")


def run(cluster: Cluster, name: str, count: str) -> None:
    framework = frameworks[name] = Framework(cluster, name, [name])
    names = [f"job-{number + 1}" for number in range(int(count))]
    tasks = [launch(task, scalars(name, cpus=0.5, mem=64), task_id={"value": task}) for task in names]
    framework.accept("node-1.example.com", name, *tasks)
    framework.rest()


def kill(_: Cluster, name: str, task: str) -> None:
    frameworks[name].call("KILL", task_id={"value": task})


if __name__ == "__main__":
    with busy() as running:
        print("ready", running.url, running.agent_ids()["node-1.example.com"], flush=True)
        for line in sys.stdin:
            command, subject, detail = line.split()
            {"leak": leak, "launch": run, "kill": kill}[command](running, subject, detail)
            print("ready", flush=True)
