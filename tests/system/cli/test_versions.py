"""The showcase as four releases of Mesos report it, and replies that lack allocation roles."""

import pytest
from command import gates, having
from recorded import RECORDINGS, SHOWCASE, objects

TOTAL = {"cpus": 310, "mem": 1779712, "disk": 15360000, "gpus": 8, "licences": 3}
SHOWCASES = {"1.11.0": "showcase", **{version: f"showcase-{version}" for version in ["1.9.0", "1.7.3", "1.4.3"]}}


@pytest.mark.parametrize("api", ["v1", "v0"])
@pytest.mark.parametrize("version", SHOWCASES)
def test_every_version_shows_the_same_agents_and_capacity(cli, copy, version, api):
    source = RECORDINGS / SHOWCASES[version] if api == "v1" else copy(SHOWCASES[version]).v0_only()
    summary = cli.json("summary", source)
    assert [summary[key] for key in ["version", "agents", "frameworks", "total"]] == [version, 19, 11, TOTAL]
    # From 1.9 the scenario drains an agent, which stops one task.
    assert summary["tasks"] == (22 if version in ("1.11.0", "1.9.0") else 23)
    assert list(cli.agents(source, "etl")) == list(cli.agents(SHOWCASE, "etl"))


def test_suppression_is_read_from_metrics_or_else_assumed_away(cli):
    assert "role_awake" in gates(cli.agents(RECORDINGS / "showcase-1.7.3", "chronos")["web-3"])
    assert cli.agents(RECORDINGS / "showcase-1.4.3", "chronos")["web-3"]["verdict"] == "offerable"
    [assumption] = cli.json("explain", RECORDINGS / "showcase-1.4.3")["assumptions"]
    assert "taken to be asking for offers" in assumption


def without_allocation_info(source):
    with source.state() as state:
        for one in objects(state):
            one.pop("allocation_info", None)
    return source


def test_a_frameworks_only_role_is_charged_with_what_it_holds(cli, copy):
    source = without_allocation_info(copy("showcase"))
    agents = cli.agents(source, "spark-fine")
    assert having(agents, "offerable") == set()
    assert "reef holds 6 CPU and spark-fine 4" in agents["db-1"]["reasons"][0]["message"]
    assert [finding["roles"] for finding in cli.findings(source, "idle_executor")] == [["batch"]]


def test_one_of_several_roles_is_not_guessed(cli, copy):
    [finding] = cli.findings(without_allocation_info(copy("showcase")), "stuck_drain")
    assert (finding["frameworks"], finding["roles"]) == (["marathon"], [])
