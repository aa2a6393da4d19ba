"""`/api/v1/` gives what the commands print with --json, to the same people that the pages show it to."""

import json
import subprocess
from urllib.parse import urlencode

import jsonschema
import pytest

from harness import RECORDINGS, ROOT, clean_environment, until
from visitor import basic

SHOWCASE = RECORDINGS / "showcase"
HISTORY = ROOT / "tests/fixtures/history-1"
HIDDEN = ("payroll", "salary-run")

QUESTIONS = [
    ("summary", {}),
    ("agents", {}),
    ("frameworks", {}),
    ("roles", {}),
    ("reservations", {}),
    ("services", {}),
    ("tasks", {"state": "all"}),
    ("explain", {}),
    ("explain", {"framework": "jenkins", "agent": "web-1"}),
    ("explain", {"framework": "jenkins", "role": "ci", "what-if": "if=0:rack:exists:"}),
    ("fit", {"role": "analytics", "resources": "cpus:8;mem:32GiB"}),
    ("plan", {"role": "batch", "limit": "none", "lose": "zone:east-a"}),
    ("plan", {"roll": "rack:r1"}),
    ("plan", {"lose-any": "zone"}),
    ("check", {"ignore": "odd_attribute,quota_unmet"}),
]


def printed(binary, command, source, flags):
    words = [binary, command, source, "--json", *(f"--{flag}={value}" for flag, value in flags.items())]
    done = subprocess.run(words, capture_output=True, env=clean_environment(), check=False)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def ask(visitor, command, flags=None, **options):
    reply = visitor.get(f"/api/v1/{command}?{urlencode(flags or {})}", **options)
    assert reply.headers["content-type"] == "application/json"
    return reply.status, json.loads(reply.body)


def assert_described(description, command, answer):
    schema = description["paths"][f"/{command}"]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
    jsonschema.validate(answer, schema | {"components": description["components"]})


def test_every_answer_is_the_commands_own_and_is_as_described(binary, serve):
    server = serve(SHOWCASE)
    _, description = ask(server, "openapi.json")
    for command, flags in QUESTIONS:
        answer = printed(binary, command, SHOWCASE, flags)
        assert ask(server, command, flags) == (200, answer), command
        assert_described(description, command, answer)
        named = {one["name"] for one in description["paths"][f"/{command}"]["get"]["parameters"]}
        assert {*flags, "at"} <= named
    assert set(description["paths"]) == {f"/{command}" for command, _ in QUESTIONS} | {
        "/history",
        "/usage",
        "/clusters",
    }
    assert ask(server, "clusters")[1]["clusters"][0] | {"name": ""} == {"name": "", "up": True, "agents": 19}
    with pytest.raises(jsonschema.ValidationError):
        assert_described(description, "summary", {"agents": "many"})


def test_so_are_a_history_and_its_moments(binary, serve):
    server, events = serve(HISTORY), printed(binary, "history", HISTORY, {})
    assert events["events"]
    assert ask(server, "history") == (200, events)
    hours = printed(binary, "usage", HISTORY, {"by": "role"})
    assert hours["usage"]
    assert ask(server, "usage", {"by": "role"}) == (200, hours)
    assert_described(ask(server, "openapi.json")[1], "usage", hours)
    then = {"at": events["recorded"]["from"]}
    for command in ["summary", "check", "explain"]:
        assert ask(server, command, then) == (200, printed(binary, command, HISTORY, then))
    assert ask(server, "check", then) != ask(server, "check")
    assert ask(server, "summary", {"at": "2001-01-01T00:00:00Z"})[0] == 404


def test_a_bad_question_is_refused_in_json(serve):
    server = serve(SHOWCASE)
    refusals = [
        ("explain", {"framework": "jenkns"}, 404, "jenkins"),
        ("fit", {"role": "batch"}, 400, "not provided: resources"),
        ("fit", {"role": "bacth", "resources": "cpus:1"}, 400, "add new-role=true"),
        ("plan", {"roll": "web-1", "lose": "web-2"}, 400, "cannot be used with"),
        ("tasks", {"state": "sleepy"}, 400, "ended_badly"),
        ("summary", {"at": "soon"}, 400, "03:12"),
        ("history", {}, 404, "no history"),
        ("diff", {}, 404, "no such command"),
    ]
    refusals += [("check", {flag: "x"}, 400, "There are: ignore, at") for flag in ["watch", "credentials", "source"]]
    for command, flags, status, words in refusals:
        got, body = ask(server, command, flags)
        assert (got, list(body)) == (status, ["error"])
        assert words in body["error"]
    assert ask(server, "fit", {"role": "bacth", "resources": "cpus:1", "new-role": "true"})[0] == 200
    assert ask(serve(SHOWCASE / "master/slaves.json"), "frameworks")[0] == 422


def test_a_master_that_has_gone_is_no_answer(serve, master):
    mesos = master()
    server = serve(mesos.url, "--interval", "100ms")
    assert ask(server, "check")[0] == 200
    mesos.server_close()
    until(lambda: ask(server, "check")[0] == 502, "the loss of the master to show")
    assert ask(server, "clusters")[1]["clusters"][0]["up"] is False


@pytest.mark.lab
def test_alice_learns_nothing_that_the_master_hides_from_her(serve, secured_scene):
    server = serve(secured_scene.cluster.url, "--auth", "mesos")
    admin, alice = (basic(name, f"{name}-password") for name in ["admin", "alice"])
    questions = [(command, {}) for command in ["summary", "agents", "frameworks", "roles", "reservations", "explain"]]
    questions += [("tasks", {"state": "all"}), ("check", {}), ("history", {}), ("clusters", {})]
    questions += [("fit", {"role": "web", "resources": "cpus:99"}), ("plan", {"role": "web", "guarantee": "cpus:99"})]
    questions += [("explain", {"framework": "nobody"}), ("tasks", {"role": "nobody"}), ("roles", {"at": "0s"})]

    def said(login):
        answers = [ask(server, command, flags, headers=login) for command, flags in questions]
        assert [status for status, _ in answers[:12]] == [200] * 12
        return json.dumps(answers)

    to_admin, to_alice = said(admin), said(alice)
    assert ("payroll" in to_admin, "shop" in to_alice) == (True, True)
    assert [word for word in HIDDEN if word in to_alice] == []
    assert ask(server, "summary") == (401, {"error": "Give a name and password with HTTP Basic."})
    assert ask(server, "summary", headers=basic("alice", "wrong"))[0] == 401
