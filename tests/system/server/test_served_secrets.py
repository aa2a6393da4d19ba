"""No secret reaches a reply, the log or an error."""

import json

import pytest

from harness import RECORDINGS
from mock_master import STATE, reply
from routes import DATA, failed, mentioning, walk
from visitor import basic

PLANTED = ("hunter2", "aHVudGVyMi")


@pytest.mark.parametrize("source", ["v1", "v0", "saved"])
def test_frameworks_secrets_are_on_no_route(serve, master, source):
    mesos = master("awkward", answers={STATE: reply(403)} if source == "v0" else {})
    assert all(secret.encode() in mesos.recorded(STATE) for secret in PLANTED)
    server = serve(RECORDINGS / "awkward" if source == "saved" else mesos.url, "--interval", "1h")
    replies = walk(server)
    assert {replies[path].status for path in [*DATA, "/mesos/master/state", "/mesos/master/frameworks"]} == {200}
    assert mentioning(replies, *PLANTED) == []
    assert not any(secret in server.log for secret in PLANTED)


def test_credentials_in_flags_are_on_no_route(serve, master):
    mesos = master()
    secrets = {"zk": "zk://mesos:hunter2@zk-1.example:2181/mesos", "modules": '{"parameters":"hunter2"}'}
    for endpoint in ["master/flags", "master/state"]:
        document = json.loads(mesos.recorded(endpoint))
        document["flags"] |= secrets
        mesos.answers[endpoint] = reply(200, json.dumps(document).encode())
    replies = walk(serve(mesos.url, "--interval", "1h"))
    assert "/mesos/master/flags" in mentioning(replies, "zk-1.example")
    assert mentioning(replies, "hunter2") == []


@pytest.mark.parametrize(
    ("status", "body"),
    [(500, b"hunter2"), (200, b"<html>hunter2"), (200, b'{"get_state":"hunter2"}'), (200, b'{"hunter2":hunter2}')],
)
def test_an_error_does_not_quote_the_masters_reply(serve, master, status, body):
    server = serve(master(answers={STATE: reply(status, body)}).url)
    assert "hunter2" not in failed(server).everything + server.call("GET_STATE").everything + server.log


def test_a_persons_password_is_never_repeated(serve, master):
    server = serve(master(logins={"alice": "hunter2"}).url, "--auth", "mesos", "--interval", "1h")
    replies = {
        "mistyped": server.login("alice", "hunter2!"),
        "in the name field": server.login("hunter2", ""),
        "right": server.login("alice", "hunter2"),
    }
    encoded = basic("alice", "hunter2")["Authorization"].split()[1]
    assert mentioning(replies | walk(server), "hunter2", encoded) == []
    assert "alice" in server.log
    assert not any(secret in server.log for secret in ["hunter2", encoded, server.headers["Cookie"].split("=")[1]])


def test_a_refused_service_account_is_named_without_its_secret(serve, master, credentials):
    server = serve(master(logins={}).url, "--credentials", credentials("service", "hunter2"))
    error = failed(server)
    assert error.status == 502
    assert "service (401" in error.text
    assert "hunter2" not in error.everything + server.log


@pytest.mark.parametrize("source", ["http://me:hunter2@{}", "zk://me:hunter2@{}/mesos"])
def test_a_password_in_the_process_list_is_refused(refusal, dead_address, source):
    message = refusal(source.format(dead_address))
    assert "process list" in message
    assert "hunter2" not in message
