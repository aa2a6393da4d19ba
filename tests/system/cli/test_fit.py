import pytest
from command import short
from recorded import RECORDINGS, SHOWCASE

LARGE = "cpus:8;mem:32768"
PLAIN = {"legacy-1": 2, "db-1": 1, "db-2": 1, "db-3": 1, "web-3": 1, "web-7": 1, "web-8": 1}


@pytest.fixture
def fit(cli):
    def ask(role, size, *options, source=SHOWCASE):
        arguments = ["fit", source, "--role", role, "--resources", size, *options]
        answer = cli.json(*arguments)
        assert cli.run(*arguments).returncode == (0 if answer["instances"] else 1)
        return answer

    return ask


def by_host(entries: list[dict], field: str = "instances") -> dict:
    return {short(entry["hostname"]): entry[field] for entry in entries}


def test_copies_near_misses_and_closed_agents_for_a_framework(fit):
    answer = fit("analytics", LARGE, "--framework", "spark-coarse")
    assert (answer["instances"], by_host(answer["agents"])) == (8, PLAIN)
    assert by_host(answer["near_misses"], "short") == {"web-4": {"cpus": 0.6}}
    assert by_host(answer["closed"]) == {"web-5": 1, "web-6": 1, "gpu-1": 2, "gpu-2": 4, "burst-1": 2, "burst-2": 2}


def test_without_a_framework_capabilities_are_noted_and_not_applied(fit):
    answer = fit("analytics", LARGE)
    assert answer["instances"] == 18
    assert by_host(answer["agents"], "needs") == {
        **{host: [] for host in PLAIN},
        **{f"gpu-{n}": ["GPU_RESOURCES"] for n in (1, 2)},
        **{f"burst-{n}": ["REGION_AWARE"] for n in (1, 2)},
    }


def test_a_frameworks_constraints_apply(fit):
    assert fit("ci", "cpus:1", "--framework", "jenkins")["agents"] == []
    assert fit("ci", "cpus:1")["agents"]


@pytest.mark.parametrize(("limit", "instances"), [(5, 0), (10, 0), (11.9, 0), (12, 1), (17, 3)])
def test_a_limit_caps_the_total(fit, copy, limit, instances):
    answer = fit("batch", "cpus:2;mem:64", source=copy("showcase").set_quota("batch", limit={"cpus": limit}))
    assert (answer["instances"], bool(answer["agents"])) == (instances, bool(instances))
    assert any("quota leaves this role" in note for note in answer["notes"])


def test_anothers_guarantee_caps_the_total(fit):
    """Four GPUs are free, and two of them are still owed to ml."""
    assert [fit(role, "gpus:1;cpus:1")["instances"] for role in ["analytics", "ml"]] == [2, 4]


def test_reservations_serve_their_role_and_its_children(fit):
    hosts = [by_host(fit(role, "cpus:12")["agents"]) for role in ["streaming", "streaming/new", "ci"]]
    assert [one.get("db-4") for one in hosts] == [1, 1, None]


def test_reservations_are_usable_at_the_limit(fit, copy):
    answer = fit("public", "cpus:1", source=copy("showcase").set_quota("public", limit={"cpus": 4}))
    assert (answer["instances"], by_host(answer["agents"])) == (4, {"edge-1": 4})


def test_a_volume_is_no_room_for_a_new_task(fit):
    assert by_host(fit("storage", "cpus:1;disk:1300000")["agents"]) == {"db-4": 1}


def test_a_named_port_fits_once_on_the_agents_that_have_it(fit):
    assert by_host(fit("public", "cpus:1;ports:[80-80]")["agents"]) == {"edge-1": 1}
    assert fit("public", "cpus:1;ports:[80-81]")["agents"] == []
    assert fit("ci", "cpus:1;ports:[80-80]")["agents"] == []


def test_ports_can_be_counted(fit):
    assert by_host(fit("ci", "cpus:1;ports:400")["agents"])["legacy-1"] == 2


def test_a_set_item_fits_only_while_it_is_free(fit):
    answers = [fit("twins", f"cpus:1;devices:{{{item}}}", source=RECORDINGS / "awkward") for item in ["sdb", "sda"]]
    assert [by_host(answer["agents"]) for answer in answers] == [{"sets": 1}, {}]


def test_a_resource_that_no_agent_has_fits_nowhere(fit):
    answer = fit("ci", "cpus:1;bandwidth:5")
    assert (answer["agents"], answer["notes"]) == ([], ["No agent has a resource called bandwidth."])


@pytest.mark.parametrize(
    ("size", "words"),
    [
        ("", "asks for nothing"),
        ("cpus:0", "asks for nothing"),
        ("cpus=8", "is not NAME:AMOUNT"),
        ("mem:32 parsecs", "is not"),
        ("cpus:-1", "is not an amount"),
        ("cpus:nan", "is not an amount"),
        ("cpus:1e99", "is not an amount"),
        ("cpus:0.0001", "smallest amount"),
        ("cpu:8", "Did you mean cpus?"),
        ("memory:64", "Did you mean mem?"),
        ("cpus(ci):1", "Leave the role out"),
        ("cpus:[1-2]", "not a range"),
        ("ports:[90-80]", "is not an amount of ports"),
    ],
)
def test_a_bad_size_says_how_to_write_it(cli, size, words):
    assert words in cli.error("fit", SHOWCASE, "--role", "ci", "--resources", size)
