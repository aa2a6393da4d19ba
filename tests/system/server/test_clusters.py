"""`serve --clusters`: each cluster has its own routes, metrics, history and logins."""

import json
import shutil

import pytest

from harness import RECORDINGS, until
from mock_master import hang
from routes import USERS, moments
from visitor import Visitor, basic


@pytest.fixture
def clusters(tmp_path):
    def write(**tables):
        lines = [
            line
            for name, keys in tables.items()
            for line in [f"[clusters.{name}]", *(f"{key} = {json.dumps(value)}" for key, value in keys.items())]
        ]
        (file := tmp_path / "clusters.toml").write_text("\n".join(lines))
        return file

    return write


def within(server, name):
    return Visitor(f"{server.url}/c/{name}")


def listed(visitor, headers=None):
    return {
        one["name"]: (one["up"], one["agents"]) for one in visitor.get("/api/v1/clusters", headers).json()["clusters"]
    }


def test_each_has_every_route_and_its_label_and_one_that_hangs_holds_up_no_other(serve, master, clusters, tmp_path):
    shutil.copytree(RECORDINGS / "rule-owed", tmp_path / "saved")
    file = clusters(
        stuck={"source": master(answers={"*": hang}).url, "timeout": "1h"},
        prod={"source": master().url, "history": "history/prod", "agent_networks": []},
        old={"source": "saved"},
    )
    server = serve("--clusters", file, "--base-path", "/scope", env={"MESOS_MASTER": "ignored:5050"})
    prod = within(server, "prod")
    assert prod.metrics()['up{cluster="prod"}'] == 1
    assert [prod.get(path).status for path in ["/", "/agents", "/master", "/mesos/master/roles", "/no"]] == [
        200
    ] * 4 + [404]
    assert prod.get("/api/v1/summary").json()["agents"] == 19
    assert list(listed(server).items())[:2] == [("stuck", (False, None)), ("prod", (True, 19))]
    assert (server.get("/").status, server.get("/c/other/").status) == (200, 404)
    assert "/scope/c/NAME/" in server.get("/api/v1/summary").json()["error"]
    until(lambda: moments(tmp_path / "history/prod"), "a recorded read")

    metrics, text = server.metrics(), server.get("/metrics").text
    assert [metrics[f'up{{cluster="{name}"}}'] for name in ["stuck", "prod", "old"]] == [0, 1, 1]
    assert all('{cluster="' in name for name in metrics)
    assert text.count("# TYPE offerscope_agents ") == 1
    assert 'page="/scope/c/prod/findings?' in text


def test_a_password_reaches_only_its_own_cluster(serve, master, clusters):
    masters = {"prod": master(logins={"alice": "first"}), "staging": master(logins={"alice": "second"})}
    server = serve(
        "--clusters", clusters(**{name: {"source": one.url} for name, one in masters.items()}), "--auth", "mesos"
    )
    assert server.get("/").status == 200
    assert [server.get(path, basic("alice", "first")).status for path in ["/metrics", "/api/v1/clusters"]] == [401, 401]
    prod = within(server, "prod")
    assert prod.login("alice", "first").status == 303
    until(lambda: prod.get("/api/cluster").status == 200, "the cluster")
    assert listed(server, prod.headers) == {"prod": (True, 19)}
    assert 'cluster="staging"' not in server.get("/metrics", prod.headers).text
    refused = server.get("/c/staging/metrics", prod.headers)
    assert (refused.status, refused.headers["WWW-Authenticate"].split('"')[1]) == (401, "offerscope staging")
    password = basic("alice", "first")["Authorization"]
    assert password not in {request.headers.get("authorization") for request in masters["staging"].requests}


def test_a_login_of_our_own_is_good_for_all(serve, clusters, htpasswd):
    saved = {"source": str(RECORDINGS / "showcase")}
    server = serve("--clusters", clusters(a=saved, b=saved), "--auth", "htpasswd", "--htpasswd", htpasswd)
    assert [server.get(path).status for path in ["/", "/c/b/", "/metrics", "/api/clusters?query=0000"]] == [
        303,
        303,
        401,
        401,
    ]
    assert list(listed(server, basic("carol", USERS["carol"]))) == ["a", "b"]
    server.login("carol", USERS["carol"])
    assert [server.get(path).status for path in ["/", "/c/a/api/cluster", "/c/b/api/cluster"]] == [200] * 3


@pytest.mark.parametrize("flag", ["credentials", "token-file", "history", "marathon-credentials"])
def test_what_belongs_to_one_cluster_is_refused_as_a_flag(refusal, clusters, flag):
    assert f"Set {flag} in the table" in refusal("--clusters", clusters(a={"source": "127.0.0.1:1"}), f"--{flag}", "x")


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (['source = "127.0.0.1:1"', 'histroy = "h"'], ["line 4", "The nearest is history"]),
        (['source = "127.0.0.1:1"', 'interval = "soon"'], ["line 4", "interval", "such as 500ms"]),
        (['source = "127.0.0.1:1"', 'listen = "127.0.0.1:1"'], ["line 4", "give it as --listen"]),
        (["source = 127.0.0.1:1"], ["line 3", "near the key source"]),
        (['source = "127.0.0.1:1"', "[clusters.prod]"], ["line 4", "duplicate", "[clusters.prod]"]),
        (
            ['source = "127.0.0.1:1"', 'history = "h"', "[clusters.b]", 'source = "127.0.0.1:1"', 'history = "./h"'],
            ["line 5", "prod and b have the same history"],
        ),
        (['interval = "5s"'], ["line 2", "has no source"]),
        (['source = "nowhere"'], ["cluster prod", "no file or folder"]),
    ],
)
def test_a_mistake_names_its_line_and_key(refusal, tmp_path, lines, words):
    (file := tmp_path / "clusters.toml").write_bytes("\r\n".join(["\ufeff", "[clusters.prod]", *lines]).encode())
    message = refusal("--clusters", file)
    assert all(word in message for word in words), message
