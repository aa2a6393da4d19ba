"""The recorder under a wrong clock, lower limits, a full disk and a service account that is refused."""

import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import pytest

from harness import Server, tool, unavailable, until
from routes import WHOLE_TIMELINE, loaded, moments

DAY_MS = 86_400_000


@pytest.fixture
def clock(tmp_path_factory):
    """The variables that give a program a clock of its own, and the file that sets it."""
    tool("faketime", "faketime")
    [library] = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    file = tmp_path_factory.mktemp("clock") / "offset"

    def set_to(offset: str) -> None:
        file.with_suffix(".new").write_text(offset)
        file.with_suffix(".new").replace(file)

    set_to("+0")
    names = {"FAKETIME_TIMESTAMP_FILE": str(file), "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    return {"LD_PRELOAD": str(library), **names}, set_to


def test_a_clock_that_jumps_a_month_deletes_nothing_and_recording_resumes(serve, master, clock, tmp_path):
    variables, set_clock = clock
    server = serve(master().url, "--history", tmp_path, "--interval", "100ms", env=variables)
    before = until(lambda: (now := moments(tmp_path))[5:] and now, "some reads")
    set_clock("+31d")
    until(lambda: [time for time in moments(tmp_path) if time > before[-1] + DAY_MS][2:], "reads a month ahead")
    today = len([time for time in moments(tmp_path) if time < before[-1] + DAY_MS])
    set_clock("+0")
    until(lambda: moments(tmp_path)[today] < before[-1] + DAY_MS, "recording to resume")
    assert moments(tmp_path)[: len(before)] == before
    assert "clock has jumped ahead" in server.log


def test_the_history_in_memory_survives_a_step_back(serve, master, clock):
    variables, set_clock = clock
    server = serve(master().url, "--interval", "100ms", env=variables)
    until(lambda: loaded(server) and server.get("/api/cluster?at=0s").status == 200, "a first read")
    set_clock("-60")
    timeline = until(
        lambda: loaded(server) and b"clock went back" in (body := server.get(WHOLE_TIMELINE).body) and body,
        "recording to resume",
    )
    assert b"marathon" in timeline
    first, last = (server.get(f"/api/cluster?at={time}") for time in ["0s", "2099-01-01T00:00:00Z"])
    assert (first.status, last.status) == (200, 200)
    assert first.about != last.about


def test_a_lower_limit_deletes_only_with_the_flag(serve, master, tmp_path):
    mesos = master()
    flags = [mesos.url, "--history", tmp_path, "--interval", "100ms"]
    first = serve(*flags)
    before = until(lambda: (now := moments(tmp_path)) and now[-1] - now[0] > 2000 and now, "2 s of reads")
    first.stop()

    second = serve(*flags, "--history-keep", "1s")
    until(lambda: moments(tmp_path)[-1] > before[-1] + 2000, "2 s more")
    assert moments(tmp_path)[: len(before)] == before
    assert all("would delete" in said and "--history-trim" in said for said in [second.log, loaded(second).about])
    assert second.metrics()["history_up"] == 1
    second.stop()

    third = serve(*flags, "--history-keep", "1s", "--history-trim")
    assert before[0] not in moments(tmp_path)
    assert "--history-trim has deleted" in third.log
    until(lambda: "to stay within its limits" in third.log, "routine thinning to be logged")


@pytest.fixture
def small_disk(tmp_path):
    """A folder on a disk of 4 MiB, as seen from outside the namespace that it is mounted in."""
    mount = f"mount -t tmpfs -o size=4m none {tmp_path} && echo mounted && read _"
    command = [tool("unshare", "util-linux"), "--map-root-user", "--mount", "sh", "-c", mount]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            unavailable("this user may not make a mount namespace")
        yield Path(f"/proc/{holder.pid}/root{tmp_path}"), holder.pid


def fill(disk: Path) -> None:
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while filler.write(bytes(4096)):
            pass


def long_history(binary, url: str, folder: Path) -> Path:
    """A few reads, with their chart samples repeated back in time until the store has 1.5 MiB."""
    with Server(binary, url, "--history", folder, "--interval", "100ms"):
        until(lambda: moments(folder)[2:], "some reads")
    file = folder / "history.sqlite"
    with closing(sqlite3.connect(file, isolation_level=None)) as store:
        store.execute("CREATE TEMP TABLE earlier AS SELECT * FROM samples")
        store.execute("PRAGMA synchronous = OFF")
        while file.stat().st_size < 3 << 19:
            store.execute("UPDATE earlier SET time = time - 60000")
            store.execute("INSERT INTO samples SELECT * FROM earlier")
    return file


def test_trimming_frees_a_full_disk(binary, master, small_disk, tmp_path, tmp_path_factory):
    (disk, holder), mesos = small_disk, master()
    inside = tmp_path_factory.mktemp("inside") / "offerscope"
    inside.write_text(f'#!/bin/sh\nexec nsenter --target {holder} --user --mount --preserve-credentials {binary} "$@"')
    inside.chmod(0o700)
    flags, file = [mesos.url, "--history", tmp_path, "--interval", "10ms"], disk / "history.sqlite"
    shutil.copy(long_history(binary, mesos.url, inside.parent / "history"), file)
    with Server(inside, *flags) as server:
        until(lambda: server.metrics()["history_up"] == 1, "recording")
        fill(disk)
        until(lambda: server.metrics()["history_up"] == 0, "the disk to be full")
        assert "--history-trim" in loaded(server).about
    fill(disk)
    assert shutil.disk_usage(disk).free == 0

    with Server(inside, *flags, "--history-max", "1", "--history-trim") as server:
        assert "--history-trim has deleted" in server.log
        assert file.stat().st_size < 1 << 20
        reads = server.metrics()["reads_total"]
        until(lambda: server.metrics()["reads_total"] > reads + 3, "more reads")
        assert server.metrics()["history_up"] == 1


def test_a_refused_service_account_is_a_fault_of_the_history(serve, master, credentials, tmp_path):
    mesos, account = master(logins={"alice": "a", "bob": "b"}), credentials("service", "wrong")
    flags = ["--auth", "mesos", "--credentials", account, "--history", tmp_path / "history"]
    server = serve(mesos.url, *flags, "--history-readers", "alice", "--interval", "100ms")
    for name, words in [("alice", "service (401"), ("bob", "is not being recorded")]:
        visitor = server.visitor()
        assert visitor.login(name, name[0]).status == 303
        until(lambda visitor=visitor: visitor.metrics()["history_up"] == 0, "the fault")
        assert words in loaded(visitor).about
