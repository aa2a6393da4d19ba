"""Findings about tasks, on the showcase with ended tasks added in Mesos's own form."""

import copy as copying
import itertools

import pytest
from command import short
from recorded import SHOWCASE, STATE, read

IDS = itertools.count()
WEB = ["web-1", "web-2", "web-3", "web-4"]
NOW = read(SHOWCASE, "master/state")["start_time"] + read(SHOWCASE, "metrics/snapshot")["master/uptime_secs"]


@pytest.fixture
def with_tasks(copy):
    """Takes (name, host, state, times, options) for each sort of task."""

    def build(*sorts):
        source = copy("showcase")
        with source.state() as state:
            lists = state["get_tasks"]
            model = next(task for task in lists["tasks"] if task["name"] == "storefront")
            for name, host, ends, times, *more in sorts:
                for _ in range(times):
                    task = shaped(model, name, source.agent_id(host), ends, **(more[0] if more else {}))
                    is_live = ends in ("RUNNING", "STARTING", "KILLING")
                    lists.setdefault("tasks" if is_live else "completed_tasks", []).append(task)
        return source

    return build


def shaped(model, name, agent, ends, ago=60, life=2, **last):
    statuses = [
        {"state": "TASK_RUNNING", "timestamp": NOW - ago - life},
        {"state": f"TASK_{ends}", "timestamp": NOW - ago, **last},
    ]
    ids = {"task_id": {"value": f"{name}.{next(IDS)}"}, "agent_id": {"value": agent}}
    return copying.deepcopy(model) | ids | {"name": name, "state": f"TASK_{ends}", "statuses": statuses}


def found(cli, source):
    kinds = ["crash_loop", "failing_agent", "stuck_task"]
    findings = [one for one in cli.json("check", source)["findings"] if one["kind"] in kinds]
    return [(one["kind"], one["tasks"], [short(name) for name in one["agents"]]) for one in findings]


def test_a_crash_loop_blames_no_agent(cli, with_tasks):
    said = {"message": "Command exited with status 1"}
    source = with_tasks(("billing", "web-1", "FAILED", 30, said), ("billing", "web-2", "FAILED", 4, said))
    assert found(cli, source) == [("crash_loop", ["billing"], [])]
    [finding] = cli.findings(source, "crash_loop")
    assert finding["message"].startswith("billing failed 34 times in 62 s: Command exited with status 1.")


def test_a_bad_host_is_no_crash_loop(cli, with_tasks):
    fine = [("etl", host, "FINISHED", 4) for host in WEB[1:]]
    source = with_tasks(("etl", "web-1", "FAILED", 20), *fine)
    assert found(cli, source) == [("failing_agent", ["etl"], ["web-1"])]
    assert cli.findings(source, "failing_agent")[0]["message"].startswith("etl fails only on web-1.example.com.")


def test_a_host_on_which_unlike_tasks_each_fail_once(cli, with_tasks):
    names = ["cart", "mail", "shop", "feed", "chat"]
    sorts = [sort for name in names for sort in [(name, "web-3", "FAILED", 1), (name, "web-2", "FINISHED", 1)]]
    assert found(cli, with_tasks(*sorts)) == [("failing_agent", sorted(names), ["web-3"])]


@pytest.mark.parametrize(
    "sorts",
    [
        [("job", "web-1", "FINISHED", 20)],
        [("job", "web-1", "KILLED", 20)],
        [("job", "web-1", "FAILED", 20, {"ago": 3600})],
        [("job", "web-1", "FAILED", 3, {"life": 86400})],
        [("job", "web-1", "FAILED", 2)],
        [sort for host in WEB for sort in [("job", host, "FAILED", 3), ("job", host, "FINISHED", 20)]],
        [("job", "web-1", "STARTING", 1, {"ago": 30})],
    ],
    ids=["finished", "killed", "long past", "after a day", "twice", "flaky everywhere", "just starting"],
)
def test_these_are_no_finding(cli, with_tasks, sorts):
    assert found(cli, with_tasks(*sorts)) == []


@pytest.mark.parametrize(
    ("ends", "last", "said"),
    [
        ("FAILED", {"reason": "REASON_CONTAINER_LIMITATION_MEMORY"}, "it ran out of memory"),
        ("KILLED", {"healthy": False}, "it failed its health checks"),
    ],
)
def test_the_cause_is_named(cli, with_tasks, ends, last, said):
    [finding] = cli.findings(with_tasks(("job", "web-1", ends, 3, last)), "crash_loop")
    assert said in finding["message"]


@pytest.mark.parametrize(
    ("state", "last", "said"),
    [("STARTING", {}, "starting"), ("KILLING", {}, "killing"), ("RUNNING", {"healthy": False}, "unhealthy")],
)
def test_a_stuck_task(cli, with_tasks, state, last, said):
    [finding] = cli.findings(with_tasks(("job", "web-1", state, 1, {"ago": 600, **last})), "stuck_task")
    assert (finding["severity"], finding["tasks"]) == ("warning", ["job"])
    assert f"has been {said} for at least 10 min" in finding["message"]


def test_an_unhealthy_task_is_found_behind_thousands_of_others(cli, with_tasks):
    source = with_tasks(
        ("many", "web-1", "RUNNING", 5001), ("job", "web-1", "RUNNING", 1, {"ago": 600, "healthy": False})
    )
    assert found(cli, source) == [("stuck_task", ["job"], ["web-1"])]
    assert all(task["started"] for task in cli.json("tasks", source, "--name", "many")["tasks"])


def test_only_the_last_message_of_a_bad_end_is_shown_and_none_is_handed_on(cli, with_tasks, tmp_path):
    source = with_tasks(
        ("bad", "web-1", "FAILED", 3, {"message": "no route to zanzibar with password=hunter2"}),
        ("fine", "web-1", "FINISHED", 1, {"message": "all is well in timbuktu"}),
    )
    everything = cli.text("tasks", source, "--state", "all", "--json") + cli.text("check", source)
    assert "no route to zanzibar with password [redacted]" in everything
    assert "hunter2" not in everything and "timbuktu" not in everything
    for command in [["tasks", "--state", "all"], ["check"]]:
        assert "zanzibar" not in cli.text(*command, source, "--hide-task-messages")
    saved = cli.snapshot(source, tmp_path)
    assert found(cli, saved) == [("crash_loop", ["bad"], [])]
    assert "zanzibar" not in cli.text("tasks", saved, "--state", "all")
    assert "zanzibar" in (source.folder / f"{STATE}.json").read_text()


def test_a_host_that_breaks_under_a_long_running_service(cli, with_tasks):
    month = {"life": 30 * 86400}
    others = [("shop", host, "RUNNING", 2, month) for host in WEB[1:]]
    source = with_tasks(("shop", "web-1", "FAILED", 1, month), ("shop", "web-1", "FAILED", 6), *others)
    assert found(cli, source) == [("failing_agent", ["shop"], ["web-1"])]


def test_the_next_attempt_of_a_crash_loop_clears_no_agent_in_a_large_cluster(cli, with_tasks):
    retry = ("billing", "web-2", "RUNNING", 1, {"ago": 0, "life": 1})
    source = with_tasks(("many", "web-1", "RUNNING", 5001), ("billing", "web-1", "FAILED", 9), retry)
    assert found(cli, source) == [("crash_loop", ["billing"], [])]


@pytest.mark.parametrize("times", [1, 2])
def test_numbered_tasks_loop_together(cli, with_tasks, times):
    source = with_tasks(*[(f"worker-{number}", WEB[number % 4], "FAILED", times) for number in range(8)])
    assert [kind for kind, *_ in found(cli, source)] == ["crash_loop"]


def test_failures_that_a_host_explains_make_no_crash_loop(cli, with_tasks):
    names = ["cart", "mail", "feed"]
    sorts = [sort for name in names for sort in [(name, "web-3", "FAILED", 1), (name, "web-2", "FINISHED", 1)]]
    shop = [("shop", "web-3", "FAILED", 2), ("shop", "web-1", "FAILED", 1), ("shop", "web-2", "RUNNING", 20)]
    assert found(cli, with_tasks(*sorts, *shop)) == [("failing_agent", sorted([*names, "shop"]), ["web-3"])]


def test_a_word_that_holds_oom_is_no_lack_of_memory(cli, with_tasks):
    source = with_tasks(("job", "web-1", "FAILED", 3, {"message": "ZOOM_URL is not set"}))
    assert "ZOOM_URL is not set" in cli.findings(source, "crash_loop")[0]["message"]
