"""Logs and usage, from the lab's real agents."""

import getpass
import json
import subprocess

import pytest

from calls import create, labelled, launch, launch_group, scalars, volume
from certificates import Certificates
from clusters.secured import secured
from harness import RECORDINGS, clean_environment, until
from lab import Cluster, Framework
from mock_master import STATE, hang, reply
from routes import loaded, query

pytestmark = pytest.mark.lab
LOOPBACK = ["--agent-networks", "127.0.0.0/8"]
LINES = 9000


@pytest.fixture(scope="module")
def scene():
    """Each framework runs a task that writes a log."""
    with secured() as scene:
        for name, role, labels in [("shop", "web", {"logs": LINES}), ("salary-run", "payroll", {"logs": 1})]:
            framework = scene.frameworks[name]
            framework.call("REVIVE")
            task = launch(
                name, scalars(role, cpus=1, mem=128), task_id={"value": f"{name}.log"}, labels=labelled(**labels)
            )
            framework.accept("node-2", role, task)
            framework.rest()
        scene.cluster.await_tasks(4)
        yield scene


@pytest.fixture
def logs(binary, scene, credentials):
    def command(*args, login="admin"):
        return [binary, "logs", scene.cluster.url, *args, "--credentials", credentials(login, f"{login}-password")]

    return command


def run(command):
    return subprocess.run(command, capture_output=True, text=True, env=clean_environment(), timeout=60)


def signed_in(server, name):
    visitor = server.visitor()
    visitor.login(name, f"{name}-password")
    loaded(visitor)
    return visitor


def ask(visitor, name, *fields):
    return visitor.get(f"/api/answer/{name}?{query(*fields)}").text


def test_a_log_is_printed_whole_and_as_text(logs):
    out = until(lambda: f"line {LINES} " in (out := run(logs("shop.log", *LOOPBACK)).stdout) and out, "the log")
    assert [line for line in out.splitlines() if line.startswith("line ")][:LINES] == [
        f"line {n + 1} of the log" for n in range(LINES)
    ]
    stderr = run(logs("shop.log", "--file", "stderr", *LOOPBACK)).stdout
    assert "\\u{1b}[31mwarning" in stderr and "año" in stderr and "\x1b" not in stderr
    assert run(logs("shop.log", "--file", "./logs//app.log", *LOOPBACK)).stdout == "not text: \ufffd\ufffd\n"


def test_the_logs_of_a_service_name_the_task_of_each_line(logs):
    command = logs("--service", "shop", *LOOPBACK)
    out = until(lambda: f"line {LINES} " in (out := run(command).stdout) and out, "the log")
    assert "shop.log: line 1 of the log" in out.splitlines()
    assert "salary-run" not in out


def test_following_prints_each_new_line_once(logs):
    command = ["timeout", "60", *logs("salary-run.log", "--follow", *LOOPBACK)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        so_far = run(logs("salary-run.log", *LOOPBACK)).stdout.count("line ")
        lines = (line for line in process.stdout if line.startswith("line "))
        seen = [next(lines) for _ in range(so_far + 3)]
        process.terminate()
    assert seen == [f"line {n + 1} of the log\n" for n in range(len(seen))]


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["shop.log"], "--agent-networks"),
        (["shop.log", "--agent-networks", "10.0.0.0/8"], "127.0.0.1, is outside --agent-networks"),
        (["shop.log", "--file", "nothing", *LOOPBACK], "no such file"),
        (["nobody", *LOOPBACK], "no task has the id or name nobody"),
        *[
            (["shop.log", "--file", path, *LOOPBACK], "is not a path within the sandbox")
            for path in ["../../../salary-run.log/runs/latest/stdout", "/slave/log", "logs/%2e%2e/%2E./x"]
        ],
    ],
)
def test_what_cannot_be_read_says_why(logs, args, said):
    done = run(logs(*args))
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


def test_a_person_gets_only_what_the_master_shows_them(serve, scene, logs):
    server = serve(scene.cluster.url, "--auth", "mesos", *LOOPBACK)
    admin, alice = signed_in(server, "admin"), signed_in(server, "alice")
    hidden_log = ("log", "salary-run.log", None, None, "stdout", None, None)
    everywhere = ("usage", None, None, None, None, None)
    assert "line 1 of the log" in ask(admin, *hidden_log)
    assert "salary-run.log" in ask(admin, *everywhere)

    assert "no task has the id" in ask(alice, *hidden_log)
    assert alice.get(f"/api/file?{query(*hidden_log[1:])}").status == 404
    assert "shop.log" in ask(alice, *everywhere[:-1], ["shop"])
    assert "shop.log" not in ask(alice, *everywhere[:-1], ["other"])
    assert "shop.log" in (usage := ask(alice, *everywhere)) and "salary" not in usage
    tasks = ask(alice, "tasks", 0, *[None] * 6, "")
    assert "shop.log" in tasks and "salary" not in tasks + ask(alice, "search", "run")
    assert run(logs("salary-run.log", *LOOPBACK, login="alice")).returncode == 2

    saved = alice.get(f"/api/file?{query('shop.log', None, None, 'logs/app.log', None, None)}")
    assert (saved.body, saved.headers["Content-Type"]) == (b"not text: \xff\xfe\n", "application/octet-stream")
    assert saved.headers["Content-Disposition"].startswith("attachment")


@pytest.fixture(scope="module")
def pods():
    """Only principals allowed any user may read a sandbox whose framework has left the agent."""
    rules = [{"principals": {"type": "ANY"}, "users": {"values": [getpass.getuser()]}}]
    acls = {"access_sandboxes": [*rules, {"principals": {"type": "ANY"}, "users": {"type": "NONE"}}]}
    resources = "cpus:4;mem:1024;disk:100;disk(db):100"
    agents = [{"hostname": name, "resources": resources} for name in ["one", "two"]]
    # The lab's agents use the master's authorizer.
    with Cluster(agents, {"acls": json.dumps(acls)}) as cluster:
        framework = Framework(cluster, "db", ["db"], user=getpass.getuser())
        disk = volume(scalars("db", disk=10)[0] | {"role": "db"}, "data")
        executor = {"type": "DEFAULT", "executor_id": {"value": "pod"}, "framework_id": framework.id}
        executor |= {"resources": scalars("db", cpus=0.1, mem=32, disk=10)}
        size, labels = [*scalars("db", cpus=1, mem=64), disk], labelled(logs=3, burns=20)
        framework.accept("one", "db", create([disk]), launch_group(["store"], size, executor, labels=labels))
        for number, ending in enumerate([{"ends": "TASK_FAILED 1 It broke"}, {}]):
            # An agent dies if it is given an id whose last executor has not ended yet.
            until(lambda: "again" not in live_executors(cluster), "the first run's end")
            labels = labelled(logs=100 * number + 100, **ending)
            framework.accept(
                "one", "db", launch("again", scalars("db", cpus=1, mem=64), task_id={"value": "again"}, labels=labels)
            )
            until(lambda: "again" in live_executors(cluster), "a run")
        labels = labelled(logs=1, ends="TASK_FAILED 0.5 It broke")
        framework.accept("two", "db", launch("gone", scalars("db", cpus=1, mem=64), labels=labels))
        framework.rest()
        yield cluster


def live_executors(cluster):
    frameworks = [one for agent in ["slave(1)", "slave(2)"] for one in cluster.get(f"{agent}/state")["frameworks"]]
    return [executor["id"] for framework in frameworks for executor in framework["executors"]]


def test_a_pods_log_and_volume_are_read_and_its_use_is_not_guessed(binary, serve, pods):
    def read(file):
        return run([binary, "logs", pods.url, "store", "--file", file, *LOOPBACK]).stdout

    until(lambda: "line 3 of the log" in read("stdout"), "the pod's log")
    assert read("data/kept.txt") == "kept in the volume\n"
    server = serve(pods.url, *LOOPBACK)
    loaded(server)
    assert "kept.txt" in ask(server, "files", "store", None, None, "data")
    # The reply starts with the sums of what was measured, and then counts executors and agents.
    usage = server.get(f"/api/answer/usage?{query(None, None, None, None, ['store'])}").body
    assert list(usage[:10]) == [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]


def test_an_earlier_run_of_an_id_has_its_own_log(serve, pods):
    server = serve(pods.url, *LOOPBACK)
    loaded(server)
    tasks = pods.get("master/state")["frameworks"][0]["completed_tasks"]
    ended = next(round(task["statuses"][-1]["timestamp"] * 1000) for task in tasks if task["id"] == "again")
    until(lambda: "line 200 of" in ask(server, "log", "again", None, None, "stdout", None, None), "the latest log")
    earlier = ask(server, "log", "again", None, [2 * ended], "stdout", None, None)  # A signed number is sent doubled.
    assert "line 100 of" in earlier and "line 200 of" not in earlier


def test_the_refusal_of_an_ended_tasks_sandbox_is_not_blamed_on_the_login(binary, pods):
    command = [binary, "logs", pods.url, "gone", *LOOPBACK]
    said = until(lambda: "403" in (said := run(command).stderr) and said, "the refusal")
    assert "access_sandboxes ACL allows any user" in said and "refuses this login" not in said


def with_agents_at(master, addresses):
    """Serves the showcase with each agent on loopback: at its own address, or else at a port that is closed."""
    state = json.loads(master.recorded(STATE))
    for agent in state["get_state"]["get_agents"]["agents"]:
        agent["pid"] = f"slave(1)@{addresses.get(agent['agent_info']['hostname'], addresses['*'])}"
    master.answers[STATE] = reply(200, json.dumps(state).encode())
    return master


def test_a_faulty_agent_costs_only_its_own_figures(serve, master, dead_address):
    path = "slave(1)/monitor/statistics"
    elsewhere = master()
    redirecting = master(answers={path: reply(307, headers={"Location": f"{elsewhere.url}/{path}"})})
    silent, sound = master(answers={path: hang}), master(answers={path: reply(200, b"[]")})
    addresses = {"web-1.example.com": redirecting, "web-2.example.com": silent, "web-3.example.com": sound}
    mesos = with_agents_at(master(), {name: one.address for name, one in addresses.items()} | {"*": dead_address})
    server = serve(mesos.url, *LOOPBACK)
    loaded(server)
    for _ in range(3):
        usage = ask(server, "usage", None, None, None, None, None)
    assert all(said in usage for said in ["HTTP 307", "did not answer in time", "cannot be reached", "web-3"])
    assert (elsewhere.requests, len(sound.requests), len(silent.requests)) == ([], 2, 1)


def usage_from(serve, mesos, *flags):
    server = serve(mesos.url, *LOOPBACK, *flags)
    loaded(server)
    return ask(server, "usage", None, None, ["web-1"], None, None)


@pytest.mark.parametrize(
    ("name", "is_trusted"),
    [("IP:127.0.0.1", True), ("DNS:web-1.example.com", True), ("DNS:web-2.example.com", False)],
)
def test_an_agents_certificate_is_for_its_address_or_its_hostname(serve, master, tmp_path, name, is_trusted):
    certificates = Certificates(tmp_path, name)
    agent = master(answers={"slave(1)/monitor/statistics": reply(200, b"[]")}, tls=certificates.context())
    mesos = with_agents_at(master(), {"*": agent.address})
    usage = usage_from(serve, mesos, "--agent-scheme", "https", "--ca-file", certificates.ca)
    assert (bool(agent.requests), "certificate is not trusted" in usage) == (is_trusted, not is_trusted)


def test_behind_https_an_agent_is_asked_in_plain_http_only_by_the_flag(serve, master, certificates):
    agent = master(answers={"slave(1)/monitor/statistics": reply(200, b"[]")})
    mesos = with_agents_at(master(tls=certificates.context()), {"*": agent.address})
    assert "--agent-scheme http" in usage_from(serve, mesos, "--ca-file", certificates.ca)
    assert agent.requests == []
    assert "agent-scheme" not in usage_from(serve, mesos, "--ca-file", certificates.ca, "--agent-scheme", "http")
    assert agent.requests


def test_no_agent_is_contacted_without_the_flag_or_for_a_saved_source(serve, master, tmp_path):
    agent = master()
    mesos = with_agents_at(master(), {"*": agent.address})
    (tmp_path / "state.json").write_bytes(json.dumps(serve(mesos.url).call("GET_STATE").json()).encode())
    assert agent.address in (tmp_path / "state.json").read_text()
    for server in [serve(mesos.url), serve(tmp_path / "state.json", *LOOPBACK)]:
        loaded(server)
        assert "--agent-networks" in ask(server, "usage", None, None, None, None, None)
    assert agent.requests == []


def test_one_task_of_a_large_cluster_has_its_statuses(serve, tmp_path):
    state = json.loads((RECORDINGS / f"showcase/{STATE}.json").read_text())
    tasks = state["get_state"]["get_tasks"]["tasks"]
    tasks += [
        tasks[0] | {"task_id": {"value": f"copy.{n}"}, "labels": labelled(serial=f"number-{n}")} for n in range(6000)
    ]
    (tmp_path / "state.json").write_text(json.dumps(state))
    server = serve(tmp_path / "state.json")
    assert "number-5999" in ask(server, "task", "copy.5999", None, None)
    assert "number-" not in server.get("/api/tasks").text
