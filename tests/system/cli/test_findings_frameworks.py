"""Findings about frameworks and their work: where each fires, and its nearest miss."""

import pytest
from command import about
from recorded import RECORDINGS, SHOWCASE, agent_in, framework_in

FAILOVER = RECORDINGS / "failover"
OPERATIONS = "master/api/v1/GET_OPERATIONS"


def owners(findings: list[dict]) -> list[str]:
    return [finding["frameworks"][0] for finding in findings]


def test_no_offers_whatever_the_cause(cli):
    findings = cli.findings(SHOWCASE, "no_offers")
    assert owners(findings) == ["jenkins", "reef", "spark-fine"]
    assert about(findings[0]) == ("error", ["jenkins"], ["ci"], [])
    assert "os == ubuntu-22.04 and rack =~ r.*" in findings[0]["remedy"]


def test_no_offers_spares_a_suppressed_role(cli, copy):
    assert owners(cli.findings(copy("showcase").set_suppressed("jenkins", "ci"), "no_offers")) == ["reef", "spark-fine"]


def test_no_offers_spares_a_framework_that_only_waits_for_anothers_offer(cli):
    assert cli.findings(RECORDINGS / "offers", "no_offers") == []


def test_framework_not_back_with_all_it_holds(cli):
    findings = cli.findings(FAILOVER, "framework_not_back")
    assert owners(findings) == ["cassandra", "hdfs", "reef", "spark-coarse", "spark-fine", "training"]
    assert about(findings[1]) == ("warning", ["hdfs"], ["storage"], ["db-1", "db-2"])
    totals = [sum(one["amounts"].get(name, 0) for one in findings) for name in ["cpus", "mem", "disk", "gpus"]]
    assert totals == [63, 285432, 1600000, 4]


def test_framework_not_back_ends_once_it_has_subscribed(cli, copy):
    source = copy("failover")
    with source.state() as state:
        framework_in(state, "hdfs").update(recovered=False, active=True, connected=True)
    assert "hdfs" not in owners(cli.findings(source, "framework_not_back"))


def test_framework_disconnected_while_holding_resources(cli, copy):
    source = copy("showcase")
    with source.state() as state:
        framework_in(state, "training").update(active=False, connected=False)
    [finding] = cli.findings(source, "framework_disconnected")
    assert about(finding) == ("warning", ["training"], ["ml"], ["gpu-1"])
    assert finding["amounts"] == {"cpus": 16, "mem": 131072, "gpus": 4}


@pytest.mark.parametrize("source", [SHOWCASE, FAILOVER], ids=["airflow holds nothing", "recovered"])
def test_framework_disconnected_spares(cli, source):
    assert cli.findings(source, "framework_disconnected") == []


def test_idle_executor_warns_when_it_blocks_someone(cli):
    [finding] = cli.findings(SHOWCASE, "idle_executor")
    assert about(finding) == ("warning", ["reef"], ["batch"], ["web-4"])
    assert finding["amounts"] == {"cpus": 6, "mem": 16384}


def test_idle_executor_only_informs_otherwise(cli, copy):
    [finding] = cli.findings(copy("showcase").set_quota("batch", limit={}), "idle_executor")
    assert finding["severity"] == "info"


def test_idle_executor_spares_one_with_a_task(cli, copy):
    source = copy("showcase")
    with source.state() as state:
        tasks = state["get_tasks"]
        [task] = [one for one in tasks["completed_tasks"] if one["name"] == "request"]
        tasks["completed_tasks"].remove(task)
        tasks["tasks"].append(task | {"state": "TASK_RUNNING", "status_update_state": "TASK_RUNNING"})
    assert cli.findings(source, "idle_executor") == []


def test_orphan_operation_shows_the_bare_id(cli):
    findings = cli.findings(FAILOVER, "orphan_operation")
    assert [(one["severity"], one["agents"]) for one in findings] == [("info", ["web-8.example.com"])] * 2
    assert [owner[-5:] for owner in owners(findings)] == ["-0004"] * 2
    assert "RESERVE operation reserve-cache" in findings[1]["message"]
    assert "FINISHED" in findings[1]["message"]


def test_orphan_operation_warns_while_pending_and_spares_an_operators(cli, copy):
    source = copy("failover")
    with source.edit(OPERATIONS) as reply:
        pending, by_operator = reply["get_operations"]["operations"]
        pending["latest_status"]["state"] = "OPERATION_PENDING"
        del by_operator["framework_id"]
    assert [one["severity"] for one in cli.findings(source, "orphan_operation")] == ["warning"]


def test_orphan_operation_spares_those_of_a_known_framework(cli):
    assert cli.findings(SHOWCASE, "orphan_operation") == []


def test_stuck_drain_names_the_task(cli):
    [finding] = cli.findings(SHOWCASE, "stuck_drain")
    assert about(finding) == ("warning", ["marathon"], ["web/prod"], ["web-5"])
    assert "stubborn-checkout.10" in finding["message"]


@pytest.mark.parametrize(("grace_seconds", "findings"), [(1, 1), (3600, 0)])
def test_stuck_drain_waits_for_the_grace_period(cli, copy, grace_seconds, findings):
    source = copy("showcase")
    with source.state() as state:
        agent_in(state, "web-5")["drain_info"]["config"]["max_grace_period"] = {"nanoseconds": grace_seconds * 10**9}
    assert len(cli.findings(source, "stuck_drain")) == findings


def test_odd_attribute_for_numbers_and_repeats(cli):
    findings = {one["message"].split()[1]: about(one) for one in cli.findings(SHOWCASE, "odd_attribute")}
    assert findings == {
        "os": ("warning", ["jenkins", "marathon"], ["ci", "web/prod"], ["legacy-1"]),
        "rack": ("info", ["jenkins"], ["ci"], ["legacy-1"]),
        "class": ("info", ["marathon"], ["web/prod", "web/staging"], ["legacy-1"]),
    }


def test_odd_attribute_spares_what_no_constraint_reads(cli):
    assert cli.findings(RECORDINGS / "showcase-1.9.0", "odd_attribute") == []


def test_odd_attribute_spares_a_repeat_that_changes_no_answer(cli, copy):
    source = copy("showcase")
    with source.state() as state:
        for attribute in agent_in(state, "legacy-1")["agent_info"]["attributes"]:
            if attribute["name"] == "class":
                attribute["text"]["value"] = "general"
    assert [one["message"].split()[1] for one in cli.findings(source, "odd_attribute")] == ["os", "rack"]
