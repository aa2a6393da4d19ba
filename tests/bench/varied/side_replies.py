"""The replies beside the state: roles, metrics and the allocator's debug endpoint."""

from collections import defaultdict

from .cluster import Amounts, Cluster, Framework, Json, recorded, total


def replies(cluster: Cluster) -> dict[str, Json]:
    listed = roles(cluster)
    flags = recorded("master/flags")["flags"] | {"cluster": "varied"}
    return {
        "master/roles": {"roles": listed},
        "metrics/snapshot": metrics(cluster, listed),
        "allocator/offer_constraints_debug": {"frameworks": {f.id: debug(cluster, f) for f in cluster.frameworks}},
        "master/flags": {"flags": flags},
        "master/maintenance/status": {},
        "master/maintenance/schedule": {},
        "version": recorded("version"),
    }


def debug(cluster: Cluster, framework: Framework) -> Json:
    lists: Json = {role: [] for role in framework.roles}
    if framework.constraints:
        role = framework.roles[0]
        lists[role] = (agent.id for agent in cluster.agents if not framework.admits(agent, role))
    suppressed = framework.roles if framework.suppressed else []
    return {"suppressed_roles": suppressed, "excluded_by_attribute_constraints": lists}


def roles(cluster: Cluster) -> list[Json]:
    """A role's sums include its children's. It consumes its reservations and what it holds beyond them."""
    parts: defaultdict[tuple[str, str], list[Amounts]] = defaultdict(list)

    def book(role: str, amounts: Amounts, *columns: str) -> None:
        for name in {role, role.split("/")[0]}:
            for column in columns:
                parts[name, column].append(amounts)

    for agent in cluster.agents:
        if agent.reservation:
            book(agent.reservation.role, agent.reservation.amounts, "reserved", "consumed")
        for task in agent.tasks:
            book(task.role, task.amounts, "allocated", *([] if task.reservation else ["consumed"]))

    listed = []
    for name, role in sorted(cluster.roles.items()):
        allocated, reserved, consumed = (total(parts[name, column]) for column in ["allocated", "reserved", "consumed"])
        quota = {"guarantee": scaled(consumed, role.guarantee), "limit": scaled(consumed, role.limit)}
        listed.append(
            {
                "name": name,
                "weight": role.weight,
                "quota": {"role": name, **quota, "consumed": consumed},
                "resources": allocated,
                "allocated": allocated,
                "offered": {},
                "reserved": reserved,
                "frameworks": [framework.id for framework in cluster.frameworks if name in framework.roles],
            }
        )
    return listed


def scaled(consumed: Amounts, factor: float | None) -> Amounts:
    return {name: round(consumed.get(name, 0) * factor, 3) for name in ["cpus", "mem"]} if factor else {}


def metrics(cluster: Cluster, listed: list[Json]) -> Json:
    values = {
        key: 0.0
        for key in recorded("metrics/snapshot")
        if key.startswith(("master/", "allocator/")) and "roles/" not in key and "frameworks/" not in key
    }
    active = sum(agent.active for agent in cluster.agents)
    values |= {
        "master/elected": 1,
        "master/uptime_secs": 3600,
        "master/slaves_connected": len(cluster.agents),
        "master/slaves_active": active,
        "master/slaves_inactive": len(cluster.agents) - active,
        "master/frameworks_active": len(cluster.frameworks),
        "master/frameworks_connected": len(cluster.frameworks),
        "master/tasks_running": cluster.task_count,
        "allocator/mesos/allocation_runs": 3600,
    }
    capacity = total(agent.capacity for agent in cluster.agents)
    used = total(role["allocated"] for role in listed if "/" not in role["name"])
    for name, amount in capacity.items():
        values |= {f"master/{name}_total": amount, f"master/{name}_used": used.get(name, 0)}
        values[f"master/{name}_percent"] = used.get(name, 0) / amount
    for role in listed:
        shares = [amount / capacity[name] / role["weight"] for name, amount in role["allocated"].items()]
        values[f"allocator/mesos/roles/{role['name']}/shares/dominant"] = max(shares, default=0)
        values[f"allocator/mesos/offer_filters/roles/{role['name']}/active"] = 0
    for one in cluster.frameworks:
        prefix = f"master/frameworks/{one.name}/{one.id}"
        values |= {f"{prefix}/subscribed": 1, f"{prefix}/tasks/active/task_running": len(one.tasks)}
        values |= {f"{prefix}/roles/{name}/suppressed": int(one.suppressed) for name in one.roles}
    return values
