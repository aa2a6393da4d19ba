"""`offers_held` takes two reads, so these tests serve a recording as a master."""

import itertools
import json

import pytest
from command import about
from recorded import DEBUG, RECORDINGS, STATE, read

from mock_master import MockMaster, reply

OFFERS = RECORDINGS / "offers"
METRICS = "metrics/snapshot"


@pytest.fixture
def master():
    """Its frameworks registered a minute ago."""
    metrics = read(OFFERS, METRICS) | {"master/uptime_secs": 60}
    with MockMaster("offers", answers={METRICS: reply(200, json.dumps(metrics).encode())}) as master:
        yield master


def test_offers_held_across_reads(cli, master):
    findings = cli.findings(master.url, "offers_held")
    assert [about(one) for one in findings] == [
        ("warning", ["greedy", "starved"], ["batch"], ["batch-1"]),
        ("warning", ["hoarder", "waiter"], ["web"], ["web-1", "web-2"]),
    ]
    assert findings[1]["message"].startswith("hoarder has held 16 of the 40 CPU on offer for at least ")
    assert "and has answered none of its 2 offers" in findings[1]["message"]


def test_offers_held_spares_offers_that_come_and_go(cli, master):
    state, reads = (OFFERS / f"{STATE}.json").read_bytes(), itertools.count(1)
    master.answers[STATE] = lambda exchange: exchange.send(200, state.replace(b"-O", b"-O%d00" % next(reads)))
    assert cli.json("check", master.url)["findings"] == []
    assert len(master.reads()) == 2


def test_offers_held_spares_those_that_nobody_wants(cli, copy, master):
    asleep = (copy("offers").set_suppressed("waiter", "api").folder / f"{DEBUG}.json").read_bytes()
    master.answers[DEBUG] = reply(200, asleep)
    assert [one["frameworks"] for one in cli.findings(master.url, "offers_held")] == [["greedy", "starved"]]


def test_a_file_cannot_show_held_offers_and_says_so(cli):
    report = cli.json("check", OFFERS)
    assert report["findings"] == []
    assert {"offers_held", "starved"} <= set(report["not_checked"])
    assert "--watch needs a live master" in cli.error("check", OFFERS, "--watch", "10s")


def test_a_watch_outlasts_a_failed_read(cli, master):
    reads = itertools.count()
    master.answers[STATE] = lambda exchange: exchange.send(403) if next(reads) == 1 else exchange.as_mesos()
    master.answers["master/state"] = reply(403)
    done = cli.run("check", master.url, "--watch", "11s")
    assert b"A read failed, and watching goes on" in done.stderr
    assert (done.returncode, b"hoarder has held" in done.stdout) == (1, True)


def test_an_old_master_has_no_flow(cli):
    explained = cli.json("explain", RECORDINGS / "showcase-1.4.3")
    assert explained["flow_note"].startswith("The flow of offers is unknown")
    assert {one["flow"]["total"] for one in explained["explanations"]} == {None}
    assert {"starved", "declined_all"} <= set(cli.json("check", RECORDINGS / "showcase-1.4.3")["not_checked"])
