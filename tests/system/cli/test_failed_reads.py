"""A command whose answer rests on a read that failed gives no answer."""

import pytest

from calls import launch, quota, scalars
from clusters.secured import secured
from lab import LATEST
from mock_master import DEBUG, STATE, hang, reply
from relay import AGENTS, EXECUTORS, METRICS, QUOTA, SUMMARY, TASKS, WEIGHTS, Relay, at_first, cut_in_half, reset
from scene import small

pytestmark = pytest.mark.lab
ALL_QUOTA = [QUOTA, WEIGHTS, "master/roles", "master/quota"]
FIT = ["--role", "batch", "--resources", "cpus:1"]
WEB_PAGE = reply(200, b"<html>Sign in</html>", {"Content-Type": "text/html"})


@pytest.fixture(scope="module")
def at_its_limit():
    """Only quota keeps `worker` from the rest of the agent."""
    with small({"node": "cpus:8"}, LATEST, None) as scene:
        worker = scene.join("worker", "batch", offered=[])
        worker.call("REVIVE")
        worker.accept("node", "batch", launch("job", scalars("batch", cpus=2, mem=128)))
        worker.rest()
        scene.cluster.await_tasks(1)
        scene.cluster.call("UPDATE_QUOTA", quota_configs=[quota("batch", limits={"cpus": 2})])
        scene.probe()
        yield scene.cluster


@pytest.fixture
def relay(at_its_limit):
    with Relay(at_its_limit) as relay:
        yield relay


@pytest.fixture
def truth(cli, relay):
    report = cli.json("check", relay.url)
    assert "no_offers" in [finding["kind"] for finding in report["findings"]]
    relay.requests.clear()
    return report


@pytest.mark.parametrize("command", ["check", "explain", "fit", "snapshot", "export"])
def test_without_quota_there_is_no_answer(cli, relay, tmp_path, command):
    relay.answers = dict.fromkeys(ALL_QUOTA, reply(503))
    options = {"fit": FIT, "snapshot": ["-o", tmp_path / "out"], "export": ["-o", tmp_path / "out"]}.get(command, [])
    message = cli.error(command, relay.url, *options)
    assert "answers 503" in message
    assert "try again" in message
    assert list(tmp_path.iterdir()) == []


def test_a_summary_does_not_rest_on_quota(cli, relay):
    whole = cli.json("summary", relay.url)
    relay.answers = dict.fromkeys(ALL_QUOTA, reply(503))
    assert cli.json("summary", relay.url) == whole


@pytest.mark.parametrize("fault", [reply(503), cut_in_half, reset], ids=["503", "cut reply", "reset"])
def test_a_fault_is_retried_twice(cli, relay, truth, fault):
    relay.answers = {QUOTA: at_first(2, fault)}
    assert cli.json("check", relay.url) == truth
    relay.answers = {QUOTA: at_first(3, fault)}
    assert "GET_QUOTA" in cli.error("check", relay.url)
    assert len(relay.reads(QUOTA)) == 6


def test_a_503_to_the_first_request_is_retried_too(cli, relay, truth):
    relay.answers = {"*": at_first(1, reply(503))}
    assert cli.json("check", relay.url) == truth


@pytest.mark.parametrize("status", [403, 404])
def test_a_lasting_refusal_is_not_retried_but_worked_around(cli, relay, truth, status):
    relay.answers = {QUOTA: reply(status)}
    assert cli.json("check", relay.url) == truth
    assert (len(relay.reads(QUOTA)), len(relay.reads("master/roles"))) == (1, 1)


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        (WEB_PAGE, "is a web page"),
        (reply(200), "is empty"),
        (reply(200, b'{"error":"try later"}'), "not that of a Mesos master"),
    ],
    ids=["HTML", "nothing", "other JSON"],
)
def test_a_200_that_is_not_quota_is_not_taken_for_no_quota(cli, relay, page, reason):
    relay.answers = {QUOTA: page}
    assert reason in cli.error("check", relay.url)
    assert reason in cli.error("fit", relay.url, *FIT)


@pytest.mark.parametrize("endpoint", [AGENTS, EXECUTORS, TASKS, DEBUG, "master/flags"])
def test_a_large_cluster_has_no_answer_without(cli, relay, endpoint):
    relay.inflated, relay.answers = True, {endpoint: reply(502)}
    assert "HTTP error 502" in cli.error("check", relay.url)
    assert not relay.reads(STATE), "a master in trouble is not asked for more"


def test_protobuf_that_ends_early_is_not_taken_for_fewer_tasks(cli, relay):
    def shortened(exchange):
        status, body, headers = exchange.from_master()
        exchange.send(status, body[:-10], headers)

    relay.inflated, relay.answers = True, {TASKS: shortened}
    assert "cut off" in cli.error("summary", relay.url)


@pytest.mark.parametrize(("fault", "reason"), [(hang, "timed out"), (reset, "cut its reply")], ids=["hangs", "resets"])
def test_a_master_that_gives_its_state_and_then(cli, relay, fault, reason):
    def last_words(exchange):
        relay.answers = {"*": fault}
        exchange.as_mesos()

    relay.answers = {STATE: last_words}
    assert reason in cli.error("check", relay.url, "--timeout", "2s")
    assert relay.reads(STATE)


def test_without_the_signs_of_acls_a_view_is_taken_to_be_partial(cli, tmp_path):
    (tmp_path / "alice").write_text("alice alice-password")
    login = ["--credentials", tmp_path / "alice"]
    with secured() as scene, Relay(scene.cluster, answers=dict.fromkeys([METRICS, SUMMARY], reply(503))) as relay:
        assert cli.json("summary", relay.url, *login)["partial_view"] is True
        assert "answers 503" in cli.error("check", relay.url, *login)
