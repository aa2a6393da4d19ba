"""`/mesos/tasks` and trailing slashes, which command-line clients use, against real Mesos."""

from urllib.parse import urlencode

import pytest

from clusters.awkward import ID, awkward
from harness import Server
from relay import Relay
from routes import loaded

pytestmark = pytest.mark.lab
SECRETS = ("hunter2", "aHVudGVyMi")
# The fields of a task that hold no secret, and so arrive whole.
PLAIN = ["id", "name", "framework_id", "executor_id", "slave_id", "state", "resources", "role"]


@pytest.fixture(scope="module")
def scene():
    with awkward() as scene:
        yield scene


@pytest.fixture(scope="module")
def relay(scene):
    with Relay(scene.cluster) as relay:
        yield relay


@pytest.fixture(scope="module")
def server(binary, relay):
    with Server(binary, relay.url, "--interval", "1h") as server:
        loaded(server)
        yield server


def outline(reply):
    def statuses(task):
        return [(status["state"], status["timestamp"]) for status in task["statuses"]]

    return [([task[name] for name in PLAIN], statuses(task)) for task in reply["tasks"]]


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("", 4),
        ("limit=1", 1),
        ("limit=0", 0),
        ("limit=-1", 4),
        ("offset=3", 1),
        ("order=asc", 4),
        ("order=des", 4),
        ("order=desc&limit=2&offset=1", 2),
        ("order=asc&limit=2&offset=1", 2),
        ("framework_id={hostile}", 2),
        ("framework_id=unknown", 0),
        ("task_id=twin", 2),
        ("framework_id={hostile}&" + urlencode({"task_id": ID}), 1),
    ],
)
def test_tasks_are_the_masters_own_less_secrets(server, scene, query, count):
    path = "master/tasks?" + query.format(hostile=scene.frameworks["hostile"].id["value"])
    reply = server.get(f"/mesos/{path}")
    assert reply.status == 200, reply.text
    assert outline(reply.json()) == outline(scene.cluster.get(path))
    assert len(reply.json()["tasks"]) == count
    assert [secret for secret in SECRETS if secret in reply.everything] == []


def test_harmless_labels_outlive_the_secret_ones(server, scene):
    assert "hunter2" in str(scene.cluster.get("master/tasks"))
    tasks = server.get("/mesos/tasks", {"Accept-Encoding": "identity"}).json()["tasks"]
    assert sum({"key": "team", "value": "payments"} in task.get("labels", []) for task in tasks) == 2


def test_no_other_parameter_reaches_the_master(server, relay):
    reply = server.get("/mesos/tasks?jsonp=smuggled&limit=3&smuggled")
    assert (reply.headers["Content-Type"], len(reply.json()["tasks"])) == ("application/json", 3)
    assert relay.reads("master/tasks")[-1].target == "/master/tasks?limit=3"

    assert server.get("/mesos/tasks?task_id=twin%26jsonp%3Dx").json() == {"tasks": []}


@pytest.mark.parametrize("query", ["limit=many", "offset=-1", "order=sideways"])
def test_a_bad_parameter_is_explained(server, query):
    reply = server.get(f"/mesos/tasks?{query}")
    assert reply.status == 400
    assert query.partition("=")[0] in reply.text


@pytest.mark.parametrize("path", ["tasks", "master/tasks", "slaves", "master/frameworks", "master/state", "version"])
def test_a_trailing_slash_changes_nothing(server, path):
    assert server.get(f"/mesos/{path}/").json() == server.get(f"/mesos/{path}").json()


def test_a_call_may_have_a_trailing_slash_too(server):
    assert server.request("POST", "/mesos/api/v1/", '{"type":"GET_AGENTS"}').json() == server.call("GET_AGENTS").json()
