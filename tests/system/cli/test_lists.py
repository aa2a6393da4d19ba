"""The lists in the terminal, against the master's own replies."""

import pytest
from recorded import RECORDINGS, SHOWCASE, read

V0 = read(SHOWCASE, "master/state")


@pytest.fixture(params=["v1", "v0"])
def source(request, copy):
    return SHOWCASE if request.param == "v1" else copy("showcase").v0_only()


def test_agents(cli, source):
    listed = {one["hostname"]: one for one in cli.json("agents", source)["agents"]}
    assert set(listed) == {one["hostname"] for one in V0["slaves"]}
    for agent in V0["slaves"]:
        one = listed[agent["hostname"]]
        assert (one["total"]["cpus"], one["allocated"]["cpus"]) == (
            agent["resources"]["cpus"],
            agent["used_resources"]["cpus"],
        )
        parts = [one[state]["mem"] for state in ["allocated", "offered", "reserved_idle", "free"]]
        assert sum(parts) == pytest.approx(one["total"]["mem"])
    assert listed["web-5.example.com"]["state"] == "draining"


def test_frameworks_and_their_tasks(cli, source):
    listed = {one["name"]: one for one in cli.json("frameworks", source)["frameworks"]}
    assert set(listed) == {one["name"] for one in V0["frameworks"]}
    for framework in V0["frameworks"]:
        assert listed[framework["name"]]["allocated"].get("cpus", 0) == framework["used_resources"]["cpus"]
        tasks = cli.json("tasks", source, "--framework", framework["name"])["tasks"]
        assert {task["id"] for task in tasks} == {task["id"] for task in framework["tasks"]}
        assert {(task["state"], task["ended"]) for task in tasks} <= {("TASK_RUNNING", None)}
        assert all(task["started"].endswith("Z") for task in tasks)


def test_roles(cli, source):
    listed = {one["name"]: one for one in cli.json("roles", source)["roles"]}
    for role in read(SHOWCASE, "master/roles")["roles"]:
        one = listed[role["name"]]
        assert (one["weight"], one["limit"]) == (role["weight"], role["quota"]["limit"])
        assert one["allocated"].get("cpus", 0) == pytest.approx(role["allocated"].get("cpus", 0))


def test_reservations(cli, source):
    listed = cli.json("reservations", source)["reservations"]
    reserved = sum(one.get("cpus", 0) for agent in V0["slaves"] for one in agent["reserved_resources"].values())
    assert sum(one["reserved"].get("cpus", 0) for one in listed) == reserved
    [leak] = [one for one in listed if "kafka-log-0" in one["volumes"]]
    assert (leak["agent"], leak["type"], leak["used"]) == ("db-4.example.com", "dynamic", {})


@pytest.mark.parametrize("command", ["agents", "frameworks", "roles", "reservations", "tasks"])
def test_hostile_names_stay_text(cli, command):
    lines = cli.text(command, RECORDINGS / "awkward").splitlines()
    assert len(lines) == 1 + len(cli.json(command, RECORDINGS / "awkward")[command])
    assert not any("\x1b" in line or "hunter2" in line for line in lines)


def test_a_filter_that_cannot_be_read_says_so(cli):
    assert "give one of all, live, pending" in cli.error("tasks", SHOWCASE, "--state", "broken")
    assert "marathon" in cli.error("tasks", SHOWCASE, "--framework", "maraton")
    assert cli.json("tasks", SHOWCASE, "--state", "TASK_RUNNING") == cli.json("tasks", SHOWCASE)
    assert "Tasks and executors are unknown" in cli.error("tasks", SHOWCASE / "master/slaves.json")
