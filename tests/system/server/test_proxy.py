"""`/mesos/` passes on a fixed list of reads, and nothing of the caller's."""

import json

import pytest

from lab import CALLS as RECORDED_CALLS
from lab import READS
from routes import CALLS, SHOWCASE_AGENTS, walk

V1 = "/mesos/master/api/v1"


@pytest.fixture
def mesos(master):
    """Fails the test if the master was sent anything but the listed reads."""
    mesos = master()
    yield mesos
    reads = {("GET", f"/{path}", b"") for path in [*READS, "metrics/snapshot?timeout=5secs"]}
    reads |= {("POST", "/master/api/v1", b'{"type":"%s"}' % kind.encode()) for kind in [*CALLS, "SUBSCRIBE"]}
    assert {(request.method, request.target, request.body) for request in mesos.requests} <= reads
    assert "smuggled" not in str(mesos.requests)


@pytest.fixture
def server(serve, mesos):
    return serve(mesos.url, "--interval", "1h")


def test_every_listed_read_is_passed_on(server, mesos):
    replies = walk(server)
    assert {replies[f"/mesos/{path}"].status for path in [*READS, "master/health"]} == {200}
    assert [replies[kind].json()["type"] for kind in RECORDED_CALLS] == RECORDED_CALLS
    assert replies["/mesos/master/roles"].json() == json.loads(mesos.recorded("master/roles"))
    assert len(server.get("/mesos/slaves", {"Accept-Encoding": "identity"}).json()["slaves"]) == SHOWCASE_AGENTS


def test_no_other_method_gets_through(server):
    for method in ["POST", "PUT", "PATCH", "DELETE", "OPTIONS"]:
        for path in READS:
            assert server.request(method, f"/mesos/{path}", "smuggled").status == 405, (method, path)
    for method in ["GET", "PUT", "DELETE"]:
        assert server.request(method, V1, '{"type":"GET_STATE"}').status == 405


def test_no_other_call_gets_through(server):
    for kind in ["TEARDOWN", "UPDATE_QUOTA", "READ_FILE", "SUBSCRIBE", "GET_FLAGS", "get_state", "GET_STATE/../x"]:
        assert server.call(kind).status == 403, kind
    for body in ["", "{}", "type=GET_STATE", '{"type":"GET_STATE","type":"TEARDOWN"}', '{"type":"GET_STATE"}{}']:
        assert server.request("POST", V1, body).status == 400, body
    assert server.request("POST", V1, '{"type":"GET_STATE"}' + " " * 20_000).status == 413


def test_a_callers_body_headers_and_query_are_dropped(server):
    headers = dict.fromkeys(["X-HTTP-Method-Override", "Cookie", "Authorization", "User-Agent", "Accept"], "smuggled")
    body = '{"type":"GET_AGENTS","teardown":{"framework_id":{"value":"smuggled"}}}'
    assert server.request("POST", f"{V1}?smuggled", body, headers).json()["type"] == "GET_AGENTS"
    reply = server.request("GET", "/mesos/master/state?jsonp=smuggled", "smuggled", headers)
    assert reply.headers["Content-Type"] == "application/json"
    assert len(reply.json()["slaves"]) == SHOWCASE_AGENTS


def test_no_path_leads_off_the_list(server, master):
    bystander = master()
    paths = [
        "master/teardown", "master/reserve", "files/read?path=/master/log", "logging/toggle?level=3", "",
        "master/api/v1/scheduler", "master/api/v1/GET_STATE", "master/state/../teardown", "master/state/..%2fteardown",
        "master/state/%2e%2e/teardown", "master/state%3fjsonp=x", "master/state;x", "master/state%00",
        "master/state%20HTTP/1.1%0d%0a", "../mesos/master/state", "master\\state",
        f"/{bystander.address}/master/state", f"{bystander.url}/master/state", f"@{bystander.address}/master/state",
    ]  # fmt: skip
    for path in paths:
        for method in ["GET", "POST"]:
            assert server.request(method, f"/mesos/{path}").status in (404, 405), (method, path)
    assert server.get("/mesos/master/state", {"Host": bystander.address}).status == 200
    assert server.get("/mesos/master/redirect").headers["Location"].startswith("/mesos/")
    assert bystander.requests == []


def test_proxy_variables_are_ignored(serve, mesos, master):
    bystander = master()
    variables = dict.fromkeys(["http_proxy", "HTTP_PROXY", "ALL_PROXY"], bystander.url)
    server = serve(mesos.url, env=variables | {"NO_PROXY": "", "no_proxy": ""})
    assert server.get("/mesos/master/roles").status == 200
    assert bystander.requests == []
