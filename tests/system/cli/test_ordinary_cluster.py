"""Advice for the cluster that most people have: one Marathon, and no quota or offer constraint."""

import json
import subprocess
from collections import Counter

import pytest
from command import exported_data
from recorded import STATE, TESTS, read

from harness import until
from ordinary import ordinary

RECORDED = TESTS / "recordings/ordinary"
LOGIN = "/prod/auth/login"


def test_no_batch_stops_more_than_a_quarter_of_a_service(cli):
    state = read(RECORDED, STATE)["get_state"]
    hosts = {one["agent_info"]["id"]["value"]: one["agent_info"]["hostname"] for one in state["get_agents"]["agents"]}
    tasks = [task for task in state["get_tasks"]["tasks"] if task["state"] == "TASK_RUNNING"]
    running = Counter(task["name"] for task in tasks)
    plan = cli.json("plan", RECORDED, "--roll", "rack:us-east-1a")
    assert sum(len(batch["agents"]) for batch in plan["batches"]) == 8
    for batch in plan["batches"]:
        stopped = Counter(task["name"] for task in tasks if hosts[task["agent_id"]["value"]] in batch["agents"])
        for name in (name for name, number in stopped.items() if number > max(1, running[name] // 4)):
            [host] = batch["agents"]
            path = "/" + "/".join(reversed(name.split(".")))
            assert any(warning.startswith(host) and path in warning for warning in plan["warnings"])


def test_the_rack_that_holds_all_of_a_service_is_not_survived(cli):
    [rack] = [one for one in cli.json("plan", RECORDED, "--lose-any", "rack")["groups"] if one["name"] == "us-east-1a"]
    assert (rack["survived"], rack["certain"]) == (False, True)
    assert f"3 instances of {LOGIN}" in rack["message"]


@pytest.mark.parametrize(
    ("flags", "kept"), [([], ["identity"]), (["--team-label", "ends"], ["TASK_FINISHED 25"]), (["--team-label="], [])]
)
def test_an_export_keeps_the_label_of_the_team_and_no_other(cli, flags, kept):
    exported = exported_data(cli.text("export", RECORDED, "-o", "-", *flags))
    assert [value for value in ["identity", "TASK_FINISHED 25"] if value.encode() in exported] == kept


@pytest.mark.lab
def test_a_service_stays_up_through_the_batches_that_hold_it(cli):
    with ordinary() as (cluster, marathon):

        def hosts_of_login() -> list[str]:
            return [task["agent"] for task in cli.json("tasks", cluster.url, "--name", "login.auth.prod")["tasks"]]

        def are_drained(hosts: list[str]) -> bool:
            assert len(marathon.running(LOGIN)) >= 2
            agents = cli.json("agents", cluster.url)["agents"]
            return all(agent["state"] == "drained" for agent in agents if agent["hostname"] in hosts)

        left = set(hosts_of_login())
        while left:
            batch = cli.json("plan", cluster.url, "--roll", ",".join(left))["batches"][0]
            for request in batch["drain"]:
                subprocess.run(request, shell=True, check=True)
            until(lambda batch=batch: are_drained(batch["agents"]), f"the drain of {json.dumps(batch['agents'])}")
            for request in batch["reactivate"]:
                subprocess.run(request, shell=True, check=True)
            until(lambda: len(marathon.running(LOGIN)) == 3, "the service to be whole again")
            left -= set(batch["agents"])
