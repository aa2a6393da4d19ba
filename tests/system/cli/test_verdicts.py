"""Verdicts against the offers that the real allocator made."""

import pytest
from command import gates, having
from recorded import EVERY, PROBED, RECORDINGS, SHOWCASE, STATE, read

from judge import compare

DECIDABLE = [name for name in PROBED if name != "rule-whitelist"]


@pytest.mark.parametrize("name", DECIDABLE)
def test_verdicts_are_the_allocators(cli, name):
    tally = compare(cli.json("explain", RECORDINGS / name), read(RECORDINGS / name, "offered"))
    assert (tally.wrong, tally.uncertain) == ([], [])
    assert tally.right


@pytest.mark.parametrize("name", DECIDABLE)
def test_verdicts_from_v0_replies_are_the_allocators(cli, copy, name):
    """Only v1 shows a framework's own minimum, so its absence is assumed and those roles cannot be held to it."""
    explained, offered = cli.json("explain", copy(name).v0_only()), read(RECORDINGS / name, "offered")
    for framework in read(RECORDINGS / name, STATE)["get_state"]["get_frameworks"]["frameworks"]:
        for role in framework["framework_info"].get("offer_filters", {}):
            offered.get(framework["framework_info"]["id"]["value"], {}).pop(role, None)
            assert any("minimum offer size of its own" in line for line in explained["assumptions"])
    tally = compare(explained, offered)
    assert (tally.wrong, tally.uncertain) == ([], [])
    assert tally.right


@pytest.mark.parametrize("name", EVERY)
def test_every_agent_is_listed_with_reasons_unless_offerable(cli, name):
    ids = sorted(agent["id"] for agent in read(RECORDINGS / name, "master/slaves")["slaves"])
    explanations = cli.json("explain", RECORDINGS / name)["explanations"]
    assert explanations
    for explanation in explanations:
        assert sorted(agent["id"] for agent in explanation["agents"]) == ids
        for agent in explanation["agents"]:
            assert bool(agent["reasons"]) == (agent["verdict"] != "offerable")
            assert bool(agent.get("offer")) == (agent["verdict"] != "withheld")
            assert all(reason["message"] for reason in agent["reasons"])


def test_the_comparison_sees_flipped_doubtful_and_missing_verdicts(cli):
    explained, offered = cli.json("explain", SHOWCASE), read(SHOWCASE, "offered")
    entries = {entry["role"]: entry for entry in explained["explanations"]}
    entries["ci"]["agents"][0]["verdict"] = "offerable"
    entries["ci"]["agents"][1]["verdict"] = "uncertain"
    entries["web/prod"]["agents"] = [one for one in entries["web/prod"]["agents"] if "web-1" not in one["hostname"]]
    explained["explanations"].remove(entries["ml"])
    tally = compare(explained, offered)
    assert (len(tally.wrong), len(tally.uncertain)) == (3, 1)


def test_every_failing_gate_is_named(cli):
    agents = cli.agents(SHOWCASE, "marathon", "web/prod")
    assert {name: gates(agent) for name, agent in agents.items()} == {
        **{name: [] for name in ["web-1", "web-2", "web-3", "web-4", "legacy-1"]},
        **{name: ["attribute_constraints"] for name in ["web-7", "web-8", "db-1", "db-2", "db-3", "db-4"]},
        **{name: ["attribute_constraints", "gpu_agent"] for name in ["gpu-1", "gpu-2"]},
        **{name: ["agent_active"] for name in ["web-5", "web-6"]},
        **{name: ["remote_region"] for name in ["burst-1", "burst-2"]},
        "edge-1": ["nothing_for_role"],
        "tiny-1": ["minimum"],
    }


@pytest.mark.parametrize(
    ("name", "framework", "host", "gate", "words"),
    [
        ("showcase", "spark-fine", "db-1", "quota_limit", "reef holds 6 CPU"),
        ("showcase", "chronos", "db-1", "role_awake", "suppressed"),
        ("showcase", "airflow", "db-1", "framework_active", "disconnected"),
        ("showcase", "training", "gpu-1", "minimum", "training's own minimum of 1 GPU"),
        ("showcase", "jenkins", "web-1", "attribute_constraints", "os is ubuntu-22.04, not ubuntu-22.4"),
        ("rule-child-headroom", "child", "one", "quota_headroom", "a's guarantee"),
        ("rule-refinement", "plain", "refined", "resource_capabilities", "RESERVATION_REFINEMENT"),
        ("rule-agent-capabilities", "multi", "single-role", "agent_capabilities", "MULTI_ROLE"),
        ("rule-old-quota-1.7.3", "met", "small", "quota_limit", "a guarantee is also the limit"),
    ],
)
def test_a_reason_gives_its_cause(cli, name, framework, host, gate, words):
    reasons = cli.agents(RECORDINGS / name, framework)[host]["reasons"]
    assert words in {reason["gate"]: reason["message"] for reason in reasons}[gate]


def test_an_agent_at_the_executor_limit_is_withheld(cli, copy):
    agents = cli.agents(copy("showcase").set_flags(max_executors_per_agent="1"), "marathon", "web/prod")
    assert having(agents, "offerable") == {"web-1", "web-2", "legacy-1"}
    assert gates(agents["web-3"]) == gates(agents["web-4"]) == ["executor_limit"]


def test_an_offer_without_cpu_is_called_useless(cli, copy):
    agent = cli.agents(copy("showcase").set_quota("batch", limit={"cpus": 10}), "spark-fine")["legacy-1"]
    assert (agent["verdict"], agent["useless"]) == ("offerable", "memory but no CPU")
    assert (agent["offer"].get("cpus"), agent["offer"]["mem"]) == (None, 65536)


def test_the_two_repairs_rank_above_the_lucky_drop(cli):
    lines = [line for line in cli.text("explain", SHOWCASE, "--framework", "jenkins").splitlines() if "bring" in line]
    assert "os == ubuntu-22.04 and rack =~ r.*. 7 match, 4 offerable" in lines[0]
    assert any("1 agent: drop @ZONE exists" in line for line in lines[1:])


def test_the_ground_truth_is_never_read(cli, copy):
    assert cli.json("explain", copy("showcase").without("offered")) == cli.json("explain", SHOWCASE)
