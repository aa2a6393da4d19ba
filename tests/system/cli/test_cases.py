"""Small inputs that each stand for a kind of wrong answer, most of them rebuilt from public bug reports."""

import re

import pytest
from recorded import TESTS

CASES = TESTS / "fixtures/cases"
FIT = "fit --role web --resources cpus:1;mem:128;disk:50000"

# The case, the command, and patterns that its output must and must not have.
ANSWERS = [
    (
        "agents-not-back",
        "check",
        r"4 of 5 agents are not back.*node-2.*\[agents_not_back\]\s+.*8 min ago",
        "^0 errors, 0 w",
    ),
    ("agents-not-back", "summary", "1, and 4 more not back", None),
    ("drain-unacknowledged", "check", r"n1 is draining, and marathon has not acknowledged.*\[stuck_drain\]", "grace"),
    ("tasks-rejected", "check", r"warning +The master has rejected 4 tasks.*\s+.*likely sender is marathon\.", "star"),
    ("unreachable-agent-id", "check", "on agent S7", "do not name"),
    ("unreachable-agent-id", "tasks --state unreachable", r"shop +S7", None),
    ("host-came-back", "check", "node-1.example.com is back under a new id", "process is running"),
    ("host-came-back", "summary", "4 free, 4 on agents that are not active", "8 free"),
    ("holder-unlisted", "frameworks", r"ON OFFER\nidle .* 4 CPU", None),
    ("holder-unlisted", "agents", "4 of 4", "0 of 4"),
    ("blank-hostname", "check", "S2 has no hostname", None),
    ("unread-is-green/tasks.json", "check", "Nothing could be checked", "0 errors"),
    ("unread-is-green/tasks.json", "summary", "Tasks +unknown", None),
    ("repeated-key", "summary", r"Frameworks +1\nTasks +1", None),
    ("revocable-counted-free", "summary", r" 8 free\)[^$]*Revocable CPU +6 .*no framework can take", "14"),
    ("revocable-counted-free", "agents", r"node-2.* 4 of 4 ", "10 of 10"),
    ("executor-has-memory", "check", "0 errors, 0 warnings", None),
    ("executor-has-memory", "explain --framework spark", "An offer would hold", "no task can start"),
    ("reservation-taken", "check", "spark already runs etl on the 2 CPU and 2 GiB memory that marathon", None),
    ("role-left", "check", "kafka gets it again by subscribing to role kafka-role", "curl|No framework is in"),
    ("share-by-weight", "roles", r"SHARE/WEIGHT[^$]*dev +2 +83.3% +41.7%", None),
    ("share-by-weight", "check", "dev has 83% of the CPU, where its weight is 33%.*take nothing back", None),
    ("quota-on-star", "plan --role * --limit cpus:2", "UPDATE_QUOTA", "--roles"),
    ("quota-on-star", "plan --role other --guarantee cpus:1", "not in the master's --roles", None),
    (
        "lost-on-one-agent/state.json",
        "check",
        r"only on node-2.*\[failing_agent\]\s+6 of 6 runs were lost.*0 of 6",
        "crash_loop",
    ),
    ("short-lived-frameworks/loop.json", "check", r"load failed \d+ times.*\[crash_loop\]", "failing_agent"),
    ("short-lived-frameworks/one-agent.json", "check", r"only on node-2.*\[failing_agent\]", "crash_loop"),
    ("kill-loop/state.json", "check", "web was killed and replaced 8 times in 13 min, one at a time", "^warning"),
    ("removal-unexplained/state.json", "tasks --state all", "its framework was removed at 2023-11-14 22:13 UTC", None),
    (
        "removal-unexplained/state.json",
        "explain --framework shop",
        "removed, at .* 22:13 UTC, which killed 4 tasks",
        None,
    ),
    ("raw-disk-fits", FIT, r"It fits on no agent\n.*CREATE_DISK", None),
]


@pytest.mark.parametrize(("case", "command", "wanted", "unwanted"), ANSWERS)
def test_the_answer_is_right(cli, case, command, wanted, unwanted):
    name, *options = command.split()
    said = cli.text(name, CASES / case, *options)
    assert re.search(wanted, said), said
    assert not (unwanted and re.search(unwanted, said, re.MULTILINE)), said


def test_replies_in_a_wrapper_are_no_reply_of_mesos(cli):
    assert "wrapper.json" in cli.error("summary", CASES / "unread-is-green/wrapper.json")


def test_agents_that_are_not_back_are_counted(cli, serve):
    assert cli.json("summary", CASES / "agents-not-back")["agents_not_back"] == 4
    assert serve(CASES / "agents-not-back").metrics()["agents_not_back"] == 4


def test_revocable_resources_add_up_apart(cli):
    summary = cli.json("summary", CASES / "revocable-counted-free")
    for part in ["total", "free"]:
        assert (summary[part]["cpus"], summary[part]["cpus_revocable"]) == (8, 6)


def test_a_task_says_where_it_can_be_reached(cli):
    [task] = cli.json("tasks", CASES / "task-address-unseen/state.json")["tasks"]
    assert (task["ports"], task["addresses"], task["container"]) == ([31005], ["198.51.100.7"], "c-1")
    assert (task["service"], task["labels"]) == ("web", {})


def test_services_are_named_by_their_scheduler_and_found_by_label(cli, serve):
    ordinary = TESTS / "recordings/ordinary"
    [login] = cli.json("services", ordinary, "--label", "team=identity")["services"]
    assert (login["name"], login["kind"], login["running"], login["wanted"]) == ("/prod/auth/login", "service", 3, None)
    assert (len(login["agents"]), login["allocated"]["cpus"]) == (3, 3)
    jobs = cli.json("services", ordinary, "--framework", "chronos")["services"]
    assert {(job["name"], job["kind"]) for job in jobs} >= {("db-backup", "job"), ("cleanup-tmp", "job")}
    [finding] = cli.findings(ordinary, "single_domain")
    assert finding["services"] == ["/prod/auth/login"]
    series = 'offerscope_service_instances{service="/prod/auth/login",framework="marathon",state="running"} 3'
    assert series in serve(ordinary).get("/metrics").text
