"""A large cluster is read in parts, each at its own pace. Their different ages mislead nobody."""

import json
import threading

import pytest

from calls import launch, scalars
from clusters.changing import changing
from crowd import crowd
from harness import until
from lab import Cluster, Framework
from mock_master import DEBUG, PROBE, STATE, slow
from relay import AGENTS, EXECUTORS, FRAMEWORKS, METRICS, QUOTA, TASKS, V1, WEIGHTS, Relay
from routes import loaded, mentioning, walk

pytestmark = pytest.mark.lab
STAND_INS, TASKS_EACH = 300, 10
TASKS_AGE = 'part_age_seconds{part="tasks"}'
ON_EVERY_VERSION = {
    PROBE, FRAMEWORKS, QUOTA, WEIGHTS, METRICS, f"{V1}GET_OPERATIONS", "master/flags", "master/maintenance/status",
    "master/maintenance/schedule",
}  # fmt: skip


@pytest.fixture(scope="module")
def crowded():
    with crowd(STAND_INS, TASKS_EACH, frameworks=10) as cluster:
        yield cluster


def after_reads(server, count):
    """The metrics, once so many reads have ended."""
    return until(lambda: (metrics := server.metrics())["reads_total"] >= count and metrics, f"read {count}")


def codings(relay, endpoint):
    return [request.headers["accept-encoding"] for request in relay.reads(endpoint)]


def findings(metrics):
    """Counts by kind, less the zeros."""
    return {name.split('"')[1]: count for name, count in metrics.items() if name.startswith("findings{") and count}


def test_a_crowd_is_read_in_protobuf_without_the_dear_requests(serve, crowded):
    with Relay(crowded) as relay:
        metrics = after_reads(serve(relay.url, "--interval", "1h"), 1)
    assert (metrics["up"], metrics["agents"]) == (1, STAND_INS + 1)
    assert relay.asked() == ON_EVERY_VERSION | {AGENTS, EXECUTORS, TASKS, DEBUG}
    assert relay.in_protobuf() == {FRAMEWORKS, AGENTS, EXECUTORS, TASKS}
    assert [codings(relay, part) for part in [AGENTS, TASKS]] == [["identity"], ["identity"]]


def test_a_crowd_before_1_10_is_read_from_v0(serve):
    with crowd(STAND_INS, 2, frameworks=10, version="1.9.0") as cluster, Relay(cluster) as relay:
        metrics = after_reads(serve(relay.url, "--interval", "1h"), 1)
    lists = {"master/slaves", "master/frameworks"}
    assert (metrics["up"], metrics["agents"]) == (1, STAND_INS + 1)
    assert relay.asked() == ON_EVERY_VERSION | lists | {DEBUG}
    assert [codings(relay, part) for part in lists] == [["identity"], ["identity"]]


def test_scripts_and_snapshots_still_get_json(serve, crowded):
    server = serve(crowded.url, "--interval", "1h")
    after_reads(server, 1)
    agents = server.call("GET_AGENTS")
    assert agents.headers["Content-Type"] == "application/json"
    assert agents.json() == crowded.call("GET_AGENTS")

    saved = until(lambda: (reply := server.get("/api/snapshot")).status != 202 and reply, "the snapshot")
    files = {name: json.loads(body) for name, body in saved.files().items()}
    [state] = [reply["get_state"] for name, reply in files.items() if name.endswith(f"{STATE}.json")]
    assert len(state["get_agents"]["agents"]) == STAND_INS + 1
    assert len(state["get_tasks"]["tasks"]) == STAND_INS * TASKS_EACH


def test_agents_are_shown_while_the_tasks_are_still_coming(serve, crowded):
    may_answer = threading.Event()

    def held_back(exchange):
        may_answer.wait(60)
        exchange.as_mesos()

    with Relay(crowded, answers={TASKS: held_back}) as relay:
        server = serve(relay.url, "--interval", "1h")
        first = until(lambda: (reply := server.get("/api/cluster")).status == 200 and reply, "the agents")
        until(lambda: relay.reads(TASKS), "the request for the tasks")
        assert TASKS not in relay.replies
        assert f"node-{STAND_INS - 1}.example.com" in first.text
        assert "tasks" in first.about
        assert "app-" not in server.get("/api/tasks").text

        may_answer.set()
        after_reads(server, 1)
        whole = loaded(server)
        assert "tasks" not in whole.about
        assert whole.headers["ETag"] != first.headers["ETag"]
        assert "app-" in server.get("/api/tasks").text


def test_old_tasks_beside_new_agents_give_no_false_finding(serve):
    with changing() as (cluster, change), Relay(cluster, inflated=True, answers={TASKS: slow(0.6)}) as relay:
        server = serve(relay.url, "--interval", "100ms")
        assert findings(after_reads(server, 1)) == {"idle_executor": 1, "stuck_drain": 2}
        # Only a visit starts a read, so the next one begins after the change.
        change()
        assert set(findings(after_reads(server, 2))) <= {"idle_executor", "stuck_drain"}
        mixed = until(lambda: "idle_executor" not in findings(now := server.metrics()) and now, "old findings to clear")
        shown = server.get("/api/cluster").text + server.get("/api/tasks").text + server.log
        assert (len(relay.reads(TASKS)), len(relay.reads(EXECUTORS))) == (1, 1), "dear tasks are left to rest"
        truth = after_reads(serve(cluster.url), 1)

    assert findings(truth) == {"stuck_drain": 1}
    assert findings(mixed) in ({}, findings(truth))
    assert mixed["up"] == 1
    assert mixed[TASKS_AGE] > mixed["snapshot_age_seconds"]
    assert "newcomer" in shown
    assert "Left out" not in shown
    assert {name: value for name, value in mixed.items() if value < 0} == {}
    amounts = [name for name in truth if name.startswith(("resources", "stranded", "offerable_agents"))]
    assert {name: mixed.get(name) for name in amounts} == {name: truth[name] for name in amounts}


def test_the_tasks_of_a_hidden_completed_framework_stay_hidden(serve):
    """In protobuf, Mesos sends them to exactly those who may not see the framework."""
    rules = [
        {"principals": {"values": ["alice"]}, "users": {"values": ["www"]}},
        {"principals": {"values": ["alice"]}, "users": {"type": "NONE"}},
    ]
    flags = {
        "authenticate_http_readonly": "true",
        "authenticate_http_readwrite": "true",
        "acls": {"view_frameworks": rules},
        "credentials": {"credentials": [{"principal": name, "secret": "s3cret"} for name in ["admin", "alice"]]},
    }
    agents = [{"hostname": "node", "resources": "cpus:4;mem:1024;disk:1024"}]
    with Cluster(agents, flags, login="admin:s3cret") as cluster, Relay(cluster, inflated=True) as relay:
        for name, user in [("shop", "www"), ("salary-run", "finance")]:
            framework = Framework(cluster, name, ["shared"], user=user)
            framework.accept("node", "shared", launch(f"{name}-task", scalars("shared", cpus=1, mem=64)))
            framework.rest()
        cluster.await_tasks(2)
        framework.call("TEARDOWN")
        until(lambda: cluster.get("master/frameworks")["completed_frameworks"], "the teardown")

        alice = serve(relay.url, "--auth", "mesos", "--interval", "1h")
        assert alice.login("alice", "s3cret").status == 303
        after_reads(alice, 1)
        assert TASKS in relay.in_protobuf()
        assert b"salary-run-task" in relay.replies[TASKS][1]
        replies = walk(alice) | {"/mesos/tasks": alice.get("/mesos/tasks")}

    assert {"/api/tasks", "/api/snapshot", "/mesos/tasks", "GET_TASKS"} <= set(mentioning(replies, "shop-task"))
    assert mentioning(replies, "salary-run") == []
