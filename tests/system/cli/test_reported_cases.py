"""Small inputs that rebuild situations from Mesos's public bug reports."""

import json

import pytest
from command import gates
from recorded import STATE, TESTS, Copy, agent_in

from mock_master import MockMaster, reply

CASES = TESTS / "fixtures/cases"


def test_decline_filters_are_named_as_the_likely_cause(cli):
    said = cli.text("explain", CASES / "decline-filters-hidden", "--framework", "shop")
    assert "Role * has 2 decline filters in force, on 2 agents, which is the likely cause" in said
    assert "can be offered all" not in said


@pytest.mark.parametrize("has_quota", [True, False])
@pytest.mark.parametrize(("runs", "verdict"), [(0, "withheld"), (3, "offerable")])
def test_the_allocators_runs_say_whether_it_is_paused(cli, tmp_path, has_quota, runs, verdict):
    source = Copy(CASES / "paused-unseen", tmp_path)
    if not has_quota:
        source.set_quota("q", limit={})
    if runs:
        with source.edit("metrics/snapshot") as metrics:
            metrics["allocator/mesos/allocation_runs"] = runs
    registered = [one for one in cli.agents(source, "fw").values() if "agent_registered" not in gates(one)]
    assert [one["verdict"] for one in registered] == [verdict, verdict]


def test_the_runs_of_a_standby_do_not_show_that_a_pause_has_ended(cli, tmp_path):
    source = Copy(CASES / "paused-unseen", tmp_path)
    with source.edit("master/api/v1/GET_MASTER") as master:
        master["get_master"]["start_time"] -= 100
    with source.edit("metrics/snapshot") as metrics:
        metrics["master/uptime_secs"] += 100
        metrics["allocator/mesos/allocation_runs"] = 490
    assert {one["verdict"] for one in cli.agents(source, "fw").values()} == {"uncertain", "withheld"}


def test_a_cluster_without_agents_says_so(cli):
    [finding] = cli.findings(CASES / "no-agents", "no_offers")
    assert "No agent is registered" in finding["message"]


def test_a_disconnected_scheduler_must_reconnect_first(cli):
    said = cli.text("explain", CASES / "fix-for-disconnected", "--framework", "shop")
    assert "have its scheduler reconnect and ask for offers in the role" in said


def test_a_teardown_is_not_advised_where_it_would_leak(cli):
    [finding] = cli.findings(CASES / "idle-reservations-unseen/gone", "framework_disconnected")
    assert "It also has 4 CPU and 4 GiB memory reserved and idle on node-2" in finding["message"]
    assert "all 6 CPU and 6 GiB memory that it has reserved would leak" in finding["remedy"]
    assert "or tear it down" not in finding["remedy"]
    assert cli.json("check", CASES / "idle-reservations-unseen/live")["findings"] == []


def test_lost_agents_are_reported_with_their_tasks(cli, tmp_path):
    source = CASES / "lost-agents-unseen"
    assert [one["message"].partition(". ")[0] for one in cli.findings(source, "agents_lost")] == [
        "8 agents are unreachable, with 1 task on them",
        "node-2.example.com is disconnected, with 1 task on it",
    ]
    assert "2, 1 of them disconnected, and 8 more unreachable" in cli.text("summary", source)
    [unreachable, _] = cli.findings(cli.snapshot(source, tmp_path, "--anonymize"), "agents_lost")
    assert "8 agents are unreachable, with 1 task" in unreachable["message"]


@pytest.mark.parametrize("flag", ["max_executors_per_agent", "max_executors_per_slave"])
def test_a_flag_is_read_under_its_old_name(cli, copy, flag):
    agents = cli.agents(copy("showcase").set_flags(**{flag: "1"}), "marathon", "web/prod")
    assert any("executor_limit" in gates(agent) for agent in agents.values())


@pytest.mark.parametrize(("grace_seconds", "findings"), [(1, 1), (300, 0)])
def test_a_drain_is_timed_by_the_masters_clock(cli, tmp_path, grace_seconds, findings):
    """The recording's clock is far behind ours."""
    with MockMaster() as master:
        state = json.loads(master.recorded(STATE))
        drain = agent_in(state["get_state"], "web-5")["drain_info"]
        drain["config"]["max_grace_period"] = {"nanoseconds": grace_seconds * 10**9}
        master.answers = {STATE: reply(200, json.dumps(state).encode())}
        assert len(cli.findings(master.url, "stuck_drain")) == findings
        assert len(cli.findings(cli.snapshot(master.url, tmp_path), "stuck_drain")) == findings


def test_task_trouble_is_found_without_any_times(cli):
    source = CASES / "task-trouble-unseen"
    [loop], [stuck] = cli.findings(source, "crash_loop"), cli.findings(source, "stuck_task")
    assert loop["message"].startswith("crash failed 5 times. ")
    assert (loop["tasks"], loop["agents"]) == ([f"crash.{n}" for n in range(5)], [])
    assert (stuck["tasks"], stuck["severity"]) == (["stuck"], "info")
    assert "cannot tell for how long" in stuck["message"]


def test_the_orphans_of_an_old_master_are_counted(cli, tmp_path):
    source = CASES / "orphan-tasks-ignored"
    for one in [source, cli.snapshot(source, tmp_path, "--anonymize")]:
        assert cli.json("summary", one)["tasks"] == 1
        [finding] = cli.findings(one, "framework_not_back")
        assert finding["amounts"] == {"cpus": 2, "mem": 128}


def test_the_summary_says_what_is_in_use(cli):
    summary = cli.json("summary", CASES / "summary-hides-use")
    assert [summary[state]["cpus"] for state in ["allocated", "offered", "free"]] == [0, 2, 0]
    assert "2 (0 allocated, 2 on offer, 0 free)" in cli.text("summary", CASES / "summary-hides-use")
