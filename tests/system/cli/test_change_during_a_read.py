"""A cluster that changes between two requests of one read gives no finding that was never true."""

import json

import pytest

from clusters.changing import changing
from relay import AGENTS, TASKS, Relay, at_first

pytestmark = pytest.mark.lab


def subjects(report):
    return {(one["kind"], *one["frameworks"], *one["agents"]) for one in report["findings"]}


@pytest.mark.parametrize("endpoint", [AGENTS, TASKS])
def test_a_change_just_before(cli, endpoint):
    with changing() as (cluster, change):

        def change_and_answer(exchange):
            change()
            exchange.as_mesos()

        before = subjects(cli.json("check", cluster.url))
        with Relay(cluster, inflated=True, answers={endpoint: at_first(1, change_and_answer)}) as relay:
            done = cli.run("check", relay.url, "--json")
        after = subjects(cli.json("check", cluster.url))

    lasting = {("stuck_drain", "stayer", "draining")}
    assert before == lasting | {("stuck_drain", "quitter", "draining"), ("idle_executor", "pool", "idle")}
    assert after == lasting
    assert done.returncode in (0, 1), done.stderr.decode()
    assert subjects(json.loads(done.stdout)) <= before
    assert b"Left out" not in done.stderr
