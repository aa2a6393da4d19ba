"""A server that reads Marathon beside the master."""

import json
import subprocess
import uuid

import pytest

from calls import launch, scalars
from harness import until
from mock_marathon import API, INDEXER, MockMarathon, answering, recorded
from mock_master import hang, reply
from routes import WHOLE_TIMELINE, loaded, mentioning, moments, query, walk

OFTEN = ["--interval", "100ms"]
WANTED = f'service_wanted{{service="{API}",framework="marathon"}}'


@pytest.fixture
def marathon():
    with MockMarathon() as marathon:
        yield marathon


def is_up(server):
    return server.metrics().get("marathon_up")


@pytest.mark.parametrize("fault", [reply(503), hang], ids=["fails", "hangs"])
def test_a_marathon_that_fails_costs_only_its_own_part(serve, master, marathon, fault):
    server = serve(master("ordinary").url, "--marathon", marathon.url, "--timeout", "3s", *OFTEN)
    until(lambda: is_up(server), "a read of Marathon")
    assert server.metrics()[WANTED] == 5
    assert server.get(f"/api/v1/explain?service={API}").json()["fixes"]
    assert server.get("/api/v1/explain?service=/nothing").status == 404

    marathon.answers = {"*": fault}
    until(lambda: not is_up(server), "the failure")
    metrics = server.metrics()
    assert (metrics["up"], WANTED in metrics) == (1, False)
    assert [server.get(f"/api/v1/{name}").status for name in ["agents", "services", "check"]] == [200, 502, 502]
    assert f"Marathon at {marathon.url}" in server.get("/api/cluster").about
    assert INDEXER in server.get(f"/api/answer/service?{query(INDEXER, None, None)}").text

    marathon.answers = {}
    until(lambda: is_up(server), "Marathon to be back")


def test_marathon_is_read_only_while_someone_looks_and_once_for_all(serve, master, marathon):
    server = serve(master("ordinary").url, "--marathon", marathon.url, "--interval", "1h")
    replies = walk(server)
    assert len(marathon.reads("v2/apps")) == 1
    assert "/api/snapshot" in mentioning(replies, INDEXER)
    assert mentioning(replies, "hunter2") == []


def test_a_deploy_is_an_event_and_the_history_has_marathon(binary, serve, master, marathon, tmp_path):
    server = serve(master("ordinary").url, "--marathon", marathon.url, "--history", tmp_path, *OFTEN)
    until(lambda: is_up(server) and len(moments(tmp_path)) > 2, "the first moments")
    apps = recorded("apps")
    [cart] = [app for app in apps["apps"] if app["id"] == "/prod/shop/cart"]
    cart |= {"mem": 4096, "versionInfo": {"lastConfigChangeAt": "2040-01-01T00:00:00.000Z"}}
    marathon.answers = {"v2/apps": answering(apps)}

    def deploys():
        return [
            one["message"] for one in server.get("/api/v1/history").json()["events"] if one["topic"] == "deployments"
        ]

    assert until(deploys, "the event") == ["/prod/shop/cart was deployed: memory from 2 GiB to 4 GiB"]
    server.stop()
    said = subprocess.check_output([binary, "explain", tmp_path, "--service", API, "--json"])
    assert json.loads(said)["missing"] == 3
    assert b"hunter2" not in (tmp_path / "history.sqlite").read_bytes()


@pytest.mark.lab
def test_a_partial_view_has_only_the_apps_whose_tasks_it_sees(serve, secured_scene):
    shop, payroll = (secured_scene.frameworks[name] for name in ["shop", "salary-run"])
    shop.call("REVIVE")
    task_id = {"value": f"shop_web.instance-{uuid.uuid4()}._app.1"}
    shop.accept("node-2", "web", launch("web.shop", scalars("web", cpus=1, mem=64), task_id=task_id))
    shop.rest()
    secured_scene.cluster.await_tasks(3)

    def marathon_of(framework, *ids):
        apps = [{"id": id, "instances": 7, "tasksRunning": 0} for id in ids]
        deployment = {"affectedApps": ids, "currentActions": [{"action": "ScaleApplication", "app": id} for id in ids]}
        queue = [{"app": app, "count": 7, "since": "2020-01-01T00:00:00.000Z"} for app in apps]
        replies = {"info": {"frameworkId": framework.id["value"]}, "apps": {"apps": apps}}
        replies |= {"queue": {"queue": queue}, "deployments": [deployment]}
        return MockMarathon(answers={f"v2/{name}": answering(value) for name, value in replies.items()})

    def everything(name):
        visitor = server.visitor()
        assert visitor.login(name, f"{name}-password").status == 303
        loaded(visitor)
        own = ["/api/v1/services", "/api/v1/check", "/api/v1/history", WHOLE_TIMELINE]
        return walk(visitor) | {path: visitor.get(path) for path in own}

    with marathon_of(shop, "/shop/web", "/shop/merger") as first, marathon_of(payroll, "/bonuses") as second:
        flags = ["--auth", "mesos", "--interval", "1h", "--marathon", f"{first.url},{second.url}"]
        server = serve(secured_scene.cluster.url, *flags)
        admin, alice = everything("admin"), everything("alice")
    for hidden in ["merger", "bonuses"]:
        assert {"/api/v1/services", "/api/snapshot", "/metrics", "/api/cluster"} <= set(mentioning(admin, hidden))
    assert mentioning(alice, "merger", "bonuses") == []
    # Mesos's own summary gives everyone the ids of the frameworks on each agent.
    assert [path for path in mentioning(alice, payroll.id["value"]) if "state-summary" not in path] == ["/api/snapshot"]
    assert {one["name"]: one["wanted"] for one in alice["/api/v1/services"].json()["services"]}["/shop/web"] == 7
