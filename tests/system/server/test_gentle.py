"""What the server costs the master. Every time in these tests is a least time, which a slow machine also keeps."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from harness import until
from mock_master import STATE, hang, reply, slow
from routes import loaded, walk
from visitor import basic

SHARE = 0.05
CREDIT_SECONDS = 2
LOGINS = {f"user-{n}": "password" for n in range(5)}


def poll_until_read(mesos, times, *visitors):
    def is_done():
        for visitor in visitors:
            visitor.get("/api/cluster")
        return len(mesos.reads()) >= times

    until(is_done, f"{times} reads")


def assert_within_budget(requests, seconds_each):
    for earlier, request in enumerate(requests):
        assert earlier * seconds_each <= SHARE * (request.at - requests[0].at + CREDIT_SECONDS + seconds_each)


def test_200_clients_cost_what_one_does(serve, master):
    def cost(clients):
        mesos = master()
        server = serve(mesos.url, "--interval", "1h")

        def visit(_):
            loaded(server)
            assert server.get("/api/tasks").status == server.get("/mesos/master/weights").status == 200

        with ThreadPoolExecutor(clients) as crowd:
            list(crowd.map(visit, range(clients)))
        assert len(mesos.reads()) == 1
        return sorted(request.endpoint for request in mesos.requests)

    assert cost(200) == cost(1)


def test_reads_are_five_seconds_apart_by_default(serve, master):
    mesos = master()
    poll_until_read(mesos, 2, serve(mesos.url))
    first, second = mesos.reads()
    assert second.at - first.at >= 5


def test_nothing_is_read_while_nobody_asks(serve, master):
    idle, busy = master(), master()
    unwatched, watched = (serve(mesos.url, "--interval", "100ms") for mesos in (idle, busy))
    assert idle.reads() == []
    until(lambda: unwatched.call("GET_STATE").status == 200, "a read")
    asked = len(idle.requests)
    for reads in range(1, 6):
        poll_until_read(busy, reads, watched)
        assert unwatched.get("/healthz").status == 200
    assert len(idle.requests) == asked


def test_proxied_reads_are_cached_too(serve, master):
    mesos = master()
    server = serve(mesos.url, "--interval", "1h")
    walk(server)
    asked = len(mesos.requests)
    walk(server)
    server.get("/mesos/master/state?fresh=1", {"Cache-Control": "no-cache"})
    assert len(mesos.requests) == asked


def test_a_proxied_read_is_repeated_after_the_interval(serve, master):
    mesos = master()
    server = serve(mesos.url, "--interval", "500ms")
    until(lambda: server.get("/mesos/master/weights") and len(mesos.reads("master/weights")) >= 3, "three reads")
    assert all(later.at - earlier.at >= 0.5 for earlier, later in pairwise(mesos.reads("master/weights")))


def test_all_identities_share_five_percent(serve, master):
    mesos = master(logins=LOGINS, answers={STATE: slow(0.06)})
    server = serve(mesos.url, "--auth", "mesos", "--interval", "1ms")
    visitors = [server.visitor() for _ in LOGINS]
    for visitor, login in zip(visitors, LOGINS.items(), strict=True):
        visitor.login(*login)
    poll_until_read(mesos, len(LOGINS), *visitors)
    assert_within_budget(mesos.reads(), 0.06)
    assert len({request.headers["authorization"] for request in mesos.reads()}) == len(LOGINS), "each has its turn"


def test_proxied_reads_come_out_of_the_same_budget(serve, master):
    costly = ["master/state", "master/slaves", "master/frameworks"]
    mesos = master(answers=dict.fromkeys([STATE, *costly], slow(0.08)))
    server = serve(mesos.url, "--interval", "1h")
    with ThreadPoolExecutor(len(costly)) as scripts:
        assert set(scripts.map(lambda path: server.get(f"/mesos/{path}").status, costly)) == {200}
    assert_within_budget([request for request in mesos.requests if request.endpoint in mesos.answers], 0.08)


def test_a_read_that_times_out_is_paid_for(serve, master):
    """A master that is too slow to answer in time is still working."""
    mesos = master(answers={STATE: hang})
    poll_until_read(mesos, 2, serve(mesos.url, "--interval", "1ms", "--timeout", "300ms"))
    assert_within_budget(mesos.reads(), 0.25)


@pytest.mark.parametrize(("mebibytes", "reads"), [(1, 3), (64, 2)])
def test_snapshots_beyond_max_kept_are_dropped(serve, master, mebibytes, reads):
    mesos = master(logins=LOGINS)
    bulky = json.loads(mesos.recorded(STATE)) | {"ballast": random.Random(0).randbytes(700_000).hex()}
    mesos.answers[STATE] = reply(200, json.dumps(bulky).encode())
    server = serve(mesos.url, "--auth", "mesos", "--interval", "1h", "--max-kept", mebibytes)
    for name in ["user-0", "user-1", "user-0"]:
        script = server.visitor(headers=basic(name, LOGINS[name]))
        until(lambda script=script: script.metrics()["up"], "a good read")
    assert len(mesos.reads()) == reads
