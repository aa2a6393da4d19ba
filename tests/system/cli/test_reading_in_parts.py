"""A master that is read in parts and in protobuf gives the answers that its snapshot, in JSON, does.

`EVERY_SCENARIO=1` runs all of the lab's scenarios, and not only those that differ most.
"""

import os

import pytest

from lab import wait
from mock_master import STATE
from relay import AGENTS, EXECUTORS, FRAMEWORKS, PROTOBUF, TASKS, Relay
from scenarios import SCENARIOS, SEEDED

pytestmark = pytest.mark.lab
OLDER_VERSIONS = ["1.9.0", "1.7.3", "1.4.3"]
USUAL = [
    "showcase", "failover", "secured", "awkward", "random", "rule-mount-disk", "rule-shared-volumes",
    "rule-offer-filters", "rule-revocable", "rule-agent-capabilities",
]  # fmt: skip
CASES = [(name, None) for name in (SCENARIOS if os.environ.get("EVERY_SCENARIO") else USUAL)]
CASES += [("showcase", version) for version in OLDER_VERSIONS]
# A snapshot is of one instant, so it cannot show that an offer is held.
COMMANDS = {"explain": [], "check": ["--ignore", "offers_held"], "summary": []}


def wake(scene):
    """The frameworks keep what they are offered, so the cluster comes to rest with offers in its lists."""

    def offers():
        return {offer["id"] for one in scene.cluster.get("master/frameworks")["frameworks"] for offer in one["offers"]}

    def is_at_rest():
        before = offers()
        scene.cluster.await_allocation()
        return offers() == before

    for name in scene.probed:
        scene.frameworks[name].call("REVIVE")
    wait(is_at_rest, "offers keep coming")


def compare(cli, cluster, folder, *login):
    with Relay(cluster, inflated=True) as relay:
        live = {command: cli.json(command, relay.url, *login, *options) for command, options in COMMANDS.items()}
        asked, in_protobuf = relay.asked(), relay.in_protobuf()
        assert {one.headers["accept"] for one in relay.requests if one.endpoint in in_protobuf} == {PROTOBUF}
        saved = cli.snapshot(relay.url, folder, *login)
        assert relay.replies[STATE][0] == "application/json"

    if cluster.at_least(1, 10):
        assert in_protobuf == {FRAMEWORKS, AGENTS, EXECUTORS, TASKS}
    else:
        assert "master/slaves" in asked
        assert in_protobuf == {FRAMEWORKS} | (set() if "master/frameworks" in asked else {EXECUTORS, TASKS})
    assert not asked & {STATE, "master/state"}
    assert ("master/roles" in asked) == bool(login), "only ACLs on quota call for the dearest read"
    assert live["summary"]["agents"] > 0
    for command, options in COMMANDS.items():
        assert live[command] == cli.json(command, saved, *options), command


@pytest.mark.parametrize(("name", "version"), CASES, ids=["-".join(filter(None, case)) for case in CASES])
def test_protobuf_gives_the_answers_of_json(cli, tmp_path, name, version):
    options = ({"version": version} if version else {}) | ({"seed": 7} if name in SEEDED else {})
    with SCENARIOS[name](**options) as scene:
        if name.startswith("rule-"):
            scene.probe()
        else:
            wake(scene)
        for principal, secret in scene.logins.items():
            (tmp_path / principal).write_text(f"{principal} {secret}")
            compare(cli, scene.cluster, tmp_path, "--credentials", tmp_path / principal)
        if not scene.logins:
            compare(cli, scene.cluster, tmp_path)
