"""Our evaluation of offer constraints beside the allocator's own lists."""

import pytest
from command import gates
from recorded import DEBUG, RECORDINGS, names_with, read

EXCLUDED = "excluded_by_attribute_constraints"


@pytest.mark.parametrize("api", ["v1", "v0"])
@pytest.mark.parametrize("name", names_with(DEBUG))
def test_our_evaluation_alone_gives_the_allocators_lists(cli, copy, name, api):
    source = copy(name).without(DEBUG)
    ours = {
        (entry["framework"]["id"], entry["role"]): {
            agent["id"] for agent in entry["agents"] if "attribute_constraints" in gates(agent)
        }
        for entry in cli.json("explain", source if api == "v1" else source.v0_only())["explanations"]
    }
    frameworks = read(RECORDINGS / name, DEBUG)["frameworks"]
    theirs = {(key, role): set(ids) for key, entry in frameworks.items() for role, ids in entry[EXCLUDED].items()}
    assert ours == theirs


def test_the_allocator_wins_a_disagreement_and_it_is_shown(cli, copy):
    source = copy("showcase")
    with source.edit(DEBUG) as reply:
        excluded = reply["frameworks"][source.framework_id("marathon")][EXCLUDED]["web/prod"]
        excluded.remove(source.agent_id("web-7"))
        excluded.append(source.agent_id("web-1"))
    agents = cli.agents(source, "marathon", "web/prod")
    assert (agents["web-7"]["verdict"], agents["web-1"]["verdict"]) == ("offerable", "withheld")
    assert "passes them by our evaluation" in agents["web-1"]["reasons"][0]["message"]
    summary = cli.text("explain", source, "--framework", "marathon", "--role", "web/prod").split("\n\n")[0]
    assert "web-1.example.com" in summary
    assert "web-7.example.com" in summary


def test_a_list_from_a_later_mesos_withholds_under_its_own_name(cli, copy):
    source = copy("showcase")
    with source.edit(DEBUG) as reply:
        entry = reply["frameworks"][source.framework_id("marathon")]
        entry["excluded_by_resource_constraints"] = {"web/prod": [source.agent_id("web-1")]}
    agents = cli.agents(source, "marathon", "web/prod")
    assert (agents["web-1"]["verdict"], gates(agents["web-1"])) == ("withheld", ["allocator_list"])
    assert "excluded_by_resource_constraints" in agents["web-1"]["reasons"][0]["message"]
    assert agents["web-2"]["verdict"] == "offerable"


def test_a_framework_missing_from_the_lists_keeps_its_constraints(cli, copy):
    source = copy("showcase")
    with source.edit(DEBUG) as reply:
        del reply["frameworks"][source.framework_id("jenkins")]
    assert gates(cli.agents(source, "jenkins")["web-1"]) == ["attribute_constraints"]
    assert any("our evaluation alone" in line for line in cli.json("explain", source)["assumptions"])
