import json
import resource
import signal
import subprocess

import pytest
from command import environment, gates, having
from recorded import EVERY, RECORDINGS, SHOWCASE, STATE, TESTS, unpacked

SECRETS = [b"hunter2", b"aHVudGVyMi"]
FORMAT_1 = TESTS / "fixtures/format-1.tar.gz"


@pytest.mark.parametrize("name", EVERY)
def test_a_snapshot_answers_as_its_source(cli, tmp_path, name):
    saved = cli.snapshot(RECORDINGS / name, tmp_path)
    for command in ["explain", "check", "summary"]:
        assert cli.json(command, saved) == cli.json(command, RECORDINGS / name)


def test_the_layout_is_a_recordings_with_a_manifest(cli, tmp_path):
    files = unpacked(cli.snapshot(SHOWCASE, tmp_path))
    recorded = {str(file.relative_to(SHOWCASE)) for file in SHOWCASE.rglob("*.json")}
    assert set(files) == recorded - {"offered.json"} | {"manifest.json"}
    assert json.loads(files["manifest.json"])["format"] == 1


def test_the_first_of_a_repeated_attribute_survives(cli, copy, tmp_path):
    saved = cli.snapshot(copy("showcase").v0_only().without("allocator/offer_constraints_debug"), tmp_path)
    assert cli.agents(saved, "marathon", "web/prod")["legacy-1"]["verdict"] == "offerable"


@pytest.mark.parametrize("options", [[], ["--anonymize"]], ids=str)
def test_no_secret_is_saved(cli, tmp_path, options):
    assert all(secret in (RECORDINGS / f"awkward/{STATE}.json").read_bytes() for secret in SECRETS)
    files = unpacked(cli.snapshot(RECORDINGS / "awkward", tmp_path, *options))
    assert f"{STATE}.json" in files
    assert [name for name, body in files.items() if any(secret in body for secret in SECRETS)] == []


def test_no_secret_flag_is_saved(cli, copy, tmp_path):
    source = copy("showcase").set_flags(zk="zk://me:hunter2@zk.invalid/mesos", modules="hunter2", acls="hunter2")
    flags = unpacked(cli.snapshot(source, tmp_path))["master/flags.json"]
    assert b"hunter2" not in flags
    assert b"zk.invalid" in flags


def test_alices_snapshot_names_nothing_hidden_from_her(cli, tmp_path):
    assert "payroll" in (RECORDINGS / "secured/alice/metrics/snapshot.json").read_text()
    files = unpacked(cli.snapshot(RECORDINGS / "secured/alice", tmp_path))
    assert [name for name, body in files.items() if b"payroll" in body or b"salary-run" in body] == []


def test_a_write_that_fails_midway_leaves_the_old_file(cli, tmp_path):
    def with_full_disk() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    file = tmp_path / "saved.tar.gz"
    file.write_bytes(b"yesterday")
    command = [cli.binary, "snapshot", SHOWCASE, "-o", file]
    done = subprocess.run(command, preexec_fn=with_full_disk, env=environment(), capture_output=True)
    assert (done.returncode, b"cannot write" in done.stderr) == (2, True)
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], b"yesterday")
    assert "manifest.json" in unpacked(cli.snapshot(SHOWCASE, tmp_path))


def test_a_missing_folder_is_named(cli, tmp_path):
    assert "there is no folder" in cli.error("snapshot", SHOWCASE, "-o", tmp_path / "absent/saved.tar.gz")


def test_a_snapshot_can_be_piped(cli):
    assert cli.json("summary", "-", stdin=cli.run("snapshot", SHOWCASE, "-o", "-").stdout)["agents"] == 19


def test_format_1_still_opens(cli):
    """The file is of the `offers` scenario, as the first release saved it. It must never be made again."""
    assert json.loads(unpacked(FORMAT_1)["manifest.json"])["format"] == 1
    assert cli.json("summary", FORMAT_1)["total"] == {"cpus": 40, "mem": 40960, "disk": 50000}
    assert cli.json("explain", FORMAT_1)["assumptions"] == []
    agents = cli.agents(FORMAT_1, "starved")
    assert having(agents, "uncertain") == {"batch-1", "batch-2"}
    assert gates(agents["web-1"]) == ["attribute_constraints"]


def test_a_newer_format_is_refused(cli, copy):
    source = copy("showcase")
    (source.folder / "manifest.json").write_text('{"format": 2, "time": {"shape": "unknown"}}')
    message = cli.error("summary", source)
    assert "has format 2" in message
    assert "Upgrade offerscope" in message
