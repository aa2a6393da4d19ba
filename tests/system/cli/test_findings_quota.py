"""Findings about quota: where each fires, and its nearest miss."""

import pytest
from command import about
from recorded import SHOWCASE


def test_quota_limit_names_who_is_blocked(cli):
    [finding] = cli.findings(SHOWCASE, "quota_limit")
    assert about(finding) == ("error", ["reef", "spark-fine"], ["batch"], [])
    assert finding["amounts"] == {"cpus": 10, "mem": 21248}


def test_quota_limit_warns_of_offers_that_can_start_no_task(cli, copy):
    [finding] = cli.findings(copy("showcase").set_quota("batch", limit={"cpus": 10}), "quota_limit")
    assert finding["severity"] == "warning"


def test_quota_limit_spares_a_role_with_a_little_room(cli, copy):
    assert cli.findings(copy("showcase").set_quota("batch", limit={"cpus": 10.5, "mem": 21300}), "quota_limit") == []


def test_quota_limit_spares_a_full_role_in_which_nobody_asks(cli, copy):
    source = copy("showcase").set_suppressed("reef", "batch").set_suppressed("spark-fine", "batch")
    assert cli.findings(source, "quota_limit") == []


def test_quota_unmet_when_the_cluster_has_too_little(cli, copy):
    [finding] = cli.findings(copy("showcase").set_quota("ml", guarantee={"gpus": 9}, limit={}), "quota_unmet")
    assert about(finding) == ("warning", ["training"], ["ml"], [])
    assert finding["amounts"] == {"gpus": 1}


def test_quota_unmet_when_a_guarantee_serves_nobody(cli, copy):
    [finding] = cli.findings(copy("showcase").set_quota("public", guarantee={"cpus": 7}), "quota_unmet")
    assert (finding["roles"], finding["amounts"]) == (["public"], {"cpus": 3})
    assert "for nobody" in finding["message"]


@pytest.mark.parametrize(("role", "guarantee"), [("ml", {"gpus": 8}), ("public", {"cpus": 4})], ids=["can be", "is"])
def test_quota_unmet_spares_a_guarantee_that_is_just_met(cli, copy, role, guarantee):
    assert cli.findings(copy("showcase").set_quota(role, guarantee=guarantee), "quota_unmet") == []
