"""Findings about reservations: where each fires, and its nearest miss."""

import pytest
from command import about
from recorded import RECORDINGS, SHOWCASE, framework_in, objects

FAILOVER = RECORDINGS / "failover"


def moved(source, framework: str, role: str):
    with source.state() as state:
        framework_in(state, framework)["framework_info"]["roles"] = [role]
    return source


@pytest.mark.parametrize("api", ["v1", "v0"])
def test_leaked_reservation_with_its_requests_in_order(cli, copy, api):
    [finding] = cli.findings(SHOWCASE if api == "v1" else copy("showcase").v0_only(), "leaked_reservation")
    assert about(finding) == ("warning", ["kafka"], ["streaming"], ["db-4"])
    assert finding["amounts"] == {"cpus": 8, "mem": 32768, "disk": 400000}
    destroy, unreserve = finding["requests"]
    assert "DESTROY_VOLUMES" in destroy
    assert "UNRESERVE_RESOURCES" in unreserve
    assert finding["remedy"].index("deletes its data") < finding["remedy"].index(destroy)


@pytest.mark.parametrize("role", ["streaming", "streaming/child"])
def test_leaked_reservation_spares_what_another_framework_can_use(cli, copy, role):
    source = moved(copy("showcase"), "etl", role)
    assert cli.findings(source, "leaked_reservation") == []
    assert ["streaming"] not in [one["roles"] for one in cli.findings(source, "unclaimed_reservation")]


def test_leaked_reservation_is_never_claimed_after_a_failover(cli):
    assert cli.findings(FAILOVER, "leaked_reservation") == []


def test_a_secret_label_is_left_blank_in_the_requests(cli, copy):
    source = copy("showcase")
    with source.state() as state:
        for label in objects(state):
            if label.get("value") == "broker-0":
                label.update(key="api_token", value="hunter2")
    [finding] = cli.findings(source, "leaked_reservation")
    assert "hunter2" not in str(finding)
    assert "Fill in each [redacted] label" in finding["remedy"]


def test_unclaimed_reservation_after_a_failover_offers_no_requests(cli):
    findings = cli.findings(FAILOVER, "unclaimed_reservation")
    assert [about(one) for one in findings] == [
        ("warning", [], ["analytics/etl"], ["web-8"]),
        ("warning", [], ["streaming"], ["db-4"]),
    ]
    assert [one["requests"] for one in findings] == [[], []]


def test_unclaimed_reservation_once_the_master_forgets_the_maker(cli, copy):
    source = copy("showcase")
    with source.state() as state:
        del state["get_frameworks"]["completed_frameworks"]
    assert [one["roles"] for one in cli.findings(source, "unclaimed_reservation")] == [["streaming"]]
    assert cli.findings(source, "leaked_reservation") == []


def test_unclaimed_reservation_spares_a_static_one_and_a_known_leak(cli):
    """No framework is in `public`, for which edge-1 is statically reserved, nor in `streaming`."""
    assert cli.findings(SHOWCASE, "unclaimed_reservation") == []


def test_unclaimed_reservation_spares_a_parents_that_a_child_can_use(cli, copy):
    source = copy("showcase")
    with source.state() as state:
        framework_in(state, "spark-coarse")["framework_info"]["role"] = "elsewhere"
    assert cli.findings(source, "unclaimed_reservation") == []
    findings = cli.findings(moved(source, "etl", "elsewhere"), "unclaimed_reservation")
    assert [one["roles"] for one in findings] == [["analytics"], ["analytics/etl"]]


def test_exposed_reservation_names_the_other_framework(cli):
    """The same reservations on db-1 and db-2 are in use, and so are not named."""
    [finding] = cli.findings(SHOWCASE, "exposed_reservation")
    assert about(finding) == ("warning", ["cassandra", "hdfs"], ["storage"], ["db-3"])
    assert "hdfs-data-3" in finding["message"]
    assert "hdfs appears to have reserved" in finding["message"]
    assert "a role of its own" in finding["remedy"]


def test_exposed_reservation_spares_roles_of_their_own(cli, copy):
    assert cli.findings(moved(copy("showcase"), "cassandra", "cassandra"), "exposed_reservation") == []


def test_exposed_reservation_spares_an_agent_that_the_other_excludes(cli, copy):
    source = copy("showcase").without("allocator/offer_constraints_debug")
    with source.state() as state:
        [operand] = [one for one in objects(framework_in(state, "cassandra")) if one.get("value") == "ssd"]
        operand["value"] = "hdd"
    assert cli.findings(source, "exposed_reservation") == []
