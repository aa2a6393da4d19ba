"""The cluster as /master/state, which Mesos's own UI reads."""

from .cluster import AGENT_CAPABILITIES, MASTER, STARTED, Agent, Amounts, Cluster, Framework, Json, Task, total

NOTHING: Amounts = {"disk": 0.0, "mem": 0.0, "gpus": 0.0, "cpus": 0.0}
PORTS = {"ports": "[31000-32000]"}


def replies(cluster: Cluster) -> dict[str, Json]:
    active = sum(one.active for one in cluster.agents)
    state = {
        "cluster": "varied",
        "activated_slaves": active,
        "deactivated_slaves": len(cluster.agents) - active,
        "slaves": map(agent, cluster.agents),
        "frameworks": map(framework, cluster.frameworks),
        "completed_frameworks": [],
    }
    return {"master/state": MASTER | state}


def agent(one: Agent) -> Json:
    return {
        "id": one.id,
        "hostname": one.hostname,
        "port": 5051,
        "attributes": one.attributes,
        "domain": one.domain(),
        "pid": f"slave(1)@{one.ip}:5051",
        "registered_time": one.registered,
        "resources": NOTHING | one.capacity | PORTS,
        "used_resources": NOTHING | total(task.amounts for task in one.tasks),
        "offered_resources": NOTHING,
        "reserved_resources": {one.reservation.role: NOTHING | one.reservation.amounts} if one.reservation else {},
        "unreserved_resources": NOTHING | one.unreserved() | PORTS,
        "active": one.active,
        "deactivated": not one.active,
        "version": MASTER["version"],
        "capabilities": AGENT_CAPABILITIES,
    }


def framework(one: Framework) -> Json:
    used = NOTHING | total(task.amounts for task in one.tasks)
    return {
        "id": one.id,
        "name": one.name,
        "used_resources": used,
        "offered_resources": NOTHING,
        "capabilities": one.capabilities,
        "hostname": "",
        "webui_url": "",
        "active": True,
        "connected": True,
        "recovered": False,
        "user": "root",
        "failover_timeout": 86400.0,
        "checkpoint": True,
        "registered_time": STARTED,
        "unregistered_time": 0.0,
        "principal": one.name,
        "resources": used,
        "roles": one.roles,
        "tasks": [task(each) for each in one.tasks],
        "unreachable_tasks": [],
        "completed_tasks": [],
        "offers": [],
        "executors": [],
    } | one.offer_constraints()


def task(one: Task) -> Json:
    return {
        "id": one.id,
        "name": one.name,
        "framework_id": one.framework.id,
        "executor_id": "",
        "slave_id": one.agent.id,
        "state": "TASK_RUNNING",
        "resources": NOTHING | one.amounts,
        "role": one.role,
        "statuses": [{"state": "TASK_RUNNING", "timestamp": one.started, "container_status": one.container_status()}],
    }
