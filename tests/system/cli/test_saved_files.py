"""Replies as people save them: encoded, wrapped, packed, renamed, mixed and damaged."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import shutil
import tarfile
import zipfile

import pytest
from recorded import RECORDINGS, SHOWCASE, STATE, agent_in

REPLY = SHOWCASE / "master/state.json"
HEADERS = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n"
REDIRECT = b"HTTP/1.1 307 Temporary Redirect\r\nLocation: //leader:5050/state\r\n\r\n"
FORMS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16le": lambda text: codecs.BOM_UTF16_LE + f"{text}\r\n".encode("utf-16le"),
    "utf-16be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16be"),
    "pretty": lambda text: json.dumps(json.loads(text), indent=2, ensure_ascii=False).encode(),
    "crlf": lambda text: json.dumps(json.loads(text), indent="\t").replace("\n", "\r\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "curl -i": lambda text: HEADERS + text.encode(),
    "curl -iL": lambda text: REDIRECT + HEADERS + text.encode(),
    "curl -i, http/2": lambda text: b"HTTP/2 200\ncontent-type: application/json\n\n" + text.encode(),
    "curl -i, compressed": lambda text: HEADERS + gzip.compress(text.encode()),
    "curl -i in powershell": lambda text: (HEADERS.decode() + text).encode("utf-16"),
    "jsonp": lambda text: f"angular.callbacks._0({text});".encode(),
}


@pytest.mark.parametrize("reply", ["master/state", STATE])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_as_the_clean_file(cli, tmp_path, form, reply):
    clean = RECORDINGS / "awkward" / f"{reply}.json"
    (tmp_path / "saved.txt").write_bytes(FORMS[form](clean.read_text()))
    assert cli.json("explain", tmp_path / "saved.txt") == cli.json("explain", clean)


@pytest.mark.parametrize("packing", ["folder", "tar", "gztar", "zip"])
def test_files_are_known_by_content(cli, tmp_path, packing):
    folder = tmp_path / "ticket"
    (folder / "nested").mkdir(parents=True)
    for number, file in enumerate(sorted(set(SHOWCASE.rglob("*.json")) - {SHOWCASE / "offered.json"})):
        shutil.copy(file, folder / ("nested" if number % 2 else "") / f"attachment ({number})")
    (folder / "notes.txt").write_text("Seen on Monday.")
    source = folder if packing == "folder" else shutil.make_archive(tmp_path / "packed", packing, folder)
    assert cli.json("explain", source) == cli.json("explain", SHOWCASE)
    assert cli.json("check", source) == cli.json("check", SHOWCASE)
    assert b"notes.txt" in cli.run("summary", source).stderr


def test_several_files_add_up(cli):
    files = [SHOWCASE / f"master/{name}.json" for name in ["slaves", "frameworks", "roles"]]
    listed = cli.json("explain", ",".join(map(str, files)), "--framework", "spark-fine")
    piped = cli.json("explain", "-", "--framework", "spark-fine", stdin=b"\n".join(one.read_bytes() for one in files))
    assert listed == piped
    assert "role batch is at its limit" in str(listed)


def test_standard_input(cli):
    assert cli.json("summary", "-", stdin=gzip.compress(REPLY.read_bytes())) == cli.json("summary", REPLY)


def test_replies_of_two_moments_are_refused(cli):
    assert "different replies" in cli.error("summary", f"{REPLY},{RECORDINGS}/failover/master/state.json")


@pytest.mark.parametrize(
    ("reply", "known"),
    [
        ("state", ["1.11.0", 19, 11, 22]),
        ("state-summary", [None, 19, 11, 22]),
        ("slaves", [None, 19, None, None]),
        ("roles", [None, None, None, None]),
        ("api/v1/GET_STATE", [None, 19, 11, 22]),
        ("api/v1/GET_AGENTS", [None, 19, None, None]),
    ],
)
def test_what_one_reply_cannot_tell_is_null(cli, reply, known):
    summary = cli.json("summary", SHOWCASE / f"master/{reply}.json")
    assert [summary[key] for key in ["version", "agents", "frameworks", "tasks"]] == known


@pytest.mark.parametrize("reply", ["state-summary", "slaves", "roles"])
def test_explain_says_what_a_partial_source_lacks(cli, reply):
    assert "are unknown" in cli.error("explain", SHOWCASE / f"master/{reply}.json")


def test_one_odd_record_gives_a_warning_and_the_rest_loads(cli, copy):
    source = copy("showcase")
    with source.state() as state:
        agent_in(state, "web-1")["agent_info"] = "oops"
    done = cli.run("summary", source, "--json")
    assert (done.returncode, json.loads(done.stdout)["agents"]) == (0, 18)
    assert b"Left out" in done.stderr


WRONG_FILES = {
    "cut off": (REPLY.read_bytes()[:20000], "cut off"),
    "cut-off gzip": (gzip.compress(REPLY.read_bytes())[:2000], "cut off"),
    "login page": (b"<!DOCTYPE html><title>Sign in</title><form><input type=password></form>", "login"),
    "empty": (b"", "is empty"),
    "utf-16 without bom": (REPLY.read_text().encode("utf-16le"), "is not as Mesos writes it"),
    "401": (b"HTTP/1.1 401 Unauthorized\r\nWWW-Authenticate: Basic\r\n\r\n", "curl -u"),
    "307": (REDIRECT, "curl -L"),
    "503": (b"HTTP/1.1 503 Service Unavailable\r\n\r\nNo master is currently leading", "HTTP 503"),
    "other json": (b'{"users": []}', "not a reply of a Mesos master"),
    "deep json": (b'{"a":' * 100000, "/master/state"),
    "bzip2": (bz2.compress(b"{}"), "bzip2"),
    "xz": (lzma.compress(b"{}"), "xz"),
}


@pytest.mark.parametrize("case", WRONG_FILES)
def test_a_wrong_file_is_named_for_what_it_is(cli, tmp_path, case):
    content, words = WRONG_FILES[case]
    (tmp_path / "saved").write_bytes(content)
    assert words in cli.error("summary", tmp_path / "saved").removeprefix(f"offerscope: {tmp_path}/saved")


def test_a_cut_off_state_is_not_hidden_by_the_roles_beside_it(cli, tmp_path):
    shutil.copy(SHOWCASE / "master/roles.json", tmp_path)
    (tmp_path / "state.json").write_bytes(REPLY.read_bytes()[:20000])
    assert "state.json is cut off" in cli.error("summary", tmp_path)


def test_a_cut_off_archive_is_not_taken_for_a_whole_one(cli, tmp_path):
    whole = cli.snapshot(SHOWCASE, tmp_path).read_bytes()
    assert "cut off" in cli.error("summary", "-", stdin=gzip.decompress(whole)[:-20000])


def test_a_missing_source_is_named(cli, tmp_path):
    assert "no file or folder" in cli.error("summary", tmp_path / "absent.json")
    assert "MESOS_MASTER" in cli.error("summary")


def test_the_source_defaults_to_the_variable(cli):
    assert cli.json("summary", MESOS_MASTER=str(REPLY))["agents"] == 19


def test_the_limit_on_nesting(cli):
    packed = REPLY.read_bytes()
    for _ in range(4):
        packed = gzip.compress(packed)
    assert cli.json("summary", "-", stdin=packed)["agents"] == 19
    assert "4 levels deep" in cli.error("summary", "-", stdin=gzip.compress(packed))


def test_the_limit_on_files(cli):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for number in range(10001):
            archive.writestr(str(number), "{}")
    assert "10,000 files" in cli.error("summary", "-", stdin=packed.getvalue())


def test_the_limit_on_size(cli, tmp_path):
    header = tarfile.TarInfo("state.json")
    header.size = 2**31 + 1
    assert "2,048 MiB" in cli.error("summary", "-", stdin=header.tobuf() + bytes(1024))
    with open(tmp_path / "sparse", "wb") as file:
        file.truncate(header.size)
    assert "2,048 MiB" in cli.error("summary", tmp_path / "sparse")
