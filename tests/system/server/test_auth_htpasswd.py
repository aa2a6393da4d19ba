"""Signing in with a name from a bcrypt file."""

import pytest

from harness import RECORDINGS
from routes import USERS, loaded
from visitor import basic


@pytest.mark.parametrize("name", USERS)
def test_a_listed_user_gets_in(guarded, name):
    server = guarded()
    assert server.get("/metrics", basic(name, USERS[name])).status == 200
    assert server.login(name, USERS[name]).status == 303
    assert name in loaded(server).about


def test_a_wrong_password_and_an_unknown_name_look_alike(guarded):
    server = guarded()
    wrong, unknown = server.login("carol", USERS["dave"]), server.login("mallory", USERS["carol"])
    assert (wrong.status, unknown.status) == (401, 401)
    assert wrong.body == unknown.body
    assert "Cookie" not in server.headers


def test_basic_opens_only_the_routes_for_scripts(guarded):
    script = guarded().visitor(headers=basic("carol", USERS["carol"]))
    paths = ["/mesos/master/roles", "/api/cluster", "/"]
    assert [script.get(path).status for path in paths] == [200, 401, 303]


def test_the_master_is_read_as_the_service_account(serve, master, htpasswd, credentials):
    mesos = master(logins={"service": "s3cret"})
    account = credentials("service", "s3cret")
    server = serve(mesos.url, "--auth", "htpasswd", "--htpasswd", htpasswd, "--credentials", account)
    assert server.login("service", "s3cret").status == 401
    assert server.get("/mesos/master/weights", basic("carol", USERS["carol"])).status == 200
    assert {request.headers["authorization"] for request in mesos.requests} == {*basic("service", "s3cret").values()}


@pytest.mark.parametrize(("content", "why"), [("carol:hunter2\n", "line 1"), ("# empty\n", "nobody")])
def test_a_file_without_bcrypt_users_is_refused(refusal, tmp_path, content, why):
    (tmp_path / "users").write_text(content)
    message = refusal(RECORDINGS / "showcase", "--auth", "htpasswd", "--htpasswd", tmp_path / "users")
    assert why in message
    assert "hunter2" not in message
