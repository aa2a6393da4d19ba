"""A cluster with one of everything that an operator looks for, before and after a failover."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from calls import (
    REFINE,
    Operation,
    constraint,
    constraints,
    create,
    domain,
    dynamic,
    launch,
    launch_group,
    minimum,
    quota,
    reserve,
    scalars,
    volume,
)
from lab import LATEST, Cluster, Framework, wait
from scene import Scene

JENKINS_TYPOS = [
    constraint("os", "text_equals", "ubuntu-22.4"),
    constraint("rack", "text_matches", "r"),
    constraint("@ZONE", "exists"),
]


def showcase_agents() -> list[dict]:
    def agent(host: str, attributes: str, resources: str, zone: str = "east-a") -> dict:
        return {
            "hostname": f"{host}.example.com",
            "attributes": attributes,
            "resources": resources,
            "domain": domain(zone.split("-")[0], zone),
        }

    general, zones = "cpus:16;mem:65536;disk:500000", ["east-a", "east-b", "east-c"]
    agents = [
        agent(f"web-{n}", f"rack:r{n % 4 + 1};class:general;os:ubuntu-{20 if n > 6 else 22}.04", general, zones[n % 3])
        for n in range(1, 9)
    ]
    agents += [
        agent(
            f"db-{n}",
            f"rack:r{n};class:storage;media:{'hdd' if n == 4 else 'ssd'}",
            "cpus:12;mem:98304;disk:2000000;cpus(storage):4;mem(storage):32768",
            zones[n % 3],
        )
        for n in range(1, 5)
    ]
    agents += [
        agent(f"gpu-{n}", "rack:r5;class:gpu;model:a100", "cpus:32;mem:262144;disk:900000;gpus:4") for n in range(1, 3)
    ]
    agents += [agent(f"burst-{n}", "class:general;os:ubuntu-22.04", general, "west-a") for n in range(1, 3)]
    agents += [
        agent(
            "edge-1",
            "rack:r1;public_ip:true",
            "cpus(public):4;mem(public):8192;disk(public):50000;ports(public):[80-80,443-443,8000-8999]",
        )
    ]
    agents += [agent("tiny-1", "rack:r2;class:general;os:ubuntu-22.04", "cpus:2;mem:2048;disk:10000;licences:3")]
    odd = agent("legacy-1", "rack:7;class:general;class:batch;os:22.04;vlans:[10-19]", general)
    return [*agents, {key: value for key, value in odd.items() if key != "domain"}]


def run_workloads(cluster: Cluster) -> dict[str, Framework]:
    """Frameworks of every kind: multi-role and not, command, default and custom executors."""
    frameworks: dict[str, Framework] = {}
    modern, feedback = cluster.at_least(1, 11), cluster.at_least(1, 9)

    def start(name: str, roles: list[str], *capabilities: str, rules: dict | None = None, **more: Any) -> Framework:
        subscribe = constraints(rules) if rules and modern else None
        frameworks[name] = Framework(cluster, name, roles, capabilities, subscribe=subscribe, principal=name, **more)
        return frameworks[name]

    def on(framework: Framework, host: str, role: str, *operations: Operation) -> None:
        framework.accept(f"{host}.example.com", role, *operations)

    general = constraint("class", "text_equals", "general")
    rules = {
        "web/prod": [
            [general, constraint("os", "text_matches", r"ubuntu-2[24]\.\d+")],
            [constraint("public_ip", "exists")],
        ],
        "web/staging": [[general, constraint("@ZONE", "text_not_equals", "east-a")]],
    }
    marathon = start("marathon", ["web/prod", "web/staging"], REFINE, "PARTITION_AWARE", rules=rules)
    marathon.call("SUPPRESS", roles=["web/staging"])
    marathon.decline()
    for n in range(1, 6):
        on(
            marathon,
            f"web-{n}",
            "web/prod",
            launch("storefront", scalars("web/prod", cpus=2.5, mem=8192)),
            launch("stubborn-checkout" if n == 5 else "checkout", scalars("web/prod", cpus=0.1, mem=512)),
        )
    marathon.rest()
    marathon.call("REVIVE", roles=["web/staging"])
    pod = {
        "type": "DEFAULT",
        "executor_id": {"value": "pod-search"},
        "framework_id": marathon.id,
        "resources": scalars("web/staging", cpus=0.1, mem=32, disk=10),
    }
    on(
        marathon,
        "web-7",
        "web/staging",
        launch_group(["search", "sidecar"], scalars("web/staging", cpus=1, mem=1024), pod),
    )
    marathon.rest()

    # Two frameworks in one role: what one reserves is offered to the other as well.
    hdfs = start("hdfs", ["storage"], REFINE, rules={"storage": [[constraint("class", "text_equals", "storage")]]})
    for n in (1, 2, 3):
        held = [dynamic("storage", "hdfs", resource_id=f"datanode-{n}")]
        compute, disk = scalars("storage", held, cpus=4, mem=16384), scalars("storage", held, disk=800000)
        data = volume(disk[0], f"hdfs-data-{n}", "hdfs")
        steps = [reserve(compute + disk), create([data])]
        on(hdfs, f"db-{n}", "storage", *steps, *([launch("datanode", [*compute, data])] if n < 3 else []))
    hdfs.rest()
    cassandra = start("cassandra", ["storage"], rules={"storage": [[constraint("media", "text_equals", "ssd")]]})
    static = [r | {"role": "storage"} for r in scalars("storage", cpus=3, mem=24576)]
    on(cassandra, "db-1", "storage", launch("cassandra-node", static))
    cassandra.rest()

    # A framework that leaves, and leaves its reservation and volume behind.
    kafka = start("kafka", ["streaming"], REFINE)
    held = [dynamic("streaming", "kafka", resource_id="broker-0")]
    disk = scalars("streaming", held, disk=400000)
    on(
        kafka,
        "db-4",
        "streaming",
        reserve(scalars("streaming", held, cpus=8, mem=32768) + disk),
        create([volume(disk[0], "kafka-log-0", "kafka")]),
    )
    frameworks.pop("kafka").call("TEARDOWN")

    # A refined reservation, a shared volume, and operations whose updates are never acknowledged.
    parent = [dynamic("analytics")]
    cluster.call(
        "RESERVE_RESOURCES",
        agent_id={"value": cluster.agent_ids()["web-8.example.com"]},
        resources=scalars(None, parent, cpus=8, mem=32768, disk=100000),
    )
    etl = start("etl", ["analytics/etl"], REFINE, "SHARED_RESOURCES")
    refined = [*parent, dynamic("analytics/etl", "etl")]
    disk = scalars("analytics/etl", refined, disk=20000)
    on(
        etl,
        "web-8",
        "analytics/etl",
        reserve(scalars("analytics/etl", refined, cpus=2, mem=4096) + disk, "reserve-cache" if feedback else None),
        create([volume(disk[0], "etl-cache", "etl", shared=True)], "create-cache" if feedback else None),
    )
    etl.rest()

    # Single-role frameworks that predate MULTI_ROLE, in three ways of using executors.
    def custom(framework: Framework, name: str, **amounts: float) -> dict:
        return {
            "executor_id": {"value": name},
            "name": name,
            "framework_id": framework.id,
            "command": {"value": f"./{name}"},
            "resources": scalars(None, None, **amounts),
        }

    coarse = start("spark-coarse", ["analytics"], multi_role=False)
    for host in ["web-1", "web-2", "web-6"]:
        on(coarse, host, "analytics", launch("spark-executor", scalars(cpus=8, mem=24576)))
    on(coarse, "tiny-1", "analytics", launch("spark-executor", scalars(cpus=2, mem=2040, licences=1)))
    coarse.rest()
    fine = start("spark-fine", ["batch"], multi_role=False)
    executor = custom(fine, "spark-worker", cpus=1, mem=4096)
    on(fine, "web-3", "batch", *[launch(f"stage-{n}", scalars(cpus=1, mem=256), executor) for n in range(3)])
    fine.rest()
    reef = start("reef", ["batch"], multi_role=False)
    on(
        reef,
        "web-4",
        "batch",
        launch("request", scalars(cpus=0.1, mem=32), custom(reef, "evaluator", cpus=6, mem=16384)),
    )
    reef.rest()
    task = wait(
        lambda: [
            t for t in cluster.get("master/tasks")["tasks"] if t["name"] == "request" and t["state"] == "TASK_RUNNING"
        ],
        "reef's task",
    )[0]
    reef.call("KILL", task_id={"value": task["id"]})

    filters: dict = {"offer_filters": minimum("ml", gpus=1)} if feedback else {}
    training = start("training", ["ml"], "GPU_RESOURCES", "REGION_AWARE", **filters)
    on(training, "gpu-1", "ml", launch("resnet", scalars("ml", cpus=16, mem=131072, gpus=4)))
    training.rest()
    start("jenkins", ["ci"], rules={"ci": [JENKINS_TYPOS]}).rest()
    start("chronos", ["*"], multi_role=False).rest()
    start("airflow", ["batch"], "REGION_AWARE").rest()
    return frameworks


def set_policy(cluster: Cluster) -> None:
    cluster.open("master/weights", [{"role": "web", "weight": 3}, {"role": "batch", "weight": 0.5}], method="PUT")
    if cluster.at_least(1, 9):
        cluster.call(
            "UPDATE_QUOTA",
            quota_configs=[
                quota("web", limits={"cpus": 64, "mem": 262144}),
                quota("ml", {"gpus": 6}, {"gpus": 8}),
                quota("batch", limits={"cpus": 10, "mem": 21248}),
                quota("storage", {"cpus": 40}),
            ],
        )
        ids = cluster.agent_ids()
        cluster.call("DRAIN_AGENT", agent_id={"value": ids["web-5.example.com"]})
        cluster.call("DEACTIVATE_AGENT", agent_id={"value": ids["web-6.example.com"]})
    else:
        cluster.open("master/quota", {"role": "storage", "guarantee": scalars(cpus=40)})
    window = {
        "machine_ids": [{"hostname": "web-2.example.com", "ip": "127.0.0.1"}],
        "unavailability": {
            "start": {"nanoseconds": int((time.time() + 86400) * 1e9)},
            "duration": {"nanoseconds": 7200 * 10**9},
        },
    }
    cluster.open("master/maintenance/schedule", {"windows": [window]})


@contextmanager
def showcase(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """Frameworks are suppressed until `Scene.probe`. chronos stays so, and airflow is disconnected."""
    master = {"cluster": "showcase", "domain": domain("east", "east-a")}
    with Cluster(showcase_agents(), master, version, port) as cluster:
        frameworks = run_workloads(cluster)
        set_policy(cluster)
        frameworks["airflow"].disconnect()
        time.sleep(3)
        yield Scene(cluster, frameworks, [name for name in frameworks if name not in ("airflow", "chronos")])


@contextmanager
def failover(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    with showcase(version, port) as scene:
        yield fail_over(scene)


def fail_over(scene: Scene) -> Scene:
    cluster, old = scene.cluster, scene.frameworks["marathon"]
    cluster.stop()
    cluster.start()
    back = Framework(cluster, "marathon", old.roles, (REFINE, "PARTITION_AWARE"), id=old.id, principal="marathon")
    time.sleep(3)
    return Scene(cluster, {"marathon": back}, ["marathon"])
