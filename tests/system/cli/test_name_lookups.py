import pytest
from command import gates
from recorded import RECORDINGS, SHOWCASE, read

AWKWARD = RECORDINGS / "awkward"


@pytest.mark.parametrize(
    ("option", "typed", "meant"),
    [("--framework", "jenkns", "jenkins"), ("--role", "web/prd", "web/prod"), ("--agent", "legcy-1", "legacy-1")],
)
def test_a_slip_gets_the_near_matches(cli, option, typed, meant):
    assert f"Did you mean: {meant}" in cli.error("explain", SHOWCASE, option, typed)


@pytest.mark.parametrize(
    ("option", "kind", "field"), [("--framework", "frameworks", "name"), ("--agent", "slaves", "hostname")]
)
def test_a_shared_name_gets_the_ids_and_each_id_works(cli, option, kind, field):
    first, second = (one["id"] for one in read(AWKWARD, "master/state")[kind] if one[field] == "twin")
    message = cli.error("explain", AWKWARD, option, "twin")
    for one, other in [(first, second), (second, first)]:
        assert one in message
        answer = cli.text("explain", AWKWARD, option, one, "--json")
        assert one in answer
        assert other not in answer


@pytest.mark.parametrize("typed", ["web-5.example.com", "web-5", "WEB-5.Example.com"])
def test_one_agent_is_judged_as_in_the_whole_list(cli, typed):
    whole = cli.json("explain", SHOWCASE)["explanations"]
    for entry in whole:
        entry["agents"] = [agent for agent in entry["agents"] if agent["hostname"] == "web-5.example.com"]
    assert cli.json("explain", SHOWCASE, "--agent", typed)["explanations"] == whole


def test_a_role_selects_its_frameworks(cli):
    entries = cli.json("explain", SHOWCASE, "--role", "storage")["explanations"]
    assert [entry["framework"]["name"] for entry in entries] == ["cassandra", "hdfs"]


def test_a_role_that_the_framework_lacks_is_the_reason(cli):
    assert (
        "not subscribed to role storage" in cli.agents(SHOWCASE, "jenkins", "storage")["db-1"]["reasons"][0]["message"]
    )


def test_a_removed_framework_is_found(cli):
    assert "framework_active" in gates(cli.agents(SHOWCASE, "kafka")["db-4"])


def test_fit_takes_a_new_role_but_no_slip_or_illegal_name(cli):
    size = ["--resources", "cpus:1"]
    assert cli.json("fit", SHOWCASE, "--role", "newcomers", *size)["instances"]
    assert "Did you mean: analytics" in cli.error("fit", SHOWCASE, "--role", "analytcs", *size)
    assert "cannot be a role" in cli.error("fit", SHOWCASE, "--role", "a//b", *size)
