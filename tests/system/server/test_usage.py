"""`usage` against the lab's own account of its tasks, and what real agents measure."""

import csv
import json
import subprocess
from datetime import datetime
from itertools import pairwise

import pytest

from calls import labelled, launch, scalars
from harness import clean_environment, until
from lab import LATEST, Framework
from routes import moments
from scene import small

pytestmark = pytest.mark.lab


def test_hours_equal_what_the_tasks_held_and_real_use_is_recorded(binary, serve, tmp_path):
    def usage(*args):
        done = subprocess.run(
            [binary, "usage", tmp_path, *args], capture_output=True, text=True, env=clean_environment()
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def teams():
        return {line["name"]: line for line in json.loads(usage("--by", "label:team", "--json"))["usage"]}

    with small({"one": "cpus:8;mem:8192"}, LATEST, None) as scene:
        cluster = scene.cluster
        server = serve(cluster.url, "--history", tmp_path, "--interval", "500ms", "--agent-networks", "127.0.0.0/8")
        until(lambda: moments(tmp_path), "a read")
        lasting = launch("cart", scalars("web", cpus=2, mem=1024), labels=labelled(team="=shop"))
        brief = launch(
            "etl", scalars("web", cpus=3, mem=512), labels=labelled(team="data", ends="TASK_FINISHED 4 Done")
        )
        Framework(cluster, "scheduler", ["web"]).accept("one", "web", lasting, brief)
        until(lambda: teams().get("=shop", {}).get("used"), "two samples")
        assert server.get("/api/v1/usage?by=role").json()["usage"][0]["name"] == "web"
        server.process.kill()
        server.process.wait()
        times = {
            task["name"]: [one["timestamp"] for one in task["statuses"]]
            for task in cluster.get("master/tasks")["tasks"]
        }

    whole, reads = json.loads(usage("--json")), moments(tmp_path)
    longest_read = max(later - earlier for earlier, later in pairwise(reads)) / 1000
    end = datetime.fromisoformat(whole["until"]).timestamp()
    for team, cpus, gib, seconds in [
        ("=shop", 2, 1, end - times["cart"][0]),
        ("data", 3, 0.5, times["etl"][-1] - times["etl"][0]),
    ]:
        allocated = teams()[team]["allocated"]
        # A task holds its resources from its launch, which is before its first status.
        assert -longest_read <= allocated["cpu_hours"] * 3600 / cpus - seconds <= 2 * longest_read + 2
        assert allocated["gib_hours"] / gib == pytest.approx(allocated["cpu_hours"] / cpus, rel=1e-4)
    assert whole["observed_seconds"] == pytest.approx((reads[-1] - reads[0]) / 1000)
    assert 0 < teams()["=shop"]["used"]["gib_hours"] < teams()["=shop"]["allocated"]["gib_hours"] / 4
    assert (teams()["data"]["used"], whole["oversized"]) == (None, [])
    assert "No size is advised yet" in usage()
    assert {row["name"] for row in csv.DictReader(usage("--by", "label:team", "--csv").splitlines())} == {
        "'=shop",
        "data",
    }
