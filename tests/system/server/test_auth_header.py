"""Behind a single-sign-on proxy that names the user."""

import pytest

from harness import RECORDINGS
from routes import loaded
from visitor import basic

BEHIND_PROXY = [RECORDINGS / "showcase", "--auth", "header", "--allow-host", "mesos.example"]
ERIN = {"X-Forwarded-User": "erin"}


def test_a_trusted_proxy_names_the_user(serve, master, credentials):
    mesos = master(logins={"service": "s3cret"})
    options = ["--trusted-proxy", "127.0.0.0/8", "--credentials", credentials("service", "s3cret")]
    server = serve(mesos.url, *BEHIND_PROXY[1:], *options)
    assert "erin" in loaded(server.visitor(headers=ERIN)).about
    assert {request.headers["authorization"] for request in mesos.requests} == {*basic("service", "s3cret").values()}


@pytest.mark.parametrize("trusted", [[], ["--trusted-proxy", "192.0.2.0/24"]], ids=["empty list", "other network"])
def test_an_unlisted_peer_is_not_believed(serve, trusted):
    server = serve(*BEHIND_PROXY, *trusted)
    assert server.get("/api/cluster", ERIN | {"X-Forwarded-For": "192.0.2.1"}).status == 403


def test_a_missing_empty_or_repeated_header_names_nobody(serve):
    server = serve(*BEHIND_PROXY, "--trusted-proxy", "127.0.0.1")
    assert server.get("/api/cluster", ERIN).status == 200
    for headers in [{}, {"X-Forwarded-User": ""}, ERIN | {"x-forwarded-user": "admin"}, basic("erin", "x")]:
        assert server.get("/metrics", headers).status == 403, headers


def test_only_the_chosen_header_counts(serve):
    server = serve(*BEHIND_PROXY, "--trusted-proxy", "127.0.0.1", "--user-header", "Remote-User")
    assert server.get("/api/cluster", {"Remote-User": "erin"}).status == 200
    assert server.get("/api/cluster", ERIN).status == 403


def test_the_header_means_nothing_in_another_mode(guarded):
    assert guarded("--trusted-proxy", "127.0.0.1").get("/api/cluster", ERIN).status == 401
