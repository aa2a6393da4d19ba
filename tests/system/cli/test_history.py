"""A history of real Mesos: what it lists, and what each past moment gives."""

import json
import re
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest
from command import Command, exported_data, having
from recorded import SHOWCASE, TESTS, unpacked

from calls import constraint, constraints, launch, quota, scalars
from harness import Server, until
from lab import Cluster, Framework
from routes import WHOLE_TIMELINE

AGENTS = [
    {"hostname": f"node-{n}", "attributes": f"rack:r{n}", "resources": "cpus:4;mem:4096;disk:1000"} for n in (1, 2)
]
SECRET = {"labels": [{"key": "DB_PASSWORD", "value": "hunter2"}]}
RELEASED = TESTS / "fixtures/history-1"


class Incident:
    """Makes one change after another, each once the last is in the history, and keeps the verdicts of each."""

    def __init__(self, cli: Command, cluster: Cluster, folder) -> None:
        self.cli, self.cluster, self.folder = cli, cluster, folder
        self.events, self.verdicts = {}, {}

    def recorded(self, name: str, words: str) -> None:
        def found():
            return [one for one in self.cli.json("history", self.folder)["events"] if words in one["message"]]

        self.events[name] = until(found, f"an event that says {words}")[0]

    def step(self, name: str, words: str) -> None:
        self.recorded(name, words)
        self.verdicts[name] = verdicts(self.cli, self.cluster.url)

    def time(self, name: str) -> str:
        return self.events[name]["time"]


def verdicts(cli: Command, *source) -> dict:
    explained = cli.json("explain", *source)["explanations"]
    return {(one["framework"]["name"], one["role"]): one["agents"] for one in explained}


@pytest.fixture(scope="module")
def incident(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("history") / "new"
    with Cluster(AGENTS) as cluster:
        shop = Framework(cluster, "shop", ["web"])
        shop.accept("node-1", "web", launch("cart", scalars("web", cpus=1, mem=64), labels=SECRET))
        shop.rest()
        cluster.await_tasks(1)
        with Server(binary, cluster.url, "--history", folder, "--interval", "600ms") as server:
            story = Incident(Command(binary), cluster, folder)
            until(lambda: story.cli.json("history", folder)["recorded"], "a first read with nobody looking")
            shop.update(**constraints({"web": [[constraint("rack", "text_equals", "r9")]]}))
            story.step("typo", "r9")
            cluster.call("UPDATE_QUOTA", quota_configs=[quota("web", limits={"cpus": 1, "mem": 64})])
            story.step("limit", "Role web")
            shop.update({"name": "store"}, suppressed_roles=["web"])
            story.step("rename", "store")
            cluster.stop()
            until(lambda: server.metrics()["up"] == 0, "a read to fail")
            cluster.start()
            story.recorded("failover", "failed over")
            yield story


@pytest.mark.lab
def test_events_come_oldest_first_with_what_they_touch(cli, incident):
    events = cli.json("history", incident.folder)["events"]
    assert [one["time"] for one in events] == sorted(one["time"] for one in events)
    first = {one["topic"]: one for one in reversed(events)}
    assert (first["constraints"]["frameworks"], first["constraints"]["roles"]) == (["shop"], ["web"])
    assert first["quota"]["roles"] == ["web"]
    assert "the master could not be read" in first["gap"]["message"]
    assert first["constraints"]["time"] < first["quota"]["time"] < first["leader"]["time"]


@pytest.mark.lab
def test_since_and_until_bound_the_events(cli, incident):
    time = incident.time("limit")
    events = cli.json("history", incident.folder, "--since", time, "--until", time)["events"]
    assert {one["time"] for one in events} == {time}
    assert "after --until" in cli.error("history", incident.folder, "--since", "1m", "--until", "1h")


@pytest.mark.lab
@pytest.mark.parametrize("step", ["typo", "limit", "rename"])
def test_past_verdicts_are_those_of_the_time(cli, incident, step):
    assert verdicts(cli, incident.folder, "--at", incident.time(step)) == incident.verdicts[step]
    assert len({json.dumps(list(one.values())) for one in incident.verdicts.values()}) == 3


@pytest.mark.lab
def test_a_past_moment_can_be_saved_and_has_no_secret(cli, incident, tmp_path):
    saved = cli.snapshot(incident.folder, tmp_path, "--at", incident.time("typo"))
    assert verdicts(cli, saved) == incident.verdicts["typo"]
    everything = b"".join(unpacked(saved).values())
    assert b"DB_PASSWORD" in everything
    assert b"hunter2" not in everything


@pytest.mark.lab
def test_two_moments_are_compared(cli, incident):
    times = ["--at", incident.time("typo"), "--at", incident.time("limit")]
    changes = cli.json("diff", incident.folder, incident.folder, *times)["changes"]
    assert [one["topic"] for one in changes if one["topic"] != "findings"] == ["quota"]


@pytest.mark.lab
def test_only_its_owner_can_read_it(incident):
    modes = [stat.S_IMODE(path.stat().st_mode) for path in [incident.folder, incident.folder / "history.sqlite"]]
    assert modes == [0o700, 0o600]


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "history")


def test_a_history_of_format_1_opens_whole(cli, released):
    events = cli.json("history", released)["events"]
    assert events == json.loads((released / "events.json").read_text())["events"]
    typo = next(one["time"] for one in events if one["topic"] == "constraints")
    before = max(one["time"] for one in events if one["time"] < typo)
    offerable = [
        having({one["hostname"]: one for one in verdicts(cli, released, "--at", time)["jenkins", "ci"]}, "withheld")
        for time in [before, typo]
    ]
    assert len(offerable[0]) < len(offerable[1]) == 19


def test_a_newer_format_is_refused(cli, released):
    with closing(sqlite3.connect(released / "history.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    assert "has format 3" in cli.error("history", released)
    assert "Upgrade offerscope" in cli.error("summary", released)


@pytest.mark.parametrize(
    ("time", "words"), [("2001-01-01T00:00:00Z", "Its first is of"), ("yesterday-ish", "a duration ago such as 15m")]
)
def test_a_time_that_gives_no_read_is_explained(cli, released, time, words):
    assert words in cli.error("summary", released, "--at", time)


def test_at_needs_a_history(cli):
    assert "--at needs a history" in cli.error("summary", SHOWCASE, "--at", "15m")
    assert "there is no history" in cli.error("history", SHOWCASE)


def test_a_backup_is_a_history_and_overwrites_none(cli, released, tmp_path):
    assert cli.text("history", released, "--backup", tmp_path / "copy") == ""
    renamed = (tmp_path / "copy/history.sqlite").rename(tmp_path / "copy/monday.db")
    assert cli.json("history", renamed) == cli.json("history", renamed.parent) == cli.json("history", released)
    assert "already has a history" in cli.error("history", renamed, "--backup", released)


def test_task_messages_leave_a_history_only_when_they_may(cli, serve):
    folder, message = TESTS / "fixtures/history-1-messages", "ledger is locked"
    for command in ["history", "check"]:
        assert message in cli.text(command, folder)
        hidden = cli.text(command, folder, "--hide-task-messages")
        assert "billing failed" in hidden
        assert message not in hidden
    exported = exported_data(cli.text("export", folder, "-o", "-"))
    assert b"billing failed" in exported
    assert message.encode() not in exported
    assert b"hunter2" not in exported
    for flags in [[], ["--hide-task-messages"]]:
        server = serve(folder, *flags)
        replies = [server.get(path).everything for path in [WHOLE_TIMELINE, "/api/cluster?at=0s"]]
        # The service's name is a link, so a tag and a length may follow it.
        said = [(bool(re.search(r"(?s)billing.{0,2} failed", text)), message in text) for text in replies]
        assert said == [(True, not flags)] * 2
