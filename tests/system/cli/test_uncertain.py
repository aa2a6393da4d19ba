"""Each case that no snapshot decides, beside its nearest case that one does."""

import pytest
from command import gates, having
from recorded import DEBUG, RECORDINGS, agent_in, framework_in, objects

from calls import scalars

WEB_PROD = {"web-1", "web-2", "web-3", "web-4", "legacy-1"}


def doubts(agents: dict[str, dict]) -> dict[str, list[str]]:
    return {name: gates(agents[name]) for name in having(agents, "uncertain")}


def test_an_agent_in_anothers_offer_names_the_holder(cli):
    agents = cli.agents(RECORDINGS / "offers", "waiter")
    assert doubts(agents) == {"web-1": ["on_offer"], "web-2": ["on_offer"]}
    assert "on offer to hoarder" in agents["web-1"]["reasons"][0]["message"]
    assert having(agents, "offerable") == {"spare-1"}


def test_an_offer_that_uses_up_the_limit_reaches_other_agents(cli):
    agents = cli.agents(RECORDINGS / "offers", "starved")
    assert doubts(agents) == {"batch-1": ["on_offer"], "batch-2": ["on_offer"]}
    assert "quota leaves is on offer to greedy" in agents["batch-2"]["reasons"][0]["message"]


@pytest.mark.parametrize(("framework", "pool"), [("hoarder", "web"), ("greedy", "batch")])
def test_a_frameworks_own_offers_cast_no_doubt(cli, framework, pool):
    assert having(cli.agents(RECORDINGS / "offers", framework), "offerable") == {f"{pool}-1", f"{pool}-2"}


def test_offers_are_seen_in_v0_replies_too(cli, copy):
    assert doubts(cli.agents(copy("offers").v0_only(), "waiter")) == {"web-1": ["on_offer"], "web-2": ["on_offer"]}


def test_a_whitelist_leaves_every_agent_in_doubt(cli):
    agents = cli.agents(RECORDINGS / "rule-whitelist", "plain")
    assert doubts(agents) == {"listed": ["whitelist"], "unlisted": ["whitelist"]}


def test_a_custom_allocator_casts_doubt_only_where_nothing_withholds(cli, copy):
    agents = cli.agents(copy("showcase").set_flags(allocator="org_example_Allocator"), "marathon", "web/prod")
    assert doubts(agents) == {name: ["custom_allocator"] for name in WEB_PROD}
    assert gates(agents["web-5"]) == ["agent_active"]


@pytest.mark.parametrize("flags", [{"allocator": "HierarchicalDRF"}, {"whitelist": "*"}], ids=str)
def test_other_spellings_of_the_defaults_cast_none(cli, copy, flags):
    assert having(cli.agents(copy("showcase").set_flags(**flags), "marathon", "web/prod"), "offerable") == WEB_PROD


@pytest.mark.parametrize(("away", "uptime", "paused"), [(10, 60, True), (1, 60, False), (10, 3600, False)])
def test_the_allocator_may_be_paused_while_many_agents_are_not_back(cli, copy, away, uptime, paused):
    source = copy("failover")
    with source.state() as state:
        state["get_agents"]["recovered_agents"] = [
            {"hostname": f"away-{n}", "id": {"value": f"away-{n}"}} for n in range(away)
        ]
    with source.edit("metrics/snapshot") as metrics:
        metrics["master/uptime_secs"] = uptime
        del metrics["allocator/mesos/allocation_runs"]  # It would settle the matter.
    agents = cli.agents(source, "marathon", "web/prod")
    assert gates(agents["web-1"]) == (["allocator_paused"] if paused else [])
    assert agents["web-1"]["verdict"] == ("uncertain" if paused else "offerable")
    assert gates(agents["away-0"]) == ["agent_registered"]


@pytest.mark.parametrize(("least", "verdict"), [(300, "offerable"), (400, "uncertain"), (460, "withheld")])
def test_the_order_of_whole_disks_under_a_limit(cli, copy, least, verdict):
    """A limit of 500 admits the disk of 300 or that of 450, whichever Mesos tries first."""
    source = copy("rule-mount-disk").set_flags(min_allocatable_resources=f"disk:{least}")
    mounts = [
        scalars(disk=size)[0] | {"disk": {"source": {"type": "MOUNT", "mount": {"root": f"/mnt/{size}"}}}}
        for size in (300, 450)
    ]
    with source.state() as state:
        agent_in(state, "large-mount")["total_resources"] = scalars(cpus=4, mem=1024) + mounts
    agent = cli.agents(source, "limited")["large-mount"]
    assert agent["verdict"] == verdict
    assert ("disk_order" in gates(agent)) == (verdict == "uncertain")


def test_what_acls_hide_casts_doubt_for_alice_alone(cli, copy):
    admin, alice = (cli.agents(copy(f"secured/{who}").set_suppressed("shop"), "shop") for who in ["admin", "alice"])
    assert having(admin, "offerable") == {"node-1", "node-2"}
    assert doubts(alice)["node-1"] == ["hidden_by_acls"]
    assert having(alice, "withheld") == having(admin, "withheld") == {"node-3"}


def test_a_partial_view_is_declared(cli):
    alice, admin = (cli.json("explain", RECORDINGS / "secured" / who)["assumptions"] for who in ["alice", "admin"])
    assert [any(words in line for line in alice) for words in ["ACLs hide", "default flags"]] == [True, True]
    assert admin == []


def test_a_constraint_of_an_unknown_kind_needs_the_allocators_list(cli, copy):
    source = copy("offers")
    with source.state() as state:
        [rule] = [one for one in objects(framework_in(state, "hoarder")) if "predicate" in one]
        rule["predicate"] = {"number_above": {"value": 3}}
    assert having(cli.agents(source, "hoarder"), "offerable") == {"web-1", "web-2"}
    assert gates(cli.agents(source.without(DEBUG), "hoarder")["spare-1"]) == ["unknown_constraints"]
