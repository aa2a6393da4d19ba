"""Signing in with a Mesos principal and secret."""

import pytest

from harness import RECORDINGS, until
from routes import loaded
from visitor import basic


@pytest.mark.lab
def test_the_master_decides_who_gets_in(serve, secured_scene):
    server = serve(secured_scene.cluster.url, "--auth", "mesos")
    for name, password in [("alice", "admin-password"), ("nobody", "alice-password"), ("", ""), ("alice", "")]:
        reply = server.login(name, password)
        assert (reply.status, reply.headers["Set-Cookie"]) == (401, None)
    assert server.get("/api/cluster").status == 401
    assert server.login("alice", "alice-password").status == 303
    assert "alice" in loaded(server).about


@pytest.mark.lab
def test_scripts_use_basic(serve, secured_scene):
    server = serve(secured_scene.cluster.url, "--auth", "mesos")
    for path in ["/metrics", "/mesos/master/roles"]:
        assert server.get(path, basic("alice", "alice-password")).status == 200
        refused = server.get(path, basic("alice", "wrong"))
        assert refused.status == 401
        assert refused.headers["WWW-Authenticate"].startswith("Basic ")


@pytest.mark.lab
def test_a_master_that_wants_a_login_brings_up_the_login_page(serve, secured_scene):
    server = serve(secured_scene.cluster.url)
    until(lambda: server.get("/roles").status == 303, "the redirect to the login page")
    assert server.login("alice", "alice-password").status == 303
    loaded(server)
    assert server.visitor().get("/api/cluster").status == 401


@pytest.mark.lab
def test_a_service_account_needs_no_login_page(serve, secured_scene, credentials):
    server = serve(secured_scene.cluster.url, "--credentials", credentials("admin", "admin-password"))
    assert "salary-run" in loaded(server).text


def test_a_master_that_is_down_vouches_for_nobody(serve, dead_address):
    reply = serve(dead_address, "--auth", "mesos").login("alice", "alice-password")
    assert (reply.status, reply.headers["Set-Cookie"]) == (503, None)


def test_it_needs_a_live_master_and_no_service_account(refusal, credentials, dead_address):
    assert "live master" in refusal(RECORDINGS / "showcase", "--auth", "mesos")
    assert "--credentials" in refusal(dead_address, "--auth", "mesos", "--credentials", credentials("a", "b"))
