"""`offers_held` takes two reads, so these tests serve a recording as a master."""

import itertools

from command import about
from recorded import DEBUG, RECORDINGS, STATE

from mock_master import MockMaster, reply

OFFERS = RECORDINGS / "offers"


def test_offers_held_across_reads(cli):
    with MockMaster("offers") as master:
        assert [about(one) for one in cli.findings(master.url, "offers_held")] == [
            ("warning", ["greedy", "starved"], ["batch"], ["batch-1"]),
            ("warning", ["hoarder", "waiter"], ["web"], ["web-1", "web-2"]),
        ]


def test_offers_held_spares_offers_that_come_and_go(cli):
    state, reads = (OFFERS / f"{STATE}.json").read_bytes(), itertools.count(1)

    def with_new_offer_ids(exchange):
        exchange.send(200, state.replace(b"-O", b"-O%d00" % next(reads)))

    with MockMaster("offers", answers={STATE: with_new_offer_ids}) as master:
        assert cli.findings(master.url, "offers_held") == []
        assert len(master.reads()) == 2


def test_offers_held_spares_those_that_nobody_wants(cli, copy):
    asleep = (copy("offers").set_suppressed("waiter", "api").folder / f"{DEBUG}.json").read_bytes()
    with MockMaster("offers", answers={DEBUG: reply(200, asleep)}) as master:
        assert [one["frameworks"] for one in cli.findings(master.url, "offers_held")] == [["greedy", "starved"]]


def test_a_file_cannot_show_held_offers_and_says_so(cli):
    report = cli.json("check", OFFERS)
    assert report["findings"] == []
    assert "offers_held" in report["not_checked"]
