"""Without logins the server keeps to loopback and to its own names."""

import pytest

from harness import RECORDINGS
from routes import DATA, PAGES
from visitor import Visitor

SHOWCASE = RECORDINGS / "showcase"


def test_loopback_needs_no_login(serve):
    server = serve(SHOWCASE)
    assert {server.get(path).status for path in [*PAGES, *DATA]} == {200}
    assert server.login("anyone", "anything").status == 404


def test_listening_beyond_loopback_takes_a_flag(serve, refusal):
    assert "--allow-open-access" in refusal(SHOWCASE, "--listen", "0.0.0.0:0")
    server = serve(SHOWCASE, "--listen", "0.0.0.0:0", "--allow-open-access")
    assert Visitor(f"http://127.0.0.1:{server.port}").get("/api/cluster", {"Host": "mesos.example"}).status == 200


@pytest.mark.parametrize(
    "host", ["evil.example", "localhost.evil.example", "127.0.0.1.evil.example:80", "evil.example@localhost", ""]
)
def test_a_foreign_host_is_refused(serve, host):
    server = serve(SHOWCASE)
    for path in ["/", "/login", "/mesos/master/state", *DATA]:
        assert server.get(path, {"Host": host, "X-Forwarded-Host": "localhost"}).status == 403, path
    assert server.get("/healthz", {"Host": host}).status == 200


def test_local_and_listed_hosts_are_accepted(serve):
    server = serve(SHOWCASE, env={"OFFERSCOPE_ALLOW_HOST": "one.example,two.example"})
    for host in ["localhost:9", "127.0.0.1", "[::1]:8080", "one.example", "TWO.example:443"]:
        assert server.get("/", {"Host": host}).status == 200, host
    assert server.get("/", {"Host": "three.example"}).status == 403


def test_a_listed_host_shuts_out_others_under_a_login(guarded):
    server = guarded("--allow-host", "one.example")
    assert server.get("/login", {"Host": "one.example"}).status == 200
    assert server.get("/login", {"Host": "two.example"}).status == 403
