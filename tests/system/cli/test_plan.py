"""`plan` and `explain --what-if`, on recordings. What they predict is carried out in the tests on live Mesos."""

import pytest
from recorded import RECORDINGS

SHOWCASE = RECORDINGS / "showcase"


def effects(plan):
    return {(one["framework"]["name"], one["role"]): one for one in plan["effects"]}


def what_if(cli, source, framework, role, query):
    return cli.json("explain", source, "--framework", framework, "--role", role, "--what-if", query)


def test_every_framework_role_has_an_effect_and_losers_come_first(cli):
    plan = cli.json("plan", SHOWCASE, "--role", "batch", "--guarantee", "cpus:220;mem:900000", "--limit", "")
    explained = cli.json("explain", SHOWCASE)["explanations"]
    assert set(effects(plan)) == {(one["framework"]["name"], one["role"]) for one in explained}
    changes = [one["after"]["agents"] - one["before"]["agents"] for one in plan["effects"]]
    assert changes[0] < 0 < max(changes)
    assert any(one["change"] == "added" and "training" in one["message"] for one in plan["findings"])


def test_a_loss_frees_the_quota_that_its_work_held(cli):
    reef = effects(cli.json("plan", SHOWCASE, "--lose", "web-4"))["reef", "batch"]
    assert reef["before"]["agents"] == 0 < reef["after"]["agents"]


def test_new_hosts_count_for_those_who_could_use_their_model(cli):
    all_effects = effects(cli.json("plan", SHOWCASE, "--add", "3", "--like", "gpu-1"))
    gained = {name for (name, _), one in all_effects.items() if one["after"]["agents"] == one["before"]["agents"] + 3}
    assert "training" in gained
    assert "marathon" not in gained


def test_a_volume_in_use_blocks_its_host(cli):
    plan = cli.json("plan", SHOWCASE, "--roll", "db-1, web-1")
    assert [(one["agent"], "Volume" in one["message"]) for one in plan["blocked"]] == [("db-1.example.com", True)]


def test_each_zone_is_lost_in_turn_with_the_same_result_as_alone(cli):
    groups = cli.json("plan", SHOWCASE, "--lose-any", "zone")["groups"]
    assert {group["survived"] for group in groups} == {True, False}
    for group in groups:
        lost = cli.json("plan", SHOWCASE, "--lose", f"zone:{group['name']}")["lost_work"]
        assert sum(one["tasks"] for one in lost) == group["tasks"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--lose", "web-1, nope-1 nope-2"], ["nope-1", "nope-2"]),
        (["--role", "batch", "--guarantee", "cpus:220"], ["below its guarantee", "--limit"]),
        (["--role", "web/prod", "--limit", "cpus:1"], ["top-level"]),
        (["--lose-any", "shelf"], ["shelf", "rack"]),
    ],
)
def test_a_wrong_plan_is_refused_with_its_cause(cli, flags, words):
    message = cli.error("plan", SHOWCASE, *flags)
    assert [word for word in words if word not in message] == []


def test_constraints_change_nothing_on_a_master_that_ignores_them(cli):
    old = RECORDINGS / "showcase-1.9.0"
    said = what_if(cli, old, "marathon", "web/prod", "if=0:rack:text_equals:nowhere")
    assert any("ignores constraints" in warning for warning in said["warnings"])
    assert any(agent["verdict"] == "offerable" for agent in said["agents"])
    assert "offer_constraints" not in said["calls"][0]["update_framework"]


@pytest.mark.parametrize("query", ["as=web/staging", "can=REGION_AWARE"])
def test_an_edit_that_leaves_a_role_says_so(cli, query):
    said = what_if(cli, SHOWCASE, "marathon", "web/prod", query)
    assert any("would leave role" in warning for warning in said["warnings"])


def test_the_constraints_of_a_framework_that_is_not_back_are_unknown(cli):
    said = what_if(cli, RECORDINGS / "failover", "hdfs", "storage", "awake=1")
    assert any("unknown until it subscribes" in warning for warning in said["warnings"])
