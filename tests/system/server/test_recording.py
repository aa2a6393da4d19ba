"""The recorder through crashes, damage and rivals, and who may see what it has."""

import json
import random
import subprocess
import time

import pytest

from harness import clean_environment, until
from lab import LATEST
from routes import WHOLE_TIMELINE, loaded, moments
from scene import small

pytestmark = pytest.mark.lab
PAST = [f"/api/{route}at=0s" for route in ["cluster?", "tasks?", "snapshot?"]]


@pytest.fixture(scope="module")
def cluster():
    with small({"one": "cpus:2", "two": "cpus:2"}, LATEST, None) as scene:
        yield scene.cluster


@pytest.fixture
def run(binary):
    def answer(*args: object) -> dict:
        done = subprocess.run([binary, *map(str, args), "--json"], capture_output=True, env=clean_environment())
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return answer


@pytest.fixture
def record(serve, cluster, tmp_path):
    return lambda *args: serve(cluster.url, "--history", tmp_path, "--interval", "10ms", *args)


def test_no_kill_loses_a_read_that_was_written(record, run, tmp_path):
    draw, seen = random.Random(1), []
    for _ in range(20):
        server = record()
        seen = until(lambda seen=seen: (now := moments(tmp_path))[len(seen) :] and now, "one more read")
        time.sleep(draw.uniform(0, 0.6))
        server.process.kill()
        server.process.wait()
        assert run("summary", tmp_path)["agents"] == 2
        assert moments(tmp_path)[: len(seen)] == seen
        seen = moments(tmp_path)
    gaps = [one for one in run("history", tmp_path)["events"] if one["topic"] == "gap"]
    assert sum("offerscope was not running" in one["message"] for one in gaps) == 19


def test_a_second_recorder_is_refused(record, refusal, cluster, tmp_path):
    record()
    assert "being recorded by another offerscope" in refusal(cluster.url, "--history", tmp_path)


def test_another_cluster_is_refused(record, refusal, master, tmp_path):
    server = record()
    until(lambda: moments(tmp_path), "a read")
    server.stop()
    before = moments(tmp_path)
    assert "is of another cluster" in refusal(master().url, "--history", tmp_path)
    assert moments(tmp_path) == before


def test_a_damaged_file_is_left_alone_and_the_dashboard_goes_on(record, tmp_path):
    file = tmp_path / "history.sqlite"
    file.write_bytes(rubbish := random.Random(1).randbytes(20000))
    server = record()
    assert "is damaged" in loaded(server).about
    assert server.metrics()["history_up"] == 0
    assert file.read_bytes() == rubbish


def test_without_the_flag_nothing_is_read_unasked_and_reads_are_remembered(serve, cluster):
    server = serve(cluster.url, "--interval", "1h")
    assert b"has no read yet" in server.get(WHOLE_TIMELINE).body
    live = loaded(server)
    past = until(lambda: (reply := server.get("/api/cluster?at=0s")).status == 200 and reply, "the read to be kept")
    assert past.body == live.body


def test_only_listed_principals_see_what_the_service_account_saw(serve, secured_scene, credentials, tmp_path):
    account, folder = credentials("admin", "admin-password"), tmp_path / "history"
    flags = ["--auth", "mesos", "--credentials", account, "--history", folder, "--history-readers", "admin"]
    server = serve(secured_scene.cluster.url, *flags)
    until(lambda: moments(folder), "a read with nobody signed in")

    def shown_to(name: str) -> list[str]:
        visitor = server.visitor()
        assert visitor.login(name, f"{name}-password").status == 303
        until(lambda: visitor.get(PAST[0]).status == 200, "a past moment")
        return [visitor.get(path).everything for path in [WHOLE_TIMELINE, *PAST]]

    assert sum("payroll" in text or "salary-run" in text for text in shown_to("admin")) == 4
    of_alice = shown_to("alice")
    assert "shop" in of_alice[0]
    assert not any("payroll" in text or "salary-run" in text for text in of_alice)
    assert {server.get(path).status for path in [WHOLE_TIMELINE, *PAST]} == {401}


def test_recording_under_mesos_logins_needs_a_service_account(refusal, cluster, tmp_path):
    assert "needs a service account" in refusal(cluster.url, "--auth", "mesos", "--history", tmp_path)
