"""A real master that is open, is killed, or changes a password."""

import pytest

from clusters.secured import secured
from harness import until
from lab import LATEST, Framework
from routes import failed, loaded
from scene import small
from visitor import basic

pytestmark = pytest.mark.lab


@pytest.fixture
def cluster():
    with small({"one": "cpus:2", "two": "cpus:2"}, LATEST, None) as scene:
        yield scene.cluster


def test_an_open_master_lets_nobody_in(serve, cluster):
    server = serve(cluster.url, "--auth", "mesos")
    reply = server.login("admin", "anything")
    assert (reply.status, reply.headers["Set-Cookie"]) == (403, None)
    assert "--authenticate_http_readonly" in reply.text
    assert server.get("/mesos/master/state", basic("admin", "anything")).status == 403


def test_an_unchanged_cluster_is_not_sent_again(serve, cluster):
    server = serve(cluster.url, "--interval", "600ms")
    known = {"If-None-Match": loaded(server).headers["ETag"]}
    reads = server.metrics()["reads_total"]
    until(lambda: server.metrics()["reads_total"] > reads, "another read")
    again = server.get("/api/cluster", known)
    assert (again.status, again.body) == (304, b"")

    Framework(cluster, "newcomer", ["a"])
    until(lambda: "newcomer" in server.get("/api/cluster", known).text, "the new framework")


def test_a_killed_master_leaves_stale_data_until_it_is_back(serve, cluster):
    server = serve(cluster.url, "--interval", "600ms")
    good = loaded(server)
    server.metrics()  # Waits for any read that is under way.
    cluster.stop()
    stale = failed(server)
    assert (stale.status, stale.body) == (200, good.body)
    until(lambda: "connection refused" in server.get("/api/cluster").about, "the reason")

    cluster.start()
    Framework(cluster, "newcomer", ["a"])
    until(lambda: "newcomer" in server.get("/api/cluster").text, "data from the new master")
    assert "connection refused" not in loaded(server).about


def test_a_password_that_the_master_stops_accepting_ends_the_session(serve):
    with secured() as scene:
        server = serve(scene.cluster.url, "--auth", "mesos", "--interval", "600ms")
        alice, idle_tab, admin = server.visitor(), server.visitor(), server.visitor()
        for visitor, name in [(alice, "alice"), (idle_tab, "alice"), (admin, "admin")]:
            assert visitor.login(name, scene.logins[name]).status == 303
        loaded(alice)

        scene.cluster.stop()
        file = scene.cluster.folder / "credentials.json"
        file.write_text(file.read_text().replace("alice-password", "changed"))
        scene.cluster.start()

        until(lambda: alice.get("/api/cluster").status == 401, "the session to end")
        assert idle_tab.get("/").status == 303
        assert server.get("/metrics", basic("alice", "alice-password")).status == 401
        loaded(admin)
        assert alice.login("alice", "changed").status == 303
