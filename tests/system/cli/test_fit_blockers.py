"""Why a task does not fit, on small states from real Mesos."""

import pytest

from harness import ROOT

CASES = ROOT / "tests/fixtures/cases"


def fit(cli, source, role, size):
    return cli.json("fit", CASES / source, "--role", role, "--resources", size)


@pytest.mark.parametrize(
    ("size", "causes", "words"),
    [
        ("cpus:0.5;mem:128", {"short", "reserved"}, ["0.3 CPU", "edge"]),
        ("cpus:0.1;mem:32;ports:[80-80]", {"ports", "reserved"}, ["80", "edge"]),
        ("cpus:16;mem:65536", {"too_large"}, ["4 CPU", "8 GiB"]),
    ],
)
def test_every_agent_without_room_has_a_cause(cli, size, causes, words):
    answer = fit(cli, "fit-no-reason/state.json", "*", size)
    assert (answer["instances"], {one["cause"] for one in answer["blockers"]}) == (0, causes)
    assert sum(one["agents"] for one in answer["blockers"]) == 2
    assert [word for word in words if word not in str(answer["blockers"])] == []


def test_the_largest_size_that_is_offered_does_fit(cli):
    largest = fit(cli, "fit-no-reason/state.json", "*", "cpus:0.5;mem:128")["largest"]
    assert largest == {"cpus": 0.3, "mem": 128}
    assert fit(cli, "fit-no-reason/state.json", "*", "cpus:0.3;mem:128")["instances"] == 1


def test_a_part_of_a_mount_disk_is_no_fit(cli):
    answer = cli.text(
        "fit", CASES / "fit-mount-disk/slaves.json", "--role", "*", "--resources", "cpus:1;mem:1024;disk:20000"
    )
    assert "whole" in answer.splitlines()[0]


def test_a_whole_disk_counts_whole_against_a_limit(cli):
    assert fit(cli, "fit-mount-limit", "a", "cpus:1;mem:128;disk:300")["instances"] == 1


def test_planned_maintenance_is_mentioned(cli):
    source = CASES / "maintenance-unseen"
    assert "maintenance" in cli.text("fit", source, "--role", "*", "--resources", "cpus:1;mem:128").lower()
    assert "maintenance" in cli.text("explain", source, "--agent", "node-1").lower()


@pytest.mark.parametrize("size", ["cpus:0.25, mem:1GiB", "cpus: 0.25 mem: 1024 MB", " cpus:0.25;mem:1,024; "])
def test_a_size_as_people_type_it(cli, size):
    source = "fit-no-reason/state.json"
    assert fit(cli, source, "edge", size) == fit(cli, source, "edge", "cpus:0.25;mem:1024")


@pytest.mark.parametrize(("size", "word"), [("RAM:4", "mem"), ("cores:2", "cpus"), ("cpus:1;gpus:0.5", "whole")])
def test_a_wrong_size_is_refused_with_the_right_word(cli, size, word):
    assert word in cli.error("fit", CASES / "fit-no-reason/state.json", "--role", "*", "--resources", size)


def test_the_role_can_be_left_out_or_insisted_on(cli):
    showcase, size = ROOT / "tests/recordings/showcase", ["--resources", "cpus:1;mem:32"]
    alone = cli.json("fit", showcase, "--framework", "training", *size)
    assert alone == cli.json("fit", showcase, "--framework", "training", "--role", "ml", *size)
    assert "web/prod" in cli.error("fit", showcase, "--framework", "marathon", *size)
    assert "--new-role" in cli.error("fit", showcase, "--role", "cd", *size)
    assert cli.json("fit", showcase, "--role", "cd", "--new-role", *size)["instances"] > 0
