#!/usr/bin/env python3
"""A real Mesos cluster in which a framework never has a turn, though no gate is against it.

What is true of it:
- marathon runs a task and wants more. Idle frameworks in its role have a lower share and decline only briefly, so
  one of them is always ahead of it.
- In another pool of agents, napper runs a task and has declined the rest for a day. picky shares its role, and
  declines all that it gets for 5 s. Neither is starved.
"""

import argparse
import contextlib
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass

from busy import schedule
from calls import constraint, constraints, launch, scalars
from lab import LATEST, Cluster, Framework


@dataclass
class Starved:
    cluster: Cluster
    marathon: Framework
    idle: list[Framework]


@contextlib.contextmanager
def starved(port: int | None = None, seed: int = 0) -> Iterator[Starved]:
    draw = random.Random(seed)
    hosts = [f"crowded-{n + 1}" for n in range(draw.randint(1, 4))] + ["calm-1", "calm-2"]
    agents = [
        {"hostname": host, "attributes": f"pool:{host.split('-')[0]}", "resources": "cpus:8;mem:8192;disk:10000"}
        for host in hosts
    ]
    with Cluster(agents, {"cluster": "starved", "allocation_interval": "1secs"}, LATEST, port) as cluster:

        def join(name: str, role: str, pool: str) -> Framework:
            rules = constraints({role: [[constraint("pool", "text_equals", pool)]]})
            return Framework(cluster, name, [role], subscribe=rules, webui_url=f"http://{name}.example.com/")

        marathon, napper = join("marathon", "web", "crowded"), join("napper", "batch", "calm")
        marathon.accept("crowded-1", "web", launch("shop", scalars("web", cpus=2, mem=512)))
        napper.accept("calm-1", "batch", launch("report", scalars("batch", cpus=2, mem=512)))
        schedule(marathon, 5)
        schedule(napper, 86400)
        time.sleep(2)
        schedule(join("picky", "batch", "calm"), 5)
        idle = [join(f"idle-{n + 1}", "web", "crowded") for n in range(draw.randint(20, 35))]
        refusal = draw.uniform(3, 8)
        for framework in idle:
            schedule(framework, refusal, hold=draw.uniform(0.05, 0.6))
        yield Starved(cluster, marathon, idle)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--port", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=int, default=3600)
    args = parser.parse_args()
    with starved(args.port, args.seed) as running:
        print(f"the master is at {running.cluster.url}", flush=True)
        time.sleep(args.seconds)
