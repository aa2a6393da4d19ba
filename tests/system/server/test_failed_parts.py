"""The server never takes a failed read for an answer, and notices a master's end between two reads."""

import pytest

from harness import until
from lab import Cluster
from mock_master import STATE, hang, reply, slow
from relay import METRICS, QUOTA, SUMMARY, TASKS, WEIGHTS, Relay, reset
from routes import failed, loaded

ALL_QUOTA = [QUOTA, WEIGHTS, "master/roles", "master/quota"]
QUOTA_AGE = 'part_age_seconds{part="quota and weights"}'
WEB_PAGE = reply(200, b"<html>Sign in</html>", {"Content-Type": "text/html"})


def judgements(server):
    wanted = ("findings", "offerable_agents", "stranded")
    return {name: value for name, value in server.metrics().items() if name.startswith(wanted) and value}


@pytest.mark.parametrize(
    ("fault", "reason"), [(reply(503), "answers 503"), (WEB_PAGE, "is a web page")], ids=["503", "HTML"]
)
def test_the_last_good_quota_is_kept_and_marked(serve, master, fault, reason):
    mesos = master()
    server = serve(mesos.url, "--interval", "100ms")
    loaded(server)
    good = judgements(server)
    assert any("quota_limit" in name for name in good)

    mesos.from_next_read(dict.fromkeys(ALL_QUOTA, fault))
    assert reason in failed(server).about
    assert reason in server.log
    until(lambda: server.metrics()["read_failures_total"] >= 2, "a second failure")
    assert judgements(server) == good
    assert server.metrics()[QUOTA_AGE] > 0
    assert [server.get("/mesos/master/health").status, server.call("GET_QUOTA").status // 100] == [502, 5]

    mesos.answers = {}
    assert reason not in loaded(server).about
    assert QUOTA_AGE not in server.metrics()


def test_quota_that_never_came_is_not_reported_as_none(serve, master):
    server = serve(master(answers=dict.fromkeys(ALL_QUOTA, reply(503))).url, "--interval", "1h")
    assert "answers 503" in failed(server).about
    judged = ("offerable_agents", "stranded", 'findings{kind="quota_', 'findings{kind="no_offers"')
    assert [name for name in server.metrics() if name.startswith(judged)] == []
    assert server.get("/api/snapshot").status == 502


@pytest.mark.parametrize(("fault", "reason"), [(hang, "timed out"), (reset, "cut its reply")], ids=["hangs", "resets"])
def test_a_master_that_gives_its_state_and_then(serve, master, fault, reason):
    def last_words(exchange):
        mesos.answers = {"*": fault}
        exchange.as_mesos()

    mesos = master()
    server = serve(mesos.url, "--interval", "100ms", "--timeout", "500ms")
    loaded(server)
    good = judgements(server)

    mesos.answers = {STATE: last_words}
    assert reason in failed(server).about
    assert judgements(server) == good

    mesos.answers = {}
    mesos.requests.clear()
    assert reason not in loaded(server).about
    assert mesos.reads(STATE)


@pytest.mark.lab
def test_the_last_good_tasks_are_kept_and_marked(serve, secured_scene, credentials):
    with Relay(secured_scene.cluster, inflated=True) as relay:
        server = serve(relay.url, "--interval", "100ms", "--credentials", credentials("admin", "admin-password"))
        until(lambda: server.metrics()["reads_total"], "the first read")
        relay.answers = {TASKS: reply(503)}
        assert "GET_TASKS failed" in failed(server).about
        assert "shop-task" in server.get("/api/tasks").text
        assert server.metrics()['part_age_seconds{part="tasks"}'] > 0
        relay.answers = {}
        assert "GET_TASKS failed" not in loaded(server).about


@pytest.mark.lab
@pytest.mark.parametrize("inflated", [False, True], ids=["whole", "in parts"])
def test_without_the_signs_of_acls_nothing_hidden_is_called_stranded(serve, secured_scene, inflated):
    with Relay(secured_scene.cluster, inflated, answers=dict.fromkeys([METRICS, SUMMARY], reply(503))) as relay:
        alice = serve(relay.url, "--auth", "mesos", "--interval", "1h")
        assert alice.login("alice", "alice-password").status == 303
        assert "answers 503" in loaded(alice).about
        metrics = alice.metrics()
    assert (metrics["up"], metrics["partial_view"]) == (1, 1)
    assert [name for name in metrics if name.startswith("stranded")] == []


def test_without_acls_failed_metrics_spoil_nothing(serve, master):
    whole = serve(master().url)
    lacking = serve(master(answers=dict.fromkeys([METRICS, SUMMARY], reply(503))).url)
    loaded(whole)
    assert "answers 503" in loaded(lacking).about
    assert lacking.metrics()["partial_view"] == 0
    assert judgements(lacking) == judgements(whole)


@pytest.mark.lab
def test_in_the_pause_after_a_slow_read_a_death_is_noticed_and_a_new_leader_read(serve):
    """The pause is longer than `until` waits."""
    agents = [{"hostname": "node", "resources": "cpus:1;mem:128;disk:128"}]
    with Cluster(agents) as cluster, Relay(cluster, answers={STATE: slow(4)}) as relay:
        server = serve(relay.url, "--interval", "100ms")
        good = loaded(server)
        relay.answers = {}

        cluster.stop()
        until(lambda: not server.metrics()["up"], "the death to be noticed")
        assert server.get("/api/cluster").body == good.body
        assert server.get("/mesos/master/health").status == 502
        assert len(relay.reads(STATE)) == 1

        cluster.start()
        until(lambda: server.metrics()["up"] and len(relay.reads(STATE)) > 1, "a read of the new leader")
