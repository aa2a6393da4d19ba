"""The `check` command itself: thresholds, filters and partial views."""

import pytest
from recorded import RECORDINGS, SHOWCASE

FAILOVER = RECORDINGS / "failover"
WARNINGS_AFTER_FAILOVER = "framework_not_back,stuck_drain,unclaimed_reservation"


@pytest.mark.parametrize(
    ("source", "options", "status"),
    [
        (SHOWCASE, [], 1),
        (SHOWCASE, ["--fail-on", "error"], 1),
        (SHOWCASE, ["--fail-on", "never"], 0),
        (SHOWCASE, ["--fail-on", "error", "--ignore", "no_offers", "--ignore", "quota_limit"], 0),
        (FAILOVER, [], 1),
        (FAILOVER, ["--fail-on", "error"], 0),
        (FAILOVER, ["--ignore", WARNINGS_AFTER_FAILOVER], 0),
        (FAILOVER, ["--ignore", WARNINGS_AFTER_FAILOVER, "--fail-on", "info"], 1),
        (RECORDINGS / "secured/admin", ["--fail-on", "info"], 0),
    ],
)
@pytest.mark.parametrize("form", [[], ["--json"]], ids=["text", "json"])
def test_exit_status(cli, source, options, status, form):
    assert cli.run("check", source, *options, *form).returncode == status


def test_ignore_leaves_out_that_kind_alone(cli):
    others = [one for one in cli.json("check", SHOWCASE)["findings"] if one["kind"] != "no_offers"]
    assert cli.json("check", SHOWCASE, "--ignore", "no_offers")["findings"] == others


def test_an_unknown_kind_or_severity_is_an_error(cli):
    assert "no_offers" in cli.error("check", SHOWCASE, "--ignore", "no_offer")
    assert "warning" in cli.error("check", SHOWCASE, "--fail-on", "fatal")


def test_findings_come_worst_first_with_evidence_and_remedy(cli):
    findings = cli.json("check", SHOWCASE)["findings"]
    assert [one["severity"] for one in findings] == ["error"] * 4 + ["warning"] * 5 + ["info"] * 2
    assert all(one["message"] and one["evidence"] and one["remedy"] for one in findings)
    assert cli.text("check", SHOWCASE).endswith("4 errors, 5 warnings, 2 for information\n")


def test_many_of_a_kind_are_one_row(cli):
    [row] = [line for line in cli.text("check", FAILOVER).splitlines() if "[framework_not_back]" in line]
    assert "6 frameworks are not back" in row


def test_a_source_that_shows_too_little_says_what_went_unchecked(cli):
    done = cli.run("check", SHOWCASE / "master/slaves.json")
    assert b"too little to check for: service_short, no_offers" in done.stderr
    assert "leaked_reservation" in cli.json("check", SHOWCASE / "master/slaves.json")["not_checked"]


def test_alice_gets_no_finding_that_a_hidden_framework_could_explain(cli, copy):
    """Her role has a guarantee and an idle reservation, and no framework that she can see."""
    kinds = {}
    for who in ["admin", "alice"]:
        source = copy(f"secured/{who}").set_quota("web", guarantee={"cpus": 10})
        with source.state() as state:
            total = state["get_agents"]["agents"][0]["total_resources"]
            reservation = {"type": "DYNAMIC", "role": "web", "principal": "someone"}
            total.append({"name": "disk", "type": "SCALAR", "scalar": {"value": 5}, "reservations": [reservation]})
            for framework in state["get_frameworks"]["frameworks"]:
                framework["framework_info"]["roles"] = ["elsewhere"]
        report = cli.json("check", source, "--ignore", "no_offers")
        kinds[who] = {one["kind"] for one in report["findings"]}
    assert kinds == {"admin": {"quota_unmet", "unclaimed_reservation"}, "alice": set()}
    assert kinds["admin"] <= set(report["not_checked"])
