"""Support bundles, and replies that tell only a part."""

import base64
import gzip
import json
import shutil

import pytest
from recorded import SHOWCASE, STATE, TESTS, read, unpacked

CASES = TESTS / "fixtures/cases"
LEADER, STANDBY = "192.0.2.1_master", "192.0.2.2_master"


@pytest.fixture
def bundle(tmp_path):
    return shutil.copytree(CASES / "bundle-refused", tmp_path / "bundle")


def summary(cli, source) -> tuple[dict, list[str]]:
    done = cli.run("summary", source, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr.decode().splitlines()


@pytest.mark.parametrize("packing", ["folder", "zip", "gztar"])
def test_a_bundle_gives_the_leaders_replies_and_one_note(cli, bundle, tmp_path, packing):
    (bundle / LEADER / "master.log.gz").write_bytes(gzip.compress(b"I1225 03:12:00 master.cpp\n" * 1000))
    (bundle / LEADER / "docker.json").write_text('{"log": "started"}\n' * 1000)
    figures, [note] = summary(
        cli, bundle if packing == "folder" else shutil.make_archive(tmp_path / "b", packing, bundle)
    )
    # The standby's copy of the state has an offer.
    assert (figures["agents"], figures["frameworks"], figures["offered"]["cpus"]) == (1, 1, 0)
    assert f"the leader's replies in {LEADER}. Left out the files of 1 other master and 1 agent" in note
    assert "copies of the state differ" in note


def test_huge_logs_and_bad_links_are_passed_over(cli, bundle):
    expected = summary(cli, bundle)
    with open(bundle / LEADER / "huge.log", "wb") as log:
        log.write(b"[    0.000000] Linux version\n")
        log.truncate(3 << 30)
    (bundle / LEADER / "dangling").symlink_to("nowhere")
    (bundle / LEADER / "loop").symlink_to("..")
    (bundle / LEADER / "itself").symlink_to("itself")
    assert summary(cli, bundle) == expected


def test_the_leader_is_found_by_its_address_without_metrics(cli, bundle):
    for metrics in bundle.rglob("*metrics*"):
        metrics.unlink()
    (bundle / STANDBY).rename(bundle / "192.0.2.0_master")
    assert LEADER in summary(cli, bundle)[1][0]


def test_the_leader_is_found_by_its_metrics_whatever_the_folders_are_called(cli, bundle):
    for old, new in [(LEADER, "m2"), (STANDBY, "m1"), ("192.0.2.11_agent", "node")]:
        (bundle / old).rename(bundle / new)
    figures, [note] = summary(cli, bundle)
    assert (figures["offered"]["cpus"], "replies in m2" in note, "1 agent" in note) == (0, True, True)


def test_a_standbys_copy_stands_in_for_a_cut_off_state(cli, bundle):
    state = bundle / LEADER / "5050-master_state.json"
    state.write_text(state.read_text()[:500])
    figures, notes = summary(cli, bundle)
    assert figures["offered"]["cpus"] == 2
    assert f"/master/state from {STANDBY}" in notes[0]
    assert "is cut off" in notes[1]


def test_an_agents_flags_do_not_pass_for_the_masters(cli):
    state, flags = (CASES / "agent-flags-as-masters" / name for name in ["state.json", "agent-flags.json"])
    assert cli.json("explain", f"{state},{flags}") == cli.json("explain", state)


@pytest.mark.parametrize(
    "reply",
    [
        {"slave/cpus_total": 4, "system/cpus_total": 4},
        {"type": "GET_TASKS", "get_tasks": {"launched_tasks": [{"name": "web"}]}},
        {"type": "GET_FRAMEWORKS", "get_frameworks": {"frameworks": [{"framework_info": {"name": "shop"}}]}},
        {"type": "GET_METRICS", "get_metrics": {"metrics": [{"name": "slave/cpus_total", "value": 4}]}},
    ],
)
def test_an_agents_reply_is_named_as_such(cli, reply):
    assert "of an agent, not of the master" in cli.error("summary", "-", stdin=json.dumps(reply).encode())


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("replies-refused/subscribe.recordio", [1, 0, 0, 2]),
        ("replies-refused/metrics.json", [3, 2, 9, 12]),
        ("replies-refused/tasks.json", [None, None, 1, None]),
        ("nothing-checked-is-green/slaves.json", [1, None, None, None]),
    ],
)
def test_each_reply_gives_what_it_can_tell(cli, file, expected):
    figures = cli.json("summary", CASES / file)
    assert [
        figures["agents"],
        figures["frameworks"],
        figures["tasks"],
        (figures["total"] or {}).get("cpus"),
    ] == expected


def test_real_metrics_count_as_the_state_does_in_either_form(cli):
    metrics, whole = read(SHOWCASE, "metrics/snapshot"), cli.json("summary", SHOWCASE)
    listed = [{"name": name, "value": value} for name, value in metrics.items()]
    for reply in [metrics, {"type": "GET_METRICS", "get_metrics": {"metrics": listed}}]:
        figures = cli.json("summary", "-", stdin=json.dumps(reply).encode())
        assert [figures[key] for key in ["agents", "frameworks", "tasks"]] == [19, 11, 22]
        assert (figures["total"]["cpus"], figures["allocated"]) == (whole["total"]["cpus"], None)


def test_tasks_alone_are_listed_with_their_frameworks_ids(cli):
    reply = {"type": "GET_TASKS", "get_tasks": read(SHOWCASE, STATE)["get_state"]["get_tasks"]}
    listed = cli.json("tasks", "-", stdin=json.dumps(reply).encode())["tasks"]
    assert sorted(task["id"] for task in listed) == sorted(task["id"] for task in cli.json("tasks", SHOWCASE)["tasks"])


def test_a_stream_that_was_ended_anywhere_says_what_it_leaves_out(cli):
    stream = (CASES / "replies-refused/subscribe.recordio").read_bytes().rstrip()
    done = cli.run("summary", "-", stdin=stream + b'24\n{"type":"AGENT_REMOVED"}99\n{"type":"TASK_A')
    assert (done.returncode, b"without the 1 event after it" in done.stderr) == (0, True)


def test_a_repeated_agent_is_noted(cli):
    figures, [note] = summary(cli, CASES / "duplicate-agent-silent")
    assert (figures["agents"], "more than once, such as S1" in note) == (2, True)


def test_a_check_of_nothing_is_no_all_clear(cli):
    assert cli.text("check", CASES / "nothing-checked-is-green") == "Nothing could be checked.\n"


def forms_of(secret: bytes) -> list[bytes]:
    """Base64 depends on where in a longer text it starts."""
    return [secret, *(base64.b64encode(b"x" * shift + secret)[4 * bool(shift) : 8] for shift in range(3))]


def test_no_planted_secret_is_saved_or_served(cli, serve, tmp_path):
    source = CASES / "secrets-survive"
    server = serve(source)
    ways_out = [*unpacked(cli.snapshot(source, tmp_path)).values(), server.call("GET_STATE").body]
    ways_out += [server.get(path).body for path in ["/api/cluster", "/api/tasks"]] + [
        cli.run("tasks", source, "--json").stdout
    ]
    assert b"hunter2" in (source / f"{STATE}.json").read_bytes()
    assert [form for form in forms_of(b"hunter2") for body in ways_out if form in body] == []


@pytest.mark.parametrize("command", [["export"], ["snapshot", "--anonymize"]])
def test_a_source_is_never_overwritten(cli, tmp_path, command):
    source = shutil.copy(SHOWCASE / "master/state.json", tmp_path / "s.json")
    (tmp_path / "link").symlink_to(source)
    for output in [source, tmp_path / "link"]:
        assert "would overwrite" in cli.error(*command, source, "-o", output)
    assert source.read_bytes() == (SHOWCASE / "master/state.json").read_bytes()
