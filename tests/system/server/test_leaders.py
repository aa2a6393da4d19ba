"""Finding the leading master."""

import json

import pytest

from harness import until
from mock_master import DEBUG, PROBE, STATE, reply
from routes import SHOWCASE_AGENTS, failed, loaded
from visitor import basic

LOGINS = {"service": "s3cret"}


def test_a_list_is_searched_past_dead_and_standby_masters(serve, master, dead_address):
    leader = master()
    standby, electing = master(leader=leader.address), master(answers={"*": reply(503)})
    server = serve(f"http://{dead_address},{electing.address},{standby.address},{leader.address}")
    assert leader.url in loaded(server).about


def test_everything_is_read_from_the_leader_that_a_standby_names(serve, master):
    leader = master()
    standby = master(leader=leader.address)
    server = serve(standby.url)
    loaded(server)
    assert server.get(f"/mesos/{DEBUG}").json() == json.loads(leader.recorded(DEBUG))
    assert server.get("/mesos/metrics/snapshot").json()["master/elected"] == 1
    assert server.get("/mesos/master/weights").status == 200
    assert {request.endpoint for request in standby.requests} == {PROBE}


def test_a_leader_deposed_during_a_read_does_not_say_that_nothing_is_excluded(serve, master):
    first, second = master(), master()

    def step_down(exchange):
        first.leader = second.address
        exchange.send(200, first.recorded(STATE))

    first.answers[STATE] = step_down
    server = serve(f"{first.address},{second.address}", "--interval", "1h")
    debug = server.get(f"/mesos/{DEBUG}")
    assert first.leader
    assert debug.status != 200 or debug.json() == json.loads(second.recorded(DEBUG))


def test_a_change_of_leader_is_followed(serve, master):
    first = master()
    second = master("awkward", leader=first.address)
    server = serve(f"{first.address},{second.address}", "--interval", "100ms")
    loaded(server)
    first.leader, second.leader = second.address, None
    until(lambda: second.url in server.get("/api/cluster").about, "data from the new leader")
    assert server.metrics()["agents"] != SHOWCASE_AGENTS


def test_an_unreachable_advertised_leader_is_found_in_the_list(serve, master, dead_address):
    leader = master()
    server = serve(f"{master(leader=dead_address).address},{leader.address}", "--interval", "1h")
    about = loaded(server).about
    assert leader.url in about
    assert f"names http://{dead_address} as the leader" in about


def test_an_unreachable_advertised_leader_is_named(serve, master, dead_address):
    standby = master(leader=dead_address)
    error = failed(serve(standby.url))
    assert error.status == 502
    assert f"{standby.url} is a standby and names http://{dead_address}" in error.text


def test_standbys_that_name_each_other_are_no_leader(serve, master):
    first = master()
    first.leader = master(leader=first.address).address
    assert "election" in failed(serve(first.url)).text


def test_credentials_go_to_a_listed_leader(serve, master, credentials):
    leader = master(logins=LOGINS)
    standby = master(logins=LOGINS, leader=leader.address)
    loaded(serve(f"{standby.address},{leader.address}", "--credentials", credentials("service", "s3cret")))
    assert leader.reads()[0].headers["authorization"] == basic("service", "s3cret")["Authorization"]


@pytest.mark.parametrize("logins", [None, LOGINS], ids=["open", "guarded"])
def test_the_service_account_never_goes_to_an_unlisted_leader(serve, master, credentials, logins):
    unlisted = master(logins=logins)
    standby = master(logins=LOGINS, leader=unlisted.address)
    server = serve(standby.url, "--credentials", credentials("service", "s3cret"))
    assert "Credentials go only to the masters in SOURCE" in (failed if logins else loaded)(server).about
    server.get("/mesos/master/weights")
    assert {request.headers.get("authorization") for request in unlisted.requests} == {None}


def test_a_persons_password_never_goes_to_an_unlisted_leader(serve, master):
    unlisted = master(logins=LOGINS)
    server = serve(master(logins=LOGINS, leader=unlisted.address).url, "--auth", "mesos")
    assert server.login("service", "s3cret").status == 503
    assert {request.headers.get("authorization") for request in unlisted.requests} == {None}
