"""Plans that drain hosts, and their runbooks on real Mesos."""

import json
import os
import subprocess

import pytest
from recorded import RECORDINGS

from drills import Drill, judge
from lab import Cluster
from mock_marathon import API, MARATHON
from placements import Rehearsing

ORDINARY = RECORDINGS / "ordinary"
BOTH = f"{ORDINARY},{MARATHON}"


def by_name(services):
    return {one["name"]: one for one in services}


def test_only_marathons_rules_show_that_a_service_can_run_nowhere_else(cli):
    lose = ["--lose", "instance_type:r5.2xlarge"]
    known, unknown = (by_name(cli.json("plan", source, *lose)["services"])[API] for source in [BOTH, ORDINARY])
    assert [known[key] for key in ["running", "down", "stuck", "certain"]] == [2, 2, 2, True]
    assert [unknown[key] for key in ["running", "down", "stuck", "certain"]] == [2, 2, None, False]
    assert "instance_type:CLUSTER:r5.2xlarge" in known["message"]


def test_hosts_go_only_if_the_rules_of_their_work_are_known(cli):
    known, unknown = (cli.json("plan", source, "--shrink") for source in [BOTH, ORDINARY])
    busy = {host for one in cli.json("services", ORDINARY)["services"] for host in one["agents"]}
    assert busy & set(known["remove"]) and not busy & set(unknown["remove"])
    assert unknown["more_if_free"] > 0 and len(known["remove"] + known["keep"]) == 24
    assert len(known["deactivate"]) == len(known["remove"]) and known["lower_bound"] <= len(known["keep"])
    assert len(cli.json("plan", BOTH, "--shrink", "--survive", "rack")["remove"]) < len(known["remove"])


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--roll", "rack:us-east-1a", "--max-down", "2"], "with its sign"),
        (["--roll", "rack:us-east-1a", "--max-batch", "0"], "--max-batch"),
        (["--roll", "rack:us-east-1a", "--headroom", "5%"], "--headroom"),
        (["--roll", "rack:us-east-1a", "--done", "nowhere"], "nowhere"),
        (["--shrink", "--survive", "rak"], "attributes are"),
        (["--lose", "rack:us-east-1a", "--runbook", "never.sh"], "--roll"),
    ],
)
def test_a_slip_is_refused(cli, flags, said):
    assert said in cli.error("plan", BOTH, *flags)


@pytest.mark.lab
def test_a_runbook_takes_its_login_from_outside_and_stops_at_the_first_failure(cli, tmp_path):
    odd, secret = "it's $(touch pwned) *", 'pa"ss\\word'
    agents = [{"hostname": name, "resources": "cpus:1;mem:64", "attributes": "rack:r1"} for name in ["a", odd, "z"]]
    credentials = {"credentials": [{"principal": "ops", "secret": secret}]}
    with Cluster(
        agents, {"credentials": credentials, "authenticate_http_readwrite": "true"}, login=f"ops:{secret}"
    ) as cluster:
        (tmp_path / "login").write_text(json.dumps({"principal": "ops", "secret": secret}))
        plan = ["plan", cluster.url, "--credentials", tmp_path / "login", "--roll", "rack:r1", "--max-batch", "1"]
        cli.text(*plan, "--runbook", tmp_path / "roll.sh")
        assert "word" not in (tmp_path / "roll.sh").read_text()

        def run(**variables):
            settings = os.environ | {"POLL": "0.1", "no_proxy": "*"} | variables
            return subprocess.run(
                ["sh", "roll.sh"], cwd=tmp_path, env=settings, stdin=subprocess.DEVNULL, capture_output=True, text=True
            )

        assert "give a command in MAINTAIN" in run().stderr
        assert "401" in run(MAINTAIN="true").stderr
        failed = run(MESOS_LOGIN=f"ops:{secret}", MAINTAIN='printf "%s\\n" "$1" >>seen; [ "$1" = a ]')
        assert (failed.returncode, (tmp_path / "seen").read_text()) == (1, f"a\n{odd}\n")
        assert f"left drained: {odd}\nThese hosts are done: a\n" in failed.stderr

        again = cli.json(*plan, "--done", "a", "--runbook", tmp_path / "roll.sh")
        assert [(one["agents"], one["state"]) for one in again["batches"]] == [([odd], "drained"), (["z"], "waiting")]
        assert run(MESOS_LOGIN=f"ops:{secret}", MAINTAIN="true").returncode == 0
        assert all(agent["active"] for agent in cluster.get("master/slaves")["slaves"])
    assert not (tmp_path / "pwned").exists()


@pytest.mark.lab
def test_a_roll_that_is_resumed_waits_for_the_instance_that_was_away(binary, tmp_path):
    agents = [{"hostname": name, "resources": "cpus:1;mem:256;ports:[31000-31001]"} for name in "abc"]
    with Cluster(agents) as cluster:
        drill = Drill(binary, cluster, Rehearsing(cluster))
        drill.marathon.put({"id": "/login", "instances": 3, "constraints": [["hostname", "UNIQUE"]]})
        drill.settle("/login", 3)
        drill.marathon.revive_seconds = drill.marathon.decline_seconds = 3

        def run(maintain):
            drill.plan("--roll", "a,b,c", "--runbook", tmp_path / "roll.sh")
            settings = os.environ | {"POLL": "0.1", "no_proxy": "*", "MAINTAIN": maintain}
            return subprocess.run(["sh", tmp_path / "roll.sh"], env=settings, capture_output=True).returncode

        with drill.sampled() as lowest:
            assert [run("false"), run("true")] == [1, 0]
        assert (lowest, drill.running()) == ({"/login": 2}, {"/login": 3})
        drill.marathon.stop_api()


@pytest.mark.lab
def test_plans_on_a_random_cluster_come_true(binary):
    tallies = judge(binary, seed=1)
    assert [line for tally in tallies.values() for line in tally.wrong] == []
    assert all(tallies[kind].right for kind in ["rolling: floors", "shrinking: floors", "new hosts", "lost racks"])
