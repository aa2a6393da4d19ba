"""Agents that go, and the allocator that waits for them, on real Mesos."""

from contextlib import ExitStack

import pytest
from command import gates

from bare_agent import PATIENT_MASTER, bare_agent
from calls import quota
from crowd import add_agents
from harness import until
from lab import LATEST, Framework
from scene import small

pytestmark = pytest.mark.lab


def test_agents_that_stop_answering_are_reported_with_their_tasks(cli):
    with small({"one": "cpus:2"}, LATEST, None, agent_ping_timeout="1secs", max_agent_ping_timeouts="4") as scene:
        url = scene.cluster.url

        def messages():
            return [one["message"].partition(". ")[0] for one in cli.findings(url, "agents_lost")]

        with add_agents(scene.cluster, 5, tasks=2, frameworks=1):
            assert messages() == []
        until(lambda: messages() == ["5 agents are unreachable, with 10 tasks on them"], "the master to give them up")
        assert cli.run("check", url).returncode == 1
        assert cli.json("summary", url)["unreachable_agents"] == 5


def test_a_paused_allocator_offers_nothing_until_new_agents_join(cli):
    with small({"one": "cpus:2", "two": "cpus:2"}, LATEST, None, **PATIENT_MASTER) as scene, ExitStack() as agents:
        cluster = scene.cluster
        cluster.call("UPDATE_QUOTA", quota_configs=[quota("other", limits={"cpus": 1})])
        with bare_agent(cluster, "away-1"), bare_agent(cluster, "away-2"), bare_agent(cluster, "away-3"):
            cluster.stop()
        cluster.start()
        framework = Framework(cluster, "shop", ["web"])
        cluster.call("UPDATE_QUOTA", quota_configs=[{"role": "other"}])
        one = cli.agents(cluster.url, "shop")["one"]
        assert (one["verdict"], gates(one), framework.offers) == ("withheld", ["allocator_paused"], {})

        for name in ["new-1", "new-2"]:
            agents.enter_context(bare_agent(cluster, name))
        until(lambda: len(framework.offers) == 4, "offers of every registered agent")
        assert cli.agents(cluster.url, "shop")["one"]["verdict"] == "offerable"
