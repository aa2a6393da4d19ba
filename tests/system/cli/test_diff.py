import json

import pytest
from recorded import RECORDINGS, SHOWCASE, agent_in, framework_in, objects

from calls import minimum


@pytest.fixture
def changes(cli):
    def of(before, after, topic: str) -> list[tuple[str, str]]:
        listed = cli.json("diff", before, after)["changes"]
        return [(one["change"], one["message"]) for one in listed if one["topic"] == topic]

    return of


def mentions(changes: list[tuple[str, str]], words: str) -> list[str]:
    return [turn for turn, message in changes if words in message]


def test_a_source_equals_its_snapshot(cli, tmp_path):
    saved = cli.snapshot(SHOWCASE, tmp_path)
    assert cli.json("diff", saved, SHOWCASE) == {"changes": [], "not_compared": [], "warnings": []}
    assert cli.text("diff", saved, SHOWCASE) == "Nothing has changed.\n"


def test_a_failover_is_followed_by_name_though_every_id_differs(cli, changes):
    pair = SHOWCASE, RECORDINGS / "failover"
    assert cli.run("diff", *pair).returncode == 0
    # Each run of the lab schedules its maintenance a day after its own start.
    assert [message.split(" from ")[0] for _, message in changes(*pair, "agents")] == ["web-2.example.com: maintenance"]
    assert mentions(changes(*pair, "constraints"), "marathon has lost its constraints") == ["removed"] * 2
    assert mentions(changes(*pair, "verdicts"), "web/prod has gained 6 agents (from 5 to 11)") == ["added"]
    assert mentions(changes(*pair, "frameworks"), "jenkins") == ["removed"]
    assert mentions(changes(*pair, "findings"), "is not back since the failover") == ["added"] * 6
    assert mentions(changes(*pair, "findings"), "jenkins can be offered no agent") == ["removed"]


def test_an_agent_that_left_or_came(copy, changes):
    fewer = copy("showcase")
    with fewer.state() as state:
        state["get_agents"]["agents"].remove(agent_in(state, "burst-1"))
    assert mentions(changes(SHOWCASE, fewer, "agents"), "burst-1") == ["removed"]
    assert mentions(changes(fewer, SHOWCASE, "agents"), "burst-1") == ["added"]


def test_a_flipped_verdict_gives_its_cause(copy, changes):
    later = copy("showcase")
    with later.state() as state:
        agent_in(state, "web-1").update(active=False, deactivated=True)
    assert mentions(changes(SHOWCASE, later, "agents"), "web-1") == ["changed"]
    [message] = [message for _, message in changes(SHOWCASE, later, "verdicts") if "web/prod" in message]
    assert "lost 1 agent (from 5 to 4). Withheld now: web-1.example.com as not active" in message


def test_a_raised_limit_and_what_follows(copy, changes):
    later = copy("showcase").set_quota("batch", limit={"cpus": 20, "mem": 65536})
    assert mentions(changes(SHOWCASE, later, "quota"), "batch") == ["changed"]
    assert mentions(changes(SHOWCASE, later, "verdicts"), "spark-fine in role batch has gained 11") == ["added"]
    assert mentions(changes(SHOWCASE, later, "findings"), "Role batch is at its limit") == ["removed"]


def test_a_released_reservation(copy, changes):
    later = copy("showcase")
    with later.state() as state:
        for resource in agent_in(state, "db-4")["total_resources"]:
            if any(one.get("role") == "streaming" for one in objects(resource)):
                for field in ["role", "reservation", "reservations", "disk"]:
                    resource.pop(field, None)
    assert set(mentions(changes(SHOWCASE, later, "reservations"), "streaming")) == {"removed"}
    assert mentions(changes(SHOWCASE, later, "findings"), "kafka is gone") == ["removed"]


def test_what_one_side_lacks_is_not_called_a_change(cli):
    report = cli.json("diff", SHOWCASE, SHOWCASE / "master/slaves.json")
    assert report["changes"] == []
    assert {"Frameworks", "Quota and weights"} <= set(report["not_compared"])


@pytest.mark.parametrize("reply", ["master/state", "master/api/v1/GET_STATE"])
def test_an_assumption_is_not_called_a_change(cli, reply):
    """The lone reply is of the same moment, but shows neither quota nor suppression."""
    assert cli.json("diff", SHOWCASE, SHOWCASE / f"{reply}.json")["changes"] == []


def test_only_one_side_can_be_piped(cli):
    assert "only one SOURCE" in cli.error("diff", "-", "-")


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ("name", "ci-builds", "jenkins"),
        ("failover_timeout", 60, "failover timeout"),
        ("offer_filters", minimum("ci", cpus=4), "cpus:4"),
    ],
)
def test_a_changed_setting_is_one_change_and_no_new_finding(copy, changes, field, value, words):
    later = copy("showcase")
    with later.state() as state:
        framework_in(state, "jenkins")["framework_info"][field] = value
    assert mentions(changes(SHOWCASE, later, "frameworks"), words) == ["changed"]
    assert changes(SHOWCASE, later, "findings") == []


def test_a_moved_maintenance_window(copy, changes):
    later = copy("showcase")
    with later.edit("master/maintenance/schedule") as schedule:
        schedule["windows"][0]["unavailability"]["start"]["nanoseconds"] += 3600 * 10**9
    assert mentions(changes(SHOWCASE, later, "agents"), "web-2") == ["changed"]


def test_a_framework_replaced_under_its_name(copy, changes):
    later = copy("showcase")
    with later.state() as state:
        old = framework_in(state, "chronos")
        state["get_frameworks"]["completed_frameworks"].append(json.loads(json.dumps(old)))
        old["framework_info"]["id"]["value"] += "-again"
    assert mentions(changes(SHOWCASE, later, "frameworks"), "chronos")


def test_a_killed_task(copy, changes):
    later = copy("showcase")
    with later.state() as state:
        tasks = state["get_tasks"]
        [task] = [one for one in tasks["tasks"] if one["name"] == "resnet"]
        tasks["tasks"].remove(task)
        status = task["statuses"][-1] | {"state": "TASK_KILLED", "timestamp": task["statuses"][-1]["timestamp"] + 600}
        tasks["completed_tasks"].append(task | {"state": "TASK_KILLED", "statuses": [status]})
    assert mentions(changes(SHOWCASE, later, "tasks"), "resnet")


def test_a_side_that_cannot_be_taken_at_face_value_is_warned_of(cli, tmp_path):
    def warnings(*sides) -> str:
        return " ".join(cli.json("diff", *sides)["warnings"])

    assert "later side is a partial view" in warnings(RECORDINGS / "secured/admin", RECORDINGS / "secured/alice")
    assert "anonymized" in warnings(SHOWCASE, cli.snapshot(SHOWCASE, tmp_path, "--anonymize"))
    assert "different clusters" in warnings(SHOWCASE, RECORDINGS / "offers")
