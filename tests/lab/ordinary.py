#!/usr/bin/env python3
"""An ordinary production cluster: real Mesos under the stand-in Marathon, Chronos and short-lived Spark frameworks.

What is true of it:
- 24 agents with EC2 names, eight in each of three racks. Three are wholly reserved for slave_public, Marathon's role;
  Chronos and Spark use *. There is no quota and no offer constraint. Every app has the label `team`.
- /prod/shop/api stays at 2 of 5: it wants one instance a host, on r5.2xlarge, and two hosts are of that type.
- /prod/search/indexer stays at 0 of 1: it wants 96 GB, and the largest host has 62.
- /prod/auth/login runs 3 of 3, all in us-east-1a, as only that rack has its instance type. Every other app of two or
  more instances spans racks.
- /prod/pay/ledger fails for lack of memory 100 s after each launch. Only the message says so: the status has no reason.
- /prod/search/suggest never passes its health check, so Marathon kills it about every 70 s. Mesos sees TASK_KILLED.
- The first deployments of api, indexer and suggest never end. As instances wait, Marathon never suppresses.
- /prod/shop/web is redeployed after 150 s, then every 300 s, one instance at a time and never below its 6.
- The other apps are healthy. /prod/pay/api has a password, which holds `hunter2`, in its environment.
- Chronos's nightly-export fails once, near the start. Its cleanup-tmp and db-backup finish, every 25 s and 60 s.
- A Spark framework joins about every 50 s, runs three tasks and leaves. One task of each recs-train fails.
- The master remembers only 5 completed frameworks, and 20 completed tasks of each framework.
"""

import argparse
import contextlib
import itertools
import json
import math
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from busy import schedule
from calls import scalars
from lab import Cluster, Framework, wait
from marathon import Marathon
from marathon_api import reply

TYPES = {"m5.2xlarge": (8, 30500), "r5.2xlarge": (8, 63000), "c5.2xlarge": (8, 15000), "c5.xlarge": (4, 7000)}
PER_HOST, PER_RACK = ["hostname", "UNIQUE"], ["rack", "MAX_PER", "1"]
CHECK = {"protocol": "HTTP", "path": "/health", "gracePeriodSeconds": 30, "intervalSeconds": 10}
JOBS = {"nightly-export": (math.inf, "TASK_FAILED 8 Command exited with status 2"),
        "cleanup-tmp": (25, "TASK_FINISHED 4 Command exited with status 0"),
        "db-backup": (60, "TASK_FINISHED 15 Command exited with status 0")}  # fmt: skip
READS = ["info", "apps?embed=apps.tasks&embed=apps.lastTaskFailure", "queue?embed=lastUnusedOffers", "deployments"]
SPARK = [("recs-train", "ml"), ("PySparkShell", "jdoe"), ("daily-sessionize", "etl")]


def agent(n: int) -> dict:
    public = n >= 21
    kind = "c5.xlarge" if public else "r5.2xlarge" if n in (1, 2) else "c5.2xlarge" if n in (0, 3, 6) else "m5.2xlarge"
    ports = "80-80,443-443," * public + "31000-32000"
    return {"hostname": f"ip-10-0-{1 + n % 3}-{23 + n * 7}.ec2.internal",
            "default_role": "slave_public" if public else "*",
            "attributes": f"rack:us-east-1{'abc'[n % 3]};instance_type:{kind}" + ";public_ip:true" * public,
            "resources": f"cpus:{TYPES[kind][0]};mem:{TYPES[kind][1]};disk:100000;ports:[{ports}]"}  # fmt: skip


def app(id: str, team: str, instances: int, cpus: float, mem: int, *constraints: list[str], **more: object) -> dict:
    labels = {"team": team} | {key: more.pop(key) for key in ["ends", "unhealthy"] if key in more}
    return {"id": id, "cmd": f"./bin/{id.split('/')[-1]}", "instances": instances, "cpus": cpus, "mem": mem,
            "labels": labels, "constraints": list(constraints), "acceptedResourceRoles": ["*"], **more}  # fmt: skip


def web(release: int) -> dict:
    return app("/prod/shop/web", "shop", 6, 2, 4096, PER_HOST, ["rack", "GROUP_BY", "3"], env={"RELEASE": str(release)},
               healthChecks=[CHECK | {"intervalSeconds": 5}], upgradeStrategy={"maximumOverCapacity": 0.2})  # fmt: skip


PARTICULAR = [
    app("/prod/shop/api", "shop", 5, 2, 16384, PER_HOST, ["instance_type", "CLUSTER", "r5.2xlarge"]),
    app("/prod/auth/login", "identity", 3, 1, 2048, PER_HOST, ["instance_type", "IS", "c5.2xlarge"]),
    app("/infra/marathon-lb", "sre", 2, 2, 1024, PER_HOST, acceptedResourceRoles=["slave_public"], requirePorts=True,
        portDefinitions=[{"port": 80, "name": "http"}, {"port": 443, "name": "https"}]),
]  # fmt: skip
OTHERS = [
    web(1),
    app("/prod/shop/cart", "shop", 3, 1, 2048, PER_RACK, healthChecks=[CHECK]),
    app("/prod/shop/api-gateway", "shop", 2, 1, 1024, PER_RACK),
    app("/staging/shop/api", "shop", 1, 1, 2048),
    app("/prod/pay/api", "payments", 3, 2, 4096, PER_RACK,
        env={"DATABASE_URL": "postgres://pay:hunter2@db.example.com/pay"}),
    app("/prod/pay/ledger", "payments", 1, 2, 8192,
        ends="TASK_FAILED 100 Memory limit exceeded: Requested: 8224MB Maximum Used: 8224MB"),
    app("/prod/pay/worker", "payments", 2, 4, 8192, PER_RACK, portDefinitions=[]),
    app("/prod/search/query", "search", 3, 4, 16384, PER_RACK),
    app("/prod/search/indexer", "search", 1, 4, 98304),
    app("/prod/search/suggest", "search", 1, 1, 2048, unhealthy="true", healthChecks=[CHECK]),
    app("/infra/prometheus", "sre", 1, 4, 20480),
]  # fmt: skip


def batch(offer: dict, name: str, id: str, cpus: float, mem: int, ends: str) -> dict | None:
    """The task, if the offer has room for it."""
    free = {r["name"]: r["scalar"]["value"] for r in offer["resources"] if "scalar" in r}
    task = {"name": name, "task_id": {"value": id}, "resources": scalars(cpus=cpus, mem=mem),
            "command": {"value": "./run"}, "labels": {"labels": [{"key": "ends", "value": ends}]}}  # fmt: skip
    return task if free.get("cpus", 0) >= cpus and free.get("mem", 0) >= mem else None


def chronos(cluster: Cluster) -> None:
    due = dict.fromkeys(JOBS, time.time())

    def choose(offer: dict) -> dict | None:
        job = min(due, key=lambda name: due[name])
        task = batch(offer, f"ChronosTask:{job}", f"ct:{int(due[job] * 1000)}:0:{job}:", 0.5, 512, JOBS[job][1])
        if not task or due[job] > time.time():
            return None
        due[job] += JOBS[job][0]
        return task

    schedule(Framework(cluster, "chronos", ["*"], multi_role=False), 5, choose)


def spark(cluster: Cluster, name: str, user: str) -> None:
    ids = [0, 1, 2]

    def choose(offer: dict) -> dict | None:
        fails = name == "recs-train" and ids[:1] == [1]
        state, status = ("TASK_FAILED 12", 137) if fails else ("TASK_FINISHED 25", 0)
        ends = f"{state} Command exited with status {status}"
        if task := ids and batch(offer, f"{name} {ids[0]}", str(ids[0]), 4, 9011, ends):
            ids.pop(0)
        return task or None

    framework = Framework(cluster, name, ["*"], multi_role=False, failover_timeout=0, checkpoint=False, user=user)
    schedule(framework, 120, choose)
    time.sleep(40)
    framework.call("TEARDOWN")


def repeat(first: float, pause: float, action: Callable[[], None], over: threading.Event) -> None:
    def loop() -> None:
        with contextlib.suppress(OSError):  # The master has gone.
            for seconds in itertools.chain([first], itertools.repeat(pause)):
                if over.wait(seconds):
                    return
                action()

    threading.Thread(target=loop, daemon=True).start()


@contextlib.contextmanager
def ordinary(port: int | None = None, marathon_port: int | None = None) -> Iterator[tuple[Cluster, Marathon]]:
    """Yields the cluster and its Marathon once every instance that can run is running."""
    master = {"cluster": "prod-us-east-1", "allocation_interval": "1secs", "max_completed_frameworks": 5,
              "max_completed_tasks_per_framework": 20}  # fmt: skip
    with Cluster([agent(n) for n in range(24)], master, port=port) as cluster, contextlib.ExitStack() as stack:
        marathon, over = Marathon(cluster, role="slave_public", port=marathon_port), threading.Event()
        stack.callback(marathon.stop_api)
        stack.callback(over.set)
        for wave in [PARTICULAR, OTHERS]:
            for definition in wave:
                marathon.put(definition)
            for definition in wave:
                id = definition["id"]
                count = {"/prod/shop/api": 2, "/prod/search/indexer": 0}.get(id, definition["instances"])
                wait(lambda id=id, count=count: len(marathon.running(id)) == count, f"{id} did not start", 300)
        chronos(cluster)
        releases, jobs = itertools.count(2), itertools.cycle(SPARK)
        repeat(150, 300, lambda: marathon.put(web(next(releases))), over)
        repeat(5, 10, lambda: spark(cluster, *next(jobs)), over)
        yield cluster, marathon


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--port", type=int)
    parser.add_argument("--marathon-port", type=int)
    parser.add_argument("--seconds", type=int, default=3600)
    parser.add_argument("--record", type=Path, help="a folder for every reply, saved at the end")
    args = parser.parse_args()
    with ordinary(args.port, args.marathon_port) as (running, scheduler):
        print(f"the master is at {running.url}\nMarathon is at {scheduler.url}", flush=True)
        time.sleep(args.seconds)
        if args.record:
            running.record(args.record)
            (args.record / "marathon/v2").mkdir(parents=True, exist_ok=True)
            for read in READS:
                text = json.dumps(reply(scheduler, f"/v2/{read}"), separators=(",", ":"))
                (args.record / f"marathon/v2/{read.split('?')[0]}.json").write_text(text)
