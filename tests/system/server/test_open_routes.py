"""Only the health check, the login page and the static files answer a stranger."""

import re

import pytest

from harness import ROOT
from routes import CALLS, DATA, PAGES, PROXIED, USERS, loaded

METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE"]
DISGUISED = [
    "/nowhere", "/api/nowhere", "//api/cluster", "/api/cluster/", "/%61pi/cluster", "/api/cluster?at=failover",
    "/healthz/../api/cluster", "/login/../metrics", "/assets/../api/cluster", "/assets/x/..%2f..%2fapi%2fcluster",
    "/metrics;/healthz", "/metrics?/login",
]  # fmt: skip


def declared_routes():
    """From the router's source, so that a new route cannot be left out."""
    paths = re.findall(r'"(/[^"]*)"', (ROOT / "server/src/web/router.rs").read_text())
    assert {"/healthz", "/api/cluster"} <= set(paths)
    return [re.sub(r"\{.*?\}", "x", path) for path in paths]


@pytest.mark.parametrize("base", ["/", "/scope"])
@pytest.mark.parametrize("mode", ["mesos", "htpasswd", "header"])
def test_a_stranger_gets_nothing_else(serve, master, htpasswd, mode, base):
    mesos = master(logins=USERS if mode == "mesos" else None)
    options = {"htpasswd": ["--htpasswd", htpasswd], "header": ["--trusted-proxy", "127.0.0.1"]}.get(mode, [])
    server = serve(mesos.url, "--auth", mode, "--base-path", base, "--allow-host", "mesos.example", *options)
    member = server.visitor(headers={"X-Forwarded-User": "carol"})
    member.login("carol", USERS["carol"])
    loaded(member)
    asked = len(mesos.requests)

    paths = {*declared_routes(), *PAGES, *DATA, *PROXIED, *DISGUISED}
    replies = {(method, path): server.request(method, path) for path in paths for method in METHODS}
    replies |= {("POST", kind): server.call(kind) for kind in CALLS}
    opened = {path for (_, path), reply in replies.items() if reply.status < 300}
    assert opened == ({"/healthz"} if mode == "header" else {"/healthz", "/login"})
    assert [request for request, reply in replies.items() if reply.status >= 500] == []
    assert [request for request, reply in replies.items() if "example.com" in reply.everything] == []
    assert len(mesos.requests) == asked


def test_the_files_that_the_pages_name_are_open(guarded):
    server = guarded()
    member = server.visitor()
    member.login("carol", USERS["carol"])
    files = re.findall(r'(?:href|src)="(/assets/[^"]+)"', server.get("/login").text + member.get("/").text)
    assert {server.get(file).status for file in files} == {200}
