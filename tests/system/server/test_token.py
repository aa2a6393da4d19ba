"""A DC/OS token is renewed without a restart, and is as secret as a password."""

import pytest

from harness import until
from lab import Cluster
from mock_master import reply
from relay import METRICS, Relay
from routes import DATA, failed, loaded, mentioning, walk

pytestmark = pytest.mark.lab


@pytest.fixture(scope="module")
def mesos():
    with Cluster([{"hostname": "node", "resources": "cpus:1;mem:128;disk:128"}]) as cluster:
        yield cluster


@pytest.fixture
def token(tmp_path):
    file = tmp_path / "token"
    file.write_text("hunter2-first\n")
    return file


def test_a_new_token_is_taken_up_and_none_is_shown(serve, mesos, token):
    with Relay(mesos, token="hunter2-first") as router:
        server = serve(f"{router.url}/mesos/", "--token-file", token, "--interval", "100ms")
        loaded(server)

        router.token = "hunter2-second"
        until(lambda: not server.metrics()["up"], "the token to be refused")
        refused = {path: server.get(path) for path in ["/", *DATA, "/mesos/master/state"]}
        assert "refuses the token" in refused["/api/cluster"].everything

        token.write_text("hunter2-second\n")
        loaded(server)
    assert mentioning(refused, "hunter2") == []
    assert "hunter2" not in server.log


def test_no_route_shows_the_token(serve, mesos, token):
    # Mesos makes a second request for its metrics wait, and the server would rest for twenty times as long.
    with Relay(mesos, token="hunter2-first", answers={METRICS: reply(200, mesos.open(METRICS).read())}) as router:
        server = serve(f"{router.url}/mesos", "--token-file", token, "--interval", "1h")
        replies = walk(server)
    assert {replies[route].status for route in [*DATA, "/mesos/master/state", "GET_TASKS"]} == {200}
    assert mentioning(replies, "hunter2") == []
    assert "hunter2" not in server.log


def test_a_token_file_that_goes_missing_is_named_and_waited_for(serve, mesos, token):
    with Relay(mesos, token="hunter2-first") as router:
        server = serve(f"{router.url}/mesos", "--token-file", token, "--interval", "100ms")
        loaded(server)
        away = token.rename(token.with_name("away"))
        until(lambda: "cannot read --token-file" in server.get("/api/cluster").about, "the reason")
        away.rename(token)
        loaded(server)


@pytest.mark.parametrize("is_guarded", [False, True], ids=["open", "guarded"])
def test_the_token_never_goes_to_an_unlisted_leader(serve, master, mesos, token, is_guarded):
    with Relay(mesos, answers={"*": reply(401)} if is_guarded else {}) as unlisted:
        standby = master(leader=unlisted.address)
        server = serve(standby.url, "--token-file", token, "--interval", "1h")
        assert "Credentials go only to the masters in SOURCE" in (failed if is_guarded else loaded)(server).everything
        server.get("/mesos/master/weights")
    assert {request.headers.get("authorization") for request in standby.requests} == {"token=hunter2-first"}
    assert {request.headers.get("authorization") for request in unlisted.requests} == {None}
