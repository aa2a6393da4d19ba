"""The cluster as the operator API tells it."""

import base64
import hashlib
from collections import defaultdict

from .cluster import (
    AGENT_CAPABILITIES,
    MASTER,
    STARTED,
    Agent,
    Amounts,
    Cluster,
    Framework,
    Json,
    Reservation,
    Task,
    recorded,
    total,
)

PORTS = {"name": "ports", "type": "RANGES", "ranges": {"range": [{"begin": 31000, "end": 32000}]}}


def replies(cluster: Cluster) -> dict[str, Json]:
    # Each reply uses up its own generators.
    def parts() -> Json:
        return {
            "get_tasks": {"tasks": (task(each) for one in cluster.frameworks for each in one.tasks)},
            "get_executors": {},
            "get_frameworks": {"frameworks": [framework(one) for one in cluster.frameworks]},
            "get_agents": {"agents": map(agent, cluster.agents)},
        }

    calls = {"GET_STATE": parts(), "GET_OPERATIONS": {}} | {name.upper(): part for name, part in parts().items()}
    made = {f"master/api/v1/{call}": {"type": call, call.lower(): body} for call, body in calls.items()}
    return made | {"master/api/v1/GET_MASTER": recorded("master/api/v1/GET_MASTER")}


def resources(amounts: Amounts, more: Json) -> list[Json]:
    return [{"name": name, "type": "SCALAR", "scalar": {"value": value}} | more for name, value in amounts.items()]


def reserved(reservation: Reservation | None, with_old_fields: bool) -> Json:
    """The master adds the fields from before reservation refinement to its sums, but not to tasks."""
    if not reservation:
        return {"role": "*"} if with_old_fields else {}
    labels = {"labels": [{"key": "resource_id", "value": reservation.label}]}
    dynamic = {"principal": "operator", "labels": labels} if reservation.label else {}
    stack = {"reservations": [{"type": "DYNAMIC" if dynamic else "STATIC", "role": reservation.role} | dynamic]}
    old: Json = {"role": reservation.role, "reservation": dynamic} if dynamic else {"role": reservation.role}
    return old | stack if with_old_fields else stack


def allocated(tasks: list[Task]) -> list[Json]:
    """Like resources are merged, as the master merges them."""
    groups: defaultdict[tuple[str, bool, str | None], list[Task]] = defaultdict(list)
    for one in tasks:
        groups[one.role, bool(one.reservation), one.reservation.label if one.reservation else None].append(one)
    return [
        resource
        for (role, *_), group in groups.items()
        for resource in resources(
            total(one.amounts for one in group),
            {"allocation_info": {"role": role}} | reserved(group[0].reservation, with_old_fields=True),
        )
    ]


def agent(one: Agent) -> Json:
    reservation = one.reservation
    declared, held = resources(one.capacity, {}), resources(one.unreserved(), {"role": "*"})
    if reservation:
        held += resources(reservation.amounts, reserved(reservation, with_old_fields=True))
    if reservation and not reservation.label:
        declared = resources(one.unreserved(), {})
        declared += resources(reservation.amounts, reserved(reservation, with_old_fields=False))
    return {
        "agent_info": {
            "hostname": one.hostname,
            "port": 5051,
            "resources": [*declared, PORTS],
            "attributes": [{"name": k, "type": "TEXT", "text": {"value": v}} for k, v in one.attributes.items()],
            "id": {"value": one.id},
            "domain": one.domain(),
            "checkpoint": True,
        },
        "active": one.active,
        "deactivated": not one.active,
        "version": MASTER["version"],
        "pid": f"slave(1)@{one.ip}:5051",
        "registered_time": {"nanoseconds": int(one.registered * 1e9)},
        "total_resources": [*held, PORTS | {"role": "*"}],
        "allocated_resources": allocated(one.tasks),
        "capabilities": [{"type": name} for name in AGENT_CAPABILITIES],
    }


def framework(one: Framework) -> Json:
    return {
        "framework_info": {
            "user": "root",
            "name": one.name,
            "id": {"value": one.id},
            "failover_timeout": 86400.0,
            "checkpoint": True,
            "roles": one.roles,
            "principal": one.name,
            "capabilities": [{"type": name} for name in one.capabilities],
        },
        "active": True,
        "connected": True,
        "recovered": False,
        "registered_time": {"nanoseconds": int(STARTED * 1e9)},
        "allocated_resources": allocated(one.tasks),
    } | one.offer_constraints()


def task(one: Task) -> Json:
    update = base64.b64encode(hashlib.blake2s(one.id.encode(), digest_size=16).digest()).decode()
    common = {"task_id": {"value": one.id}, "agent_id": {"value": one.agent.id}, "state": "TASK_RUNNING"}
    status = {
        "source": "SOURCE_EXECUTOR",
        "executor_id": {"value": one.id},
        "timestamp": one.started,
        "uuid": update,
        "container_status": one.container_status(),
    }
    allocation = {"allocation_info": {"role": one.role}} | reserved(one.reservation, with_old_fields=False)
    return {
        "name": one.name,
        **common,
        "framework_id": {"value": one.framework.id},
        "resources": resources(one.amounts, allocation),
        "statuses": [common | status],
        "status_update_state": "TASK_RUNNING",
        "status_update_uuid": update,
    }
