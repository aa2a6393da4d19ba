"""Asking who leads waits on nothing but the master itself, and a firewall does not mislead it."""

import pytest

from mock_master import DEBUG, PROBE, MockMaster, hang, reply, slow
from relay import at_first
from routes import CALLS, SHOWCASE_AGENTS

MAINTENANCE = ["master/maintenance/status", "master/maintenance/schedule"]
ALL_V1 = [f"master/api/v1/{kind}" for kind in CALLS]
ON_THE_ALLOCATOR = ["master/maintenance/status", DEBUG, "metrics/snapshot"]
FIREWALLS = {
    "maintenance": MAINTENANCE,
    "maintenance and v1": [*MAINTENANCE, *ALL_V1],
    "v1 and redirect": [*ALL_V1, "master/redirect"],
}


@pytest.mark.parametrize("refused", [[], ALL_V1], ids=["open", "v1 refused"])
def test_a_hanging_allocator_does_not_hide_the_leader(cli, refused):
    with MockMaster(answers=dict.fromkeys(ON_THE_ALLOCATOR, hang) | dict.fromkeys(refused, reply(403))) as mesos:
        mesos.answers["master/redirect"] = reply(307, headers={"Location": f"//{mesos.address}"})
        assert cli.json("summary", mesos.url, "--timeout", "1s")["agents"] == SHOWCASE_AGENTS


def test_a_long_timeout_is_honoured(cli):
    with MockMaster(answers={"*": at_first(1, slow(11))}) as mesos:
        assert cli.json("summary", mesos.url, "--timeout", "60s")["agents"] == SHOWCASE_AGENTS
    assert len(mesos.reads(PROBE)) == 1


def test_a_short_timeout_is_honoured(cli):
    with MockMaster(answers={"*": at_first(1, slow(3))}) as mesos:
        assert "timed out: no whole answer within 300ms" in cli.error("summary", mesos.url, "--timeout", "300ms")


@pytest.mark.parametrize("firewall", FIREWALLS)
@pytest.mark.parametrize("is_listed", [True, False], ids=["listed", "unlisted"])
def test_a_standby_behind_a_firewall_is_not_taken_for_the_leader(cli, firewall, is_listed):
    forbidden = dict.fromkeys(FIREWALLS[firewall], reply(403))
    with MockMaster(answers=forbidden) as leader, MockMaster(leader=leader.address, answers=forbidden) as standby:
        leader.answers.setdefault("master/redirect", reply(307, headers={"Location": f"//{leader.address}"}))
        source = f"{standby.address},{leader.address}" if is_listed else standby.address
        assert cli.json("explain", source) == cli.json("explain", leader.address)
    assert {request.endpoint for request in standby.requests} <= {PROBE, "master/redirect", *MAINTENANCE}
