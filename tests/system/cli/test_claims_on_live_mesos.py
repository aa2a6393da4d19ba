"""What our sentences and requests claim of Mesos, tried on Mesos."""

import subprocess
import time

import pytest

from busy import schedule, task
from calls import dynamic, labelled, launch, quota, reserve, scalars
from harness import until
from lab import Cluster, Framework
from ordinary import ordinary

pytestmark = pytest.mark.lab


def agents(*numbers):
    return [{"hostname": f"node-{n}.example.com", "resources": "cpus:8;mem:8192;disk:1000"} for n in numbers]


def send(request):
    return subprocess.run(["sh", "-c", request], capture_output=True, text=True, check=False)


def answer(cli, cluster, framework, *options):
    [one] = cli.json("explain", cluster.url, "--framework", framework, *options)["explanations"]
    return one


def test_lost_unacknowledged_and_rejected_work(cli, tmp_path):
    with Cluster(agents(1, 2)) as cluster:
        shop, size = Framework(cluster, "shop", ["web"]), scalars("web", cpus=1, mem=64)
        shop.accept("node-1.example.com", "web", launch("doomed", size))
        cluster.await_tasks(1)
        [request] = cli.json("plan", cluster.url, "--lose", "node-1")["requests"]
        assert send(request).returncode == 0

        shop.acknowledges = False
        failing = launch("unheard", size, labels=labelled(ends="TASK_FAILED 1 Out of disk"))
        too_much = scalars("web", [dynamic("web")], cpus=99)
        shop.accept("node-2.example.com", "web", failing, launch("huge", scalars("web", cpus=99)), reserve(too_much))

        def ended_badly(source):
            return {one["name"]: one for one in cli.json("tasks", source, "--state", "ended_badly")["tasks"]}

        tasks = until(lambda: len(now := ended_badly(cluster.url)) == 2 and now, "both tasks to end")
        assert tasks["doomed"]["state"] == "TASK_LOST"
        assert (tasks["unheard"]["state"], tasks["unheard"]["message"]) == ("TASK_FAILED", None)
        (tmp_path / "state.json").write_bytes(cluster.open("master/state").read())
        assert ended_badly(tmp_path / "state.json")["doomed"]["state"] == "TASK_LOST"
        said = [one["message"] for one in cli.findings(cluster.url, "rejected_by_master")]
        assert [message.split(" since")[0].split("rejected ")[1] for message in said] == ["1 task", "1 operation"]

        cluster.call("DRAIN_AGENT", agent_id={"value": cluster.agent_ids()["node-2.example.com"]})
        [drain] = until(lambda: cli.findings(cluster.url, "stuck_drain"), "the drain to be stuck")
        assert "shop has not acknowledged" in drain["message"]
        shop.acknowledges = True
        until(lambda: cli.json("agents", cluster.url)["agents"][0]["state"] == "drained", "the drain to end")


def test_quota_requests_fare_as_the_plan_says(cli):
    with Cluster(agents(1), {"roles": "web"}) as cluster:
        [on_star] = cli.json("plan", cluster.url, "--role", "*", "--limit", "cpus:2")["requests"]
        assert send(on_star).returncode == 0
        star = Framework(cluster, "star", ["*"])
        [offer] = until(lambda: list(star.offers.values()), "an offer")
        assert [one["scalar"]["value"] for one in offer["resources"] if one["name"] == "cpus"] == [2]

        plan = cli.json("plan", cluster.url, "--role", "other", "--guarantee", "cpus:1")
        refusal = send(plan["requests"][0])
        assert any("--roles" in warning for warning in plan["warnings"])
        assert (refusal.returncode, "not on the roles whitelist" in refusal.stdout) == (22, True)


def test_an_offer_timeout_is_named(cli):
    with Cluster(agents(1), {"offer_timeout": "1secs"}) as cluster:
        schedule(Framework(cluster, "slow", ["*"]), 5, lambda _: task("broker", "*"), hold=3)
        [finding] = until(lambda: cli.findings(cluster.url, "offers_time_out"), "offers to time out")
        assert "--offer_timeout of 1 s" in finding["message"]
        assert answer(cli, cluster, "slow")["flow"]["standing"] == "timed_out"


def test_roles_with_quota_take_the_ports(cli):
    with Cluster(agents(1, 2), {"allocation_interval": "1secs"}) as cluster:
        size, had_ports = {"cpus": 1, "mem": 512}, []
        cluster.call("UPDATE_QUOTA", force=True, quota_configs=[quota(f"q{n}", size, size) for n in range(6)])
        for n in range(6):
            schedule(Framework(cluster, f"small-{n}", [f"q{n}"]), 0.5, hold=3)
        time.sleep(2)  # So that they come first.
        web = Framework(cluster, "web", ["web"])
        schedule(web, 1, lambda offer: had_ports.append(any(one["name"] == "ports" for one in offer["resources"])))
        said = answer(cli, cluster, "web", "--watch", "25s")
        assert sum(had_ports) < len(had_ports) / 2
        assert said["flow"]["standing"] == "without_ports"


def test_a_limit_below_what_marathon_holds_is_foreseen_and_then_found(cli):
    with ordinary() as (cluster, marathon):
        options = ["--role", "slave_public", "--limit", "cpus:50"]
        assert "marathon could start a task on only 3 of the" in cli.text("plan", cluster.url, *options)
        [request] = cli.json("plan", cluster.url, *options)["requests"]
        assert send(request).returncode == 0
        marathon.put({"id": "/prod/shop/web", "instances": len(marathon.running("/prod/shop/web")) + 40})
        [finding] = until(lambda: cli.findings(cluster.url, "quota_limit"), "the limit to be found")
        assert finding["frameworks"] == ["marathon"]
