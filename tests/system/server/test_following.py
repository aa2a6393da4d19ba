"""Following a real master's events: what they tell at once, what they never tell, and where they are not safe."""

import json
import random
import subprocess
from contextlib import ExitStack, closing

import pytest

from calls import labelled, launch, scalars
from clusters.secured import secured
from harness import clean_environment, until
from lab import LATEST, Framework
from mock_master import hang
from relay import SUBSCRIBE, Relay, streamed
from routes import loaded, mentioning, moments, walk
from scene import small

pytestmark = pytest.mark.lab
SUBSCRIBERS = "master/operator_event_stream_subscribers"
FAILS = labelled(ends="TASK_FAILED 0 Out of luck")


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(stack):
    agents = {"one": "cpus:8", "two": "cpus:8"}
    return lambda version=LATEST, **flags: stack.enter_context(small(agents, version, None, **flags)).cluster


@pytest.fixture
def relay(stack):
    return lambda cluster, answer=streamed, **more: stack.enter_context(
        Relay(cluster, answers={SUBSCRIBE: answer} if answer else {}, **more)
    )


@pytest.fixture
def command(binary):
    def tasks(source, *args):
        done = subprocess.run([binary, "tasks", source, *args, "--json"], capture_output=True, env=clean_environment())
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["tasks"]

    return tasks


def following(server):
    until(lambda: server.metrics().get("following"), "the stream")
    return server


def tasks(server, query="state=all"):
    return server.get(f"/api/v1/tasks?{query}").json()["tasks"]


def states(server):
    return {task["name"]: task["state"].removeprefix("TASK_") for task in tasks(server)}


def kinds(server):
    return {finding["kind"] for finding in server.get("/api/v1/check").json()["findings"]}


def run(framework, host, *names, **fields):
    role = framework.roles[0]
    framework.accept(host, role, *(launch(name, scalars(role, cpus=0.1, mem=1), **fields) for name in names))


def says(server, reason):
    until(lambda: reason in server.get("/api/cluster").about, reason)
    assert server.metrics()["following"] == 0


@pytest.mark.parametrize("version", [LATEST, "1.7.3"])
def test_a_failure_shows_with_no_further_read(serve, start, version):
    cluster = start(version)
    shop = Framework(cluster, "shop", ["web"])
    server = following(serve(cluster.url, "--interval", "1h"))
    run(shop, "one", "cart")
    run(shop, "one", "cart", labels=FAILS)
    run(shop, "two", "cart", "cart", labels=FAILS)
    until(lambda: len(tasks(server, "state=failed")) == 3, "the failures")
    assert {task["message"] for task in tasks(server, "state=failed")} == {"Out of luck"}
    until(lambda: "crash_loop" in kinds(server), "the finding")
    assert [task["agent"] for task in tasks(server, "service=cart")] == ["one"]
    metrics = server.metrics()
    assert (metrics['findings{kind="crash_loop",severity="warning"}'], metrics["reads_total"]) == (1, 1)


def test_a_framework_that_is_forgotten_between_two_polls_stays_in_the_history(serve, start, relay, command, tmp_path):
    cluster = start(max_completed_frameworks="0")
    front = relay(cluster)
    server = following(serve(front.url, "--history", tmp_path, "--interval", "500ms"))
    front.passes_polls.clear()
    visitor = Framework(cluster, "visitor", ["batch"])
    run(visitor, "one", "first", "second", labels=FAILS)
    until(lambda: len(command(cluster.url, "--state", "failed")) == 2, "the failures")
    visitor.call("TEARDOWN")
    until(lambda: not command(cluster.url, "--state", "all"), "the master to forget")
    before = len(moments(tmp_path))
    front.passes_polls.set()
    until(lambda: len(moments(tmp_path)) > before + 2, "more reads")
    told = [one["message"] for one in server.get("/api/v1/history").json()["events"] if one["topic"] == "tasks"]
    assert [message.split(":")[0] for message in told] == ["2 tasks of visitor failed"]
    server.stop()
    failed = command(tmp_path, "--state", "failed")
    assert sorted((task["name"], task["framework"]) for task in failed) == [("first", "visitor"), ("second", "visitor")]


def test_what_no_event_tells_is_polled(serve, start, relay):
    cluster = start()
    shop, leaver = Framework(cluster, "shop", ["web"]), Framework(cluster, "leaver", ["web"])
    leaver.rest()
    server = following(serve(relay(cluster, inflated=True).url, "--interval", "500ms"))
    run(shop, "two", "stranded")
    until(lambda: states(server) == {"stranded": "RUNNING"}, "the task")

    shop.acknowledges = False
    run(shop, "one", "unheard", labels=labelled(ends="TASK_FAILED 1 Behind an update"))
    shop.accept("one", "web", launch("rejected", scalars("web", cpus=1000)))
    leaver.disconnect()
    cluster.call("MARK_AGENT_GONE", agent_id={"value": cluster.agent_ids()["two"]})
    until(lambda: states(server).get("unheard") == "FAILED" and states(server)["stranded"] != "RUNNING", "the ends")
    until(lambda: server.get("/api/v1/summary").json()["agents"] == 1, "the agent's loss")
    until(lambda: "disconnected" in server.get("/api/v1/frameworks").text, "the disconnection")
    until(
        lambda: "rejected_by_master" in kinds(server),
        "the rejected launch",
    )
    assert server.metrics()["following"] == 1


def test_a_master_that_ignores_acls_is_not_followed(serve, start, relay):
    front = relay(start("1.4.3"))
    server = serve(front.url, "--interval", "100ms")
    says(server, "obeys ACLs only from Mesos 1.7")
    assert front.reads(SUBSCRIBE) == []


def test_each_person_hears_only_of_what_they_may_see(serve):
    with secured() as scene:
        server = serve(scene.cluster.url, "--auth", "mesos", "--interval", "1h")
        alice, admin = server.visitor(), server.visitor()
        for visitor, name in [(alice, "alice"), (admin, "admin")]:
            visitor.login(name, scene.logins[name])
            following(visitor)
        seen = {task["id"] for task in tasks(alice)}
        hidden = next(task for task in tasks(admin, "state=running") if task["id"] not in seen)
        scene.frameworks[hidden["framework"]].call("KILL", task_id={"value": hidden["id"]})
        until(lambda: hidden["id"] in {task["id"] for task in tasks(admin, "state=killed")}, "the end")
        assert mentioning(walk(alice), hidden["id"]) == []


@pytest.mark.parametrize(("answer", "reason"), [(None, "SUBSCRIBE with HTTP 403"), (hang, "holds back its stream")])
def test_without_a_stream_tasks_are_polled_and_the_reason_is_given(serve, start, relay, answer, reason):
    cluster = start()
    front = relay(cluster, answer)
    server = serve(front.url, "--interval", "200ms")
    says(server, reason)
    run(Framework(cluster, "shop", ["web"]), "one", "cart")
    until(lambda: states(server) == {"cart": "RUNNING"}, "the task")
    assert len(front.reads(SUBSCRIBE)) == 1


def test_no_other_subscriber_is_pushed_out(serve, start):
    cluster = start(max_operator_event_stream_subscribers="1")
    server = following(serve(cluster.url, "--interval", "200ms"))
    with closing(cluster.open("master/api/v1", {"type": "SUBSCRIBE"})) as other:
        says(server, "it might drop one of them")
        reads = server.metrics()["reads_total"]
        until(lambda: server.metrics()["reads_total"] > reads + 2, "more reads")
        Framework(cluster, "newcomer", ["a"])
        kinds = [json.loads(other.read(int(other.readline())))["type"] for _ in range(3)]
        assert kinds == ["SUBSCRIBED", "HEARTBEAT", "FRAMEWORK_ADDED"]


def test_nothing_is_followed_before_a_look_and_all_tabs_share_one_stream(serve, start):
    cluster = start()
    server = serve(cluster.url, "--interval", "100ms")
    assert cluster.get("metrics/snapshot")[SUBSCRIBERS] == 0
    following(server)
    for _ in range(5):
        loaded(server.visitor())
    assert cluster.get("metrics/snapshot")[SUBSCRIBERS] == 1


def churn(draw, frameworks, running):
    """Launches, ends and kills. `running` gives the live tasks."""
    for framework in frameworks:
        ending = draw.choice(["TASK_FAILED", "TASK_FINISHED"])
        role, size = framework.roles[0], scalars(framework.roles[0], cpus=0.1, mem=1)
        lasting = [launch(f"app-{draw.randrange(3)}", size) for _ in range(draw.randrange(1, 3))]
        brief = launch("job", size, labels=labelled(ends=f"{ending} {draw.random() / 2:.2f} The end"))
        framework.call("REVIVE")
        framework.accept(draw.choice(["one", "two"]), role, *lasting, brief)
        framework.rest()
    victim = draw.choice(sorted(running(), key=lambda task: task["id"]))
    next(one for one in frameworks if one.info["name"] == victim["framework"]).call(
        "KILL", task_id={"value": victim["id"]}
    )


def test_after_churn_cut_streams_and_a_failover_what_is_held_equals_a_fresh_read(serve, start, relay, command):
    cluster, draw = start(max_completed_tasks_per_framework="2"), random.Random(30)
    quiet = {name: {"suppressed_roles": [name]} for name in ["shop", "batch"]}
    frameworks = [Framework(cluster, name, [name], subscribe=quiet[name]) for name in quiet]
    front = relay(cluster, inflated=True)
    server, ever_ended = serve(front.url, "--interval", "300ms", "--timeout", "60s"), {}

    def agrees():
        fresh = {task["id"]: task for task in command(cluster.url, "--state", "all")}
        held = {task["id"]: task for task in tasks(server)}
        ever_ended.update({key: task["state"] for key, task in fresh.items() if task["ended"]})
        is_settled = all(task["ended"] or task["name"] != "job" for task in fresh.values())
        forgotten = [task for key, task in held.items() if key not in fresh]
        return (
            is_settled
            and all(held.get(key) == task for key, task in fresh.items())
            and all(task["ended"] for task in forgotten)
            and all(key in held and held[key]["state"] == state for key, state in ever_ended.items())
        )

    for upset in ["none", "cut", "failover", "cut"]:
        following(server)
        front.passes_polls.clear()
        if upset == "cut":
            front.cut_streams()
            front.passes_polls.set()
        churn(draw, frameworks, lambda: command(cluster.url, "--state", "running"))
        until(agrees, f"agreement before {upset}", 30)
        front.passes_polls.set()
        if upset == "failover":
            running = {task["id"] for task in tasks(server, "state=running")}
            cluster.stop()
            cluster.start()
            frameworks = [
                Framework(cluster, one.roles[0], one.roles, subscribe=quiet[one.roles[0]], id=one.id)
                for one in frameworks
            ]
            until(lambda: agrees() and len(front.streams) > 1, "agreement after the failover")
            assert running == {task["id"] for task in tasks(server, "state=running")}
    assert len(ever_ended) > len(command(cluster.url, "--state", "ended"))
