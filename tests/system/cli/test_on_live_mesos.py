"""The commands against real Mesos. Each test starts and ends its own cluster."""

import shlex
import subprocess

import pytest
from command import environment
from recorded import unpacked

from clusters import drawn
from clusters.awkward import awkward
from clusters.showcase import showcase
from judge import compare
from lab import wait

pytestmark = pytest.mark.lab


def test_a_random_cluster_is_judged_right_live_and_from_its_snapshot(cli, tmp_path):
    with drawn.mixed(seed=7) as scene:
        offered = scene.probe()
        explained = cli.json("explain", scene.cluster.url)
        saved = cli.snapshot(scene.cluster.url, tmp_path)
    tally = compare(explained, offered)
    assert (tally.wrong, tally.uncertain) == ([], [])
    assert 0 < sum(len(agents) for by_role in offered.values() for agents in by_role.values()) < tally.right
    assert cli.json("explain", saved) == explained


@pytest.mark.parametrize(
    ("scenario", "host"), [(showcase, "db-4.example.com"), (awkward, "sets")], ids=["plain", "awkward"]
)
def test_the_printed_commands_free_a_leak(cli, tmp_path, scenario, host):
    with scenario() as scene:
        url = scene.cluster.url

        def agent() -> dict:
            return next(one for one in scene.cluster.get("master/slaves")["slaves"] if one["hostname"] == host)

        [leak] = cli.findings(url, "leaked_reservation")
        printed = [line.strip() for line in cli.text("check", url).splitlines() if line.strip().startswith("curl ")]
        assert printed == leak["requests"]
        [role], before = leak["roles"], agent()
        assert role in before["reserved_resources"]

        for command in printed:
            assert f"{url}/api/v1" in shlex.split(command)
            done = subprocess.run(["sh", "-c", command], cwd=tmp_path, env=environment(), capture_output=True)
            assert (done.returncode, done.stderr) == (0, b"")

        wait(lambda: role not in agent()["reserved_resources"], "the reservation is still there")
        freed = {
            name: agent()["unreserved_resources"][name] - before["unreserved_resources"][name]
            for name in leak["amounts"]
        }
        assert freed == leak["amounts"]
        assert cli.findings(url, "leaked_reservation") == []


def test_a_live_snapshot_holds_no_secret(cli, tmp_path):
    with awkward() as scene:
        assert "hunter2" in str(scene.cluster.call("GET_STATE"))
        files = unpacked(cli.snapshot(scene.cluster.url, tmp_path))
    assert "master/api/v1/GET_STATE.json" in files
    assert [name for name, body in files.items() if b"hunter2" in body or b"aHVudGVyMi" in body] == []
