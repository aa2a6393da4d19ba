"""Each person sees what the master's ACLs let them see, whoever else uses the server."""

import pytest

from routes import DATA, loaded, mentioning, walk
from visitor import basic

pytestmark = pytest.mark.lab
HIDDEN = ("payroll", "salary-run")


@pytest.fixture
def server(serve, secured_scene):
    # All that is read stays cached, where it could cross to another identity.
    return serve(secured_scene.cluster.url, "--auth", "mesos", "--interval", "1h")


def signed_in(server, name):
    visitor = server.visitor()
    assert visitor.login(name, f"{name}-password").status == 303
    return visitor


def test_alice_never_meets_what_admin_has_just_read(server):
    admin = walk(signed_in(server, "admin"))
    telling = {"/api/cluster", "/api/tasks", "/api/snapshot", "/metrics", "/mesos/metrics/snapshot", "GET_STATE"}
    assert telling <= set(mentioning(admin, *HIDDEN))

    alice = walk(signed_in(server, "alice"))
    assert telling <= set(mentioning(alice, "shop"))
    assert mentioning(alice, *HIDDEN) == []
    assert (admin["/mesos/master/flags"].status, alice["/mesos/master/flags"].status) == (200, 403)
    assert {alice[path].status for path in DATA} == {200}


def test_alice_has_a_partial_view_and_is_told_of_nothing_stranded(server):
    admin, alice = signed_in(server, "admin"), signed_in(server, "alice")
    assert loaded(admin).headers["ETag"] != loaded(alice).headers["ETag"]
    assert (admin.metrics()["partial_view"], alice.metrics()["partial_view"]) == (0, 1)
    assert any(name.startswith("stranded") for name in admin.metrics())
    assert not any(name.startswith("stranded") for name in alice.metrics())


def test_basic_beside_anothers_cookie_reads_as_the_basic_login(server):
    admin = signed_in(server, "admin")
    assert "payroll" in admin.get("/mesos/master/roles").text
    roles = admin.get("/mesos/master/roles", basic("alice", "alice-password"))
    assert "web" in roles.text
    assert "payroll" not in roles.text
