"""Predictions, each carried out on real Mesos with the requests that we print."""

import urllib.error
from urllib.parse import urlencode

import pytest

from calls import dynamic, launch, minimum, quota, scalars
from clusters.showcase import showcase
from lab import LATEST, Framework, wait
from predictions import carry_out, copies, is_useful, judge, send
from scene import small

pytestmark = pytest.mark.lab


def useful_agents(framework):
    framework.call("REVIVE")
    offered = framework.probe(is_useful)
    framework.rest()
    return {role: len(agents) for role, agents in offered.items()}


def run_on(cluster, name, hosts, cpus):
    """Each task has a name of its own, so that only room limits what a plan stops at once."""
    framework = Framework(cluster, name, [name])
    for host in hosts:
        framework.accept(host, name, launch(f"{host}-{name}", scalars(name, cpus=cpus, mem=64)))
    framework.rest()
    return framework


def test_predictions_on_a_random_cluster_come_true(binary):
    tallies = judge(binary, seed=3)
    assert [line for tally in tallies.values() for line in tally.wrong] == []
    assert all(tally.right > 0 for tally in tallies.values())


def test_a_large_guarantee_starves_the_others_as_foretold_and_a_finding_says_so(cli):
    with showcase() as scene:
        url = scene.cluster.url
        for name in scene.probed:
            scene.frameworks[name].rest()
        plan = cli.json("plan", url, "--role", "batch", "--guarantee", "cpus:220;mem:900000", "--limit", "")
        after = {(one["framework"]["name"], one["role"]): one["after"]["agents"] for one in plan["effects"]}
        assert plan["effects"][0]["before"]["agents"] > plan["effects"][0]["after"]["agents"] == 0
        assert carry_out(plan["requests"]) == []
        for name in ["marathon", "training"]:
            real = useful_agents(scene.frameworks[name])
            assert real == {role: after[name, role] for role in real}
        assert after["training", "ml"] == 0
        scene.frameworks["training"].call("REVIVE")
        scene.frameworks["training"].probe()
        assert ["training"] in [finding["frameworks"] for finding in cli.findings(url, "useless_offers")]


def test_a_guarantee_keeps_lost_work_from_the_idle_host(cli):
    with small({"n1": "cpus:4", "n2": "cpus:4", "n3": "cpus:4"}, LATEST, None) as scene:
        cluster = scene.cluster
        shop, _ = run_on(cluster, "shop", ["n1"], 4), run_on(cluster, "db", ["n2"], 4)
        cluster.await_tasks(2)
        assert cli.json("plan", cluster.url, "--lose", "n1")["lost_work"][0]["without_room"] == 0
        cluster.call("UPDATE_QUOTA", quota_configs=[quota("db", {"cpus": 8})])
        plan = cli.json("plan", cluster.url, "--lose", "n1")
        assert plan["lost_work"][0]["without_room"] == 1
        assert carry_out(plan["requests"]) == []
        assert useful_agents(shop) == {"shop": 0}


def test_force_is_set_and_explained_only_where_mesos_needs_it(cli):
    with small({"n1": "cpus:4"}, LATEST, None) as scene:
        run_on(scene.cluster, "shop", ["n1"], 3)
        for guarantee, limit, is_needed in [("", "cpus:2", True), ("cpus:5", "", True), ("cpus:4", "cpus:4", False)]:
            plan = cli.json("plan", scene.cluster.url, "--role", "shop", "--guarantee", guarantee, "--limit", limit)
            assert any("force" in warning for warning in plan["warnings"]) == is_needed
            unforced = [request.replace('"force":true', '"force":false') for request in plan["requests"]]
            assert (len(carry_out(unforced)), carry_out(plan["requests"])) == (is_needed, [])


def test_a_regex_that_mesos_refuses_for_its_size_has_a_warning(cli):
    names = ["web", "db", "gpu", "edge"]
    refusals = {
        "|".join(f"{name}-1.example.com" for name in names): "too complex",
        "|".join(f"{name}-1.rack-{name}.datacenter-east.example.com" for name in names): "pattern too large",
        ".{1,20}": "too complex",
        r"web-\d+\..*": None,
    }
    with small({"n1": "cpus:4"}, LATEST, None) as scene:
        framework = scene.join("shop", "shop", offered=["n1"])
        for regex, refusal in refusals.items():
            edit = urlencode({"if": f"0:@HOSTNAME:text_matches:{regex}"})
            said = cli.json("explain", scene.cluster.url, "--framework", "shop", "--role", "shop", "--what-if", edit)
            assert any("re2_max_program_size" in warning for warning in said["warnings"]) == bool(refusal)
            if refusal:
                with pytest.raises(urllib.error.HTTPError, match=refusal):
                    send(framework, said["calls"][0])
            else:
                send(framework, said["calls"][0])


def test_rolling_maintenance_leaves_room_for_each_batch(cli):
    hosts = ["n1", "n2", "n3", "n4"]
    with small(dict.fromkeys(hosts, "cpus:4"), LATEST, None) as scene:
        cluster = scene.cluster
        shop = run_on(cluster, "shop", hosts, 2)
        cluster.await_tasks(4)
        plan = cli.json("plan", cluster.url, "--roll", ",".join(hosts))
        assert ([len(batch["agents"]) for batch in plan["batches"]], plan["blocked"]) == ([2, 2], [])
        first, second = plan["batches"]

        def drained():
            agents = cluster.get("master/slaves")["slaves"]
            return [one["hostname"] for one in agents if one.get("drain_info", {}).get("state") == "DRAINED"]

        assert carry_out(first["drain"]) == []
        wait(lambda: sorted(drained()) == first["agents"], "the first batch is not drained")
        shop.call("REVIVE")
        for host in second["agents"]:
            shop.accept(host, "shop", launch("moved", scalars("shop", cpus=2, mem=64)))
        cluster.await_tasks(4)
        assert carry_out(first["reactivate"]) == []
        assert useful_agents(shop) == {"shop": 2}


def test_a_reservation_with_an_empty_list_of_labels_is_released(cli):
    with small({"n1": "cpus:4"}, LATEST, None) as scene:
        cluster, stack = scene.cluster, [dynamic("old", "ops") | {"labels": {}}]
        agent = {"value": cluster.agent_ids()["n1"]}
        cluster.call("RESERVE_RESOURCES", agent_id=agent, resources=scalars(None, stack, cpus=2))
        [finding] = cli.findings(cluster.url, "unclaimed_reservation")
        assert (len(finding["requests_if_unused"]), carry_out(finding["requests_if_unused"])) == (1, [])
        wait(lambda: not cluster.get("master/slaves")["slaves"][0]["reserved_resources"], "it is still reserved")


def test_a_minimum_offer_stops_a_scheduler_that_launches_one_copy_at_a_time(cli):
    with small({"n1": "cpus:8"}, LATEST, None) as scene:
        shop = scene.join("shop", "shop", offered=["n1"], offer_filters=minimum("shop", cpus=4))
        fit = cli.json("fit", scene.cluster.url, "--framework", "shop", "--resources", "cpus:1.5;mem:32")
        assert (fit["instances"], any("gets at most 3," in note for note in fit["notes"])) == (5, True)
        shop.call("REVIVE")
        shop.probe(use=lambda offer: copies(offer, {"cpus": 1.5, "mem": 32}, most=1))
        assert len(scene.cluster.get("master/tasks")["tasks"]) == 3
