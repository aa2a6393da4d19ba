#!/usr/bin/env python3
"""Runs the busy cluster for a browser test, and changes it as lines on standard input say.

With the argument `ordinary`, it runs that cluster and its Marathon instead, until standard input ends.

leak NAME HOST      A framework reserves a volume on HOST, and is torn down.
launch NAME COUNT   A framework runs COUNT tasks, named job-1 and so on.
chatter NAME LINES  A framework runs a task of its own name, which writes that many lines and goes on writing.
worker NAME LINES   The same, but the task's id is always worker-0.
burn NAME MB        The same with a task of 64 MB that fills so many, and keeps a core busy.
kill NAME TASK      It kills one of them.
call NAME CALL      It makes that call, such as TEARDOWN.
hoard NAME ROLE     A framework joins, and never answers an offer.
refuse NAME URL     A framework with these pages of its own joins, and declines every offer.
"""

import sys

from busy import busy, schedule
from calls import REFINE, create, dynamic, labelled, launch, reserve, scalars, volume
from lab import Cluster, Framework
from ordinary import ordinary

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


def run_one(cluster: Cluster, name: str, task_id: str | None = None, **labels: str) -> None:
    framework = frameworks[name] = Framework(cluster, name, [name])
    task = launch(
        name, scalars(name, cpus=0.5, mem=64), task_id={"value": task_id or f"{name}.1"}, labels=labelled(**labels)
    )
    framework.accept("node-2.example.com", name, task)
    framework.rest()


def chatter(cluster: Cluster, name: str, lines: str) -> None:
    run_one(cluster, name, logs=lines, DB_PASSWORD="hunter2")


def flood(cluster: Cluster, name: str, lines_a_second: str) -> None:
    run_one(cluster, name, logs="1", lines_a_second=lines_a_second)


def worker(cluster: Cluster, name: str, lines: str) -> None:
    run_one(cluster, name, "worker-0", logs=lines)


def burn(cluster: Cluster, name: str, megabytes: str) -> None:
    run_one(cluster, name, burns=megabytes)


def kill(_: Cluster, name: str, task: str) -> None:
    frameworks[name].call("KILL", task_id={"value": task})


def call(_: Cluster, name: str, kind: str) -> None:
    frameworks[name].call(kind)


def hoard(cluster: Cluster, name: str, role: str) -> None:
    frameworks[name] = Framework(cluster, name, [role])


def refuse(cluster: Cluster, name: str, url: str) -> None:
    schedule(Framework(cluster, name, [name], webui_url=url), 5)


COMMANDS = {
    "leak": leak,
    "launch": run,
    "chatter": chatter,
    "flood": flood,
    "worker": worker,
    "burn": burn,
    "kill": kill,
    "call": call,
    "hoard": hoard,
    "refuse": refuse,
}

if __name__ == "__main__" and sys.argv[1:] == ["ordinary"]:
    with ordinary() as (cluster, marathon):
        print("ready", cluster.url, marathon.url, flush=True)
        sys.stdin.read()
elif __name__ == "__main__":
    with busy() as running:
        print("ready", running.url, running.agent_ids()["node-1.example.com"], flush=True)
        for line in sys.stdin:
            command, subject, detail = line.split()
            COMMANDS[command](running, subject, detail)
            print("ready", flush=True)
