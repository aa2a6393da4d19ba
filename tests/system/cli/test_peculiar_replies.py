"""What old releases and hand-edited files do differently, each in a reply made up for the purpose."""

import json

import pytest
from command import gates, short

from calls import constraint, constraints, scalars

MASTER = "master@192.0.2.1:5050"


def agent(name: str = "a", **more) -> dict:
    resources = {"cpus": 4, "mem": 4096, "disk": 100, "ports": "[31000-31009]"}
    return {
        "id": f"20140101-1-{name}",
        "hostname": name,
        "pid": "slave(1)@192.0.2.2:5051",
        "resources": resources,
    } | more


def task(name: str = "t", **more) -> dict:
    ids = {"id": name, "name": name, "framework_id": "f", "slave_id": "20140101-1-a", "executor_id": ""}
    return ids | {"state": "TASK_RUNNING", "resources": {"cpus": 1, "mem": 128}} | more


def framework(*tasks: dict, **more) -> dict:
    """It has no `pid`."""
    return {"id": "f", "name": "runner", "role": "*", "active": True, "tasks": list(tasks)} | more


def state(agents: list[dict], frameworks: list[dict], version: str = "0.19.0", **more) -> dict:
    leading = {"version": version, "pid": MASTER, "leader": MASTER, "elected_time": 1400000000.5}
    return leading | {"slaves": agents, "frameworks": frameworks} | more


@pytest.fixture
def saved(tmp_path):
    def write(*replies: dict):
        (tmp_path / "saved.json").write_text("\n".join(map(json.dumps, replies)))
        return tmp_path / "saved.json"

    return write


@pytest.fixture
def counts(cli):
    def read(file) -> list:
        done = cli.run("summary", file, "--json")
        assert (done.returncode, done.stderr) == (0, b"")
        return [json.loads(done.stdout)[key] for key in ["agents", "frameworks", "tasks"]]

    return read


@pytest.mark.parametrize(("version", "fields"), [("0.19.0", {}), ("0.22.0", {"active": True})])
def test_use_is_summed_from_tasks_where_agents_state_none(cli, saved, version, fields):
    judged = cli.agents(saved(state([agent(**fields)], [framework(task("t1"), task("t2"))], version)), "runner")["a"]
    assert (judged["verdict"], judged["offer"]["cpus"], judged["offer"]["mem"]) == ("offerable", 2, 3840)


def test_finished_tasks_neither_count_nor_hold(cli, saved, counts):
    runner = framework(
        task(), task("killed", state="TASK_KILLED"), completed_tasks=[task("done", state="TASK_FINISHED")]
    )
    file = saved(state([agent()], [runner]))
    assert counts(file) == [1, 1, 1]
    assert cli.agents(file, "runner")["a"]["offer"]["cpus"] == 3


def test_a_task_listed_twice_counts_once(cli, saved):
    file = saved(state([agent()], [framework(task(), task())]))
    assert cli.json("summary", file)["tasks"] == 1
    assert cli.agents(file, "runner")["a"]["offer"]["cpus"] == 3


def test_a_task_that_names_another_framework_still_counts(saved, counts):
    assert counts(saved(state([agent()], [framework(task(framework_id="other"))]))) == [1, 1, 1]


def test_ipv6_pids_and_a_name_with_spaces(cli, saved):
    master = "master@[2001:db8::1]:5050"
    reply = state(
        [agent(pid="slave(1)@2001:db8::2:5051")], [framework(name="Nightly Job Runner")], pid=master, leader=master
    )
    assert cli.agents(saved(reply), "Nightly Job Runner")["a"]["verdict"] == "offerable"


def test_counters_as_floats_and_an_idle_framework(saved, counts):
    assert counts(saved(state([agent()], [framework()], "0.28.0", activated_slaves=1.0, unreachable_slaves=0.0))) == [
        1,
        1,
        0,
    ]


def test_a_reservation_known_only_as_a_sum(cli, saved):
    reserved = agent(reserved_resources={"edge": agent()["resources"]}, unreserved_resources={}, used_resources={})
    judged = cli.agents(saved(state([reserved], [framework()], "0.28.0")), "runner")["a"]
    assert judged["reasons"] == [{"gate": "nothing_for_role", "message": "is wholly reserved for edge"}]


def test_attributes_mix_numbers_and_strings(cli, saved):
    agents = [agent("number", attributes={"row": 12}), agent("text", attributes={"row": "12"})]
    picky = framework(**constraints({"*": [[constraint("row", "text_equals", "13")]]}))
    judged = cli.agents(saved(state(agents, [picky], "1.11.0")), "runner")
    assert (gates(judged["number"]), gates(judged["text"])) == ([], ["attribute_constraints"])


def test_agents_alone_with_full_resources(cli, saved, counts):
    full = {"unreserved_resources_full": scalars(cpus=4, mem=4096), "used_resources_full": scalars("web", cpus=3.7)}
    one = agent(version="1.4.1", reserved_resources_full={}, offered_resources_full=[], **full)
    file = saved({"slaves": [one], "recovered_slaves": [{"id": "gone", "hostname": "b"}]})
    assert counts(file) == [1, None, None]
    assert cli.json("summary", file)["version"] is None
    assert cli.json("fit", file, "--role", "web", "--resources", "cpus:0.1")["instances"] == 3


def test_v1_without_empty_lists_or_a_frameworks_role(cli, saved, counts):
    """The task's resources are reserved for `*` and allocated to `edge`, whose limit they use up."""
    held = [one | {"role": "*"} for one in scalars("edge", cpus=1, mem=128)]
    when = {"registered_time": {"nanoseconds": 2**60 + 1}}
    info = {"id": {"value": "S0"}, "hostname": "a"}
    agents = [
        {"agent_info": info, "active": True, "total_resources": scalars(cpus=4, mem=512), "allocated_resources": held}
        | when
    ]
    frameworks = [
        {"framework_info": {"id": {"value": name}, "name": name} | role, "active": True, "connected": True} | when
        for name, role in [("roleless", {}), ("proxy", {"role": "edge"})]
    ]
    ids = {"task_id": {"value": "t"}, "framework_id": {"value": "proxy"}, "agent_id": {"value": "S0"}}
    parts = {
        "get_agents": {"agents": agents},
        "get_frameworks": {"frameworks": frameworks},
        "get_tasks": {"tasks": [ids | {"name": "t", "state": "TASK_RUNNING", "resources": held}]},
        "get_executors": {},
    }
    roles = {"roles": [{"name": "edge", "quota": {"guarantee": {}, "limit": {"cpus": 1, "mem": 128}, "consumed": {}}}]}
    file = saved({"type": "GET_STATE", "get_state": parts}, roles)
    assert counts(file) == [1, 2, 1]
    judged = [(entry["role"], gates(entry["agents"][0])) for entry in cli.json("explain", file)["explanations"]]
    assert judged == [("edge", ["quota_limit"]), ("*", [])]


def test_a_summary_counts_tasks_by_framework_and_shows_a_drain(cli, saved, counts):
    drained = agent("b", active=False, deactivated=True, drain_info={"state": "DRAINED", "config": {}})
    frameworks = [{"id": "f", "name": "runner", "TASK_RUNNING": 4, "TASK_STAGING": 1, "TASK_FAILED": 9}]
    file = saved({"hostname": "m", "slaves": [agent(active=True, TASK_RUNNING=2), drained], "frameworks": frameworks})
    assert counts(file) == [2, 1, 5]
    closed = cli.json("fit", file, "--role", "web", "--resources", "cpus:1")["closed"]
    assert [(short(one["hostname"]), one["message"]) for one in closed] == [("b", "Is drained")]


def test_sparse_roles_keep_no_limit_apart_from_zero(cli, saved, counts):
    def role(name: str, **limit: int) -> dict:
        return {"name": name, "quota": {"role": "misnamed", "guarantee": {}, "limit": limit}}

    roles = {"roles": [{"name": "*", "weight": 1}, role("open", mem=4096), role("shut", cpus=0)]}
    assert counts(saved(roles)) == [None, None, None]
    file = saved(roles, {"slaves": [agent()]})
    copies = [cli.json("fit", file, "--role", name, "--resources", "cpus:1")["instances"] for name in ["open", "shut"]]
    assert copies == [4, 0]


def test_a_standbys_state_is_refused_and_an_empty_leaders_is_not(cli, saved, counts):
    assert counts(saved(state([], [], "0.22.1"))) == [0, 0, 0]
    standby = state([], [], "0.22.1", leader="master@192.0.2.9:5050")
    del standby["elected_time"]
    assert "standby master, which is empty; the leader was master@192.0.2.9" in cli.error("summary", saved(standby))


@pytest.mark.parametrize(
    "reply",
    [
        {"version": "0.27.0", "pid": "slave(1)@192.0.2.2:5051", "flags": {}, "frameworks": [framework()]},
        {"type": "GET_STATE", "get_state": {"get_tasks": {"launched_tasks": []}, "get_frameworks": {}}},
    ],
    ids=["v0", "v1"],
)
def test_an_agents_state_is_refused(cli, saved, reply):
    message = cli.error("summary", saved(reply))
    assert "state of an agent" in message
    assert "/master/state" in message
