import json
import re
from collections import Counter
from collections.abc import Iterator

import pytest
from command import gates
from recorded import DEBUG, EVERY, RECORDINGS, SHOWCASE, STATE, framework_in, objects, read, unpacked

NAMING_FIELDS = {
    "name", "hostname", "ip", "cluster", "role", "roles", "principal", "user", "key", "task_id", "executor_id",
    "labels", "persistence", "text", "set", "container_path", "root", "attribute_name", "text_equals",
    "text_not_equals",
}  # fmt: skip
ALIAS = r"\b(cluster|host|role|framework|principal|task|volume|label|attribute|value|region|zone|id)-\d+\b"
METRIC_ENDING = r"/(active|offers/(sent|accepted|declined|rescinded))$"
MESOS_ID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(-[SO]?\d+)?"
# Names in the recordings that are also keys of Mesos's JSON. As values they are still looked for.
FIELDS = {"active", "name", "offers", "reserved", "root", "zone"}


def strings(document, keys: bool = False) -> Iterator[str]:
    if isinstance(document, str):
        yield document
    elif isinstance(document, list):
        for item in document:
            yield from strings(item, keys)
    elif isinstance(document, dict):
        yield from document.keys() - FIELDS if keys else []
        yield from strings(list(document.values()), keys)


def names_in(recording: str) -> set[str]:
    """All that somebody named, but for resources, which keep their names."""
    replies = [read(RECORDINGS / recording, name) for name in [STATE, "master/roles", "master/state"]]
    names = {"127.0.0.1", "16777343", "/var/lib/mesos"}
    for one in objects(replies):
        is_resource = one.get("type") in ("SCALAR", "RANGES", "SET")
        names.update(strings([one[key] for key in one.keys() & NAMING_FIELDS if not (is_resource and key == "name")]))
        if isinstance(one.get("attributes"), dict):
            names.update(one["attributes"])
    return names - {"*", ""}


def survivors(names: set[str], body: bytes) -> set[str]:
    reply = json.loads(body)
    if isinstance(reply, dict) and (flags := reply.get("flags")):
        # Both are JSON within a string, where `true` and `name` are nobody's names.
        flags |= {flag: json.loads(flags[flag]) for flag in flags.keys() & {"domain", "filter_gpu_resources"}}
    rest = {re.sub(f"{ALIAS}|{MESOS_ID}", "", text) for text in strings(reply, keys=True)}
    rest = "\n".join(re.sub(METRIC_ENDING, "", text) for text in rest)
    numbers = set(re.findall(r"\d{8}", body.decode()))
    found = {name for name in names if name in rest and re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", rest)}
    return found | (names & numbers)


def verdicts(explained: dict) -> Counter:
    """Ids that Mesos made up are kept, so they pair the two sides."""
    return Counter(
        (
            entry["framework"]["id"],
            entry["role"].count("/"),
            agent["id"],
            agent["verdict"],
            *gates(agent),
            str(agent.get("offer")),
        )
        for entry in explained["explanations"]
        for agent in entry["agents"]
    )


def findings(report: dict) -> Counter:
    return Counter(
        (one["kind"], one["severity"], len(one["agents"]), str(one["amounts"])) for one in report["findings"]
    )


def tree(roles: list[dict], parent: str = "") -> list[str]:
    """The roles' shape, weights, quota and members, whatever they are called."""

    def describe(role: dict) -> str:
        quota = [role.get("quota", {}).get(part) for part in ["guarantee", "limit", "consumed"]]
        facts = [role["weight"], quota, role.get("allocated"), role["frameworks"], tree(roles, role["name"])]
        return json.dumps(facts, sort_keys=True)

    return sorted(describe(role) for role in roles if role["name"].rpartition("/")[0] == parent)


@pytest.mark.parametrize("api", ["v1", "v0"])
@pytest.mark.parametrize("name", EVERY)
def test_names_go_and_answers_stay(cli, copy, tmp_path, name, api):
    source = RECORDINGS / name if api == "v1" else copy(name).v0_only()
    saved = cli.snapshot(source, tmp_path, "--anonymize")
    files, names = unpacked(saved), names_in(name)
    assert {file: left for file, body in files.items() if (left := survivors(names, body))} == {}

    before, after = cli.json("summary", source), cli.json("summary", saved)
    assert before | {"cluster": None} == after | {"cluster": None}
    assert tree(json.loads(files["master/roles.json"])["roles"]) == tree(
        read(RECORDINGS / name, "master/roles")["roles"]
    )
    assert verdicts(cli.json("explain", saved)) == verdicts(cli.json("explain", source))
    assert findings(cli.json("check", saved)) == findings(cli.json("check", source))


def test_the_search_for_names_finds_them_in_a_plain_snapshot(cli, tmp_path):
    found = survivors(names_in("showcase"), unpacked(cli.snapshot(SHOWCASE, tmp_path))[f"{STATE}.json"])
    assert found >= {"db-4.example.com", "web/prod", "kafka", "kafka-log-0", "broker-0", "rack", "ssd", "east-a"}


@pytest.mark.parametrize("api", ["v1", "v0"])
@pytest.mark.parametrize("name", ["showcase", "constraints-1", "random-1", "awkward"])
def test_rewritten_regexes_give_the_same_verdicts_without_the_allocators_lists(cli, copy, tmp_path, name, api):
    source = copy(name).without(DEBUG)
    saved = cli.snapshot(source if api == "v1" else source.v0_only(), tmp_path, "--anonymize")
    regexes = [one["regex"] for one in objects(json.loads(unpacked(saved)["master/state.json"])) if "regex" in one]
    assert regexes
    assert all(re.fullmatch(r"no-value|(host|value|region|zone)-(0-9|[\d\[\]()?:|])+", regex) for regex in regexes)
    assert verdicts(cli.json("explain", saved)) == verdicts(cli.json("explain", source))


def test_a_field_that_we_do_not_know_is_dropped(cli, copy, tmp_path):
    source = copy("showcase")
    with source.state() as state:
        framework_in(state, "hdfs")["framework_info"]["cost_centre"] = "project-heron"
    saved = unpacked(cli.snapshot(source, tmp_path, "--anonymize"))[f"{STATE}.json"]
    assert (b"cost_centre" in saved, b"heron" in saved) == (False, False)


def test_a_constraint_that_cannot_be_rewritten_stops_it(cli, copy, tmp_path):
    source = copy("offers")
    with source.state() as state:
        [rule] = [one for one in objects(framework_in(state, "hoarder")) if "predicate" in one]
        rule["predicate"] = {"number_above": {"value": 3}}
    assert "cannot be anonymized" in cli.error("snapshot", source, "-o", tmp_path / "saved.tar.gz", "--anonymize")
    assert list(tmp_path.iterdir()) == []
