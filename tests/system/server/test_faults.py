"""A failing master leaves the last good data, with the reason, and needs no help to be read again."""

import pytest

from harness import until
from mock_master import DEBUG, STATE, cut_short, hang, padded, reply, trickle
from routes import CALLS, SHOWCASE_AGENTS, failed, loaded

HTML = {"Content-Type": "text/html"}
FAULTS = {
    "hang": ({STATE: hang}, "timed out"),
    "trickle": ({STATE: trickle}, "timed out"),
    "cut reply": ({STATE: cut_short}, "cut its reply short"),
    "no reply": ({"*": lambda exchange: None}, "cut its reply short"),
    "503": ({"*": reply(503, b"No leader elected")}, "answers 503"),
    "HTML error": ({"*": reply(502, b"<html>Bad Gateway</html>", HTML)}, "HTTP error 502"),
    "HTML page": ({"*": reply(200, b"<html>Sign in</html>", HTML)}, "is a web page"),
    "empty object": ({STATE: reply(200, b"{}")}, "Check that this is a Mesos master"),
    "broken gzip": (
        {STATE: reply(200, b"\x1f\x8b\x08nonsense", {"Content-Encoding": "gzip"})},
        "the reply to GET_STATE",
    ),
    "large reply": ({STATE: padded(2, packed=False)}, "--max-reply"),
    "gzip bomb": ({STATE: padded(8, packed=True)}, "--max-reply"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_last_good_data_outlasts(serve, master, fault):
    answers, reason = FAULTS[fault]
    mesos = master()
    deadline = ["--timeout", "1s"] if reason == "timed out" else []
    server = serve(mesos.url, "--interval", "100ms", "--max-reply", "1", *deadline)
    good = loaded(server)

    mesos.from_next_read(answers)
    stale = failed(server)
    assert (stale.status, stale.body) == (200, good.body)
    assert reason in stale.about
    assert reason in server.log
    assert server.metrics()["agents"] == SHOWCASE_AGENTS
    assert (server.get("/api/tasks").status, server.get("/healthz").status) == (200, 200)
    assert server.call("GET_STATE").status == 502, "a script cannot tell that a reply is stale"

    mesos.recording, mesos.answers = "awkward", {}
    recovered = loaded(server)
    assert recovered.body != good.body
    assert reason not in recovered.about


def test_a_master_that_is_down_at_the_start_is_waited_for(serve, master):
    mesos = master(answers={"*": reply(503)})
    server = serve(mesos.url, "--interval", "100ms")
    assert failed(server).status == 502
    assert "agents" not in server.metrics()
    mesos.answers = {}
    loaded(server)


@pytest.mark.parametrize("endpoint", [DEBUG, "master/roles", "master/flags", "metrics/snapshot"])
def test_one_refused_endpoint_spoils_only_itself(serve, master, endpoint):
    mesos = master(answers={endpoint: reply(403)})
    server = serve(mesos.url, "--interval", "100ms")
    loaded(server)
    assert server.metrics()["agents"] == SHOWCASE_AGENTS
    assert server.get(f"/mesos/{endpoint}").status == 403
    mesos.answers = {}
    until(lambda: server.get(f"/mesos/{endpoint}").status == 200, "the endpoint to be read again")


def test_a_bomb_in_a_lesser_endpoint_is_not_passed_on(serve, master):
    bombed = [DEBUG, "master/weights"]
    server = serve(master(answers=dict.fromkeys(bombed, padded(8, packed=True))).url, "--max-reply", "1")
    loaded(server)
    assert [server.get(f"/mesos/{endpoint}").status for endpoint in bombed] == [502, 502]


@pytest.mark.parametrize("status", [401, 403, 404, 405])
def test_v0_stands_in_for_a_locked_v1(serve, master, status):
    def capacity(mesos):
        server = serve(mesos.url)
        loaded(server)
        return {name: value for name, value in server.metrics().items() if name.startswith(("agents", "resources"))}

    locked = master(answers={f"master/api/v1/{kind}": reply(status) for kind in CALLS})
    assert capacity(locked) == capacity(master())
    assert locked.reads("master/state")
