"""Small files that unpack to a great deal, and text that would steer a terminal."""

import gzip
import json
import os
import resource
import subprocess
import tarfile

import pytest
from command import environment
from recorded import framework_in

MIB = 1 << 20
BLOCK = gzip.compress(b" " * (64 * MIB))


def check(binary, file, most_memory=resource.RLIM_INFINITY) -> tuple[str, float]:
    """The error, and the peak of memory in MiB."""
    process = subprocess.Popen([binary, "check", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE, env=environment())
    resource.prlimit(process.pid, resource.RLIMIT_AS, (most_memory, most_memory))
    with process.stderr, subprocess.Popen(["cat", file], stdout=process.stdin):
        process.stdin.close()
        message = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 2, message
    return message, usage.ru_maxrss / 1024


@pytest.mark.parametrize("sort", [tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK, tarfile.XHDTYPE, tarfile.XGLTYPE])
def test_a_header_of_a_gibibyte_is_refused_unread(binary, tmp_path, sort):
    header = tarfile.TarInfo("././@LongLink")
    header.type, header.size = sort, 1024 * MIB
    (file := tmp_path / "long.tar.gz").write_bytes(gzip.compress(header.tobuf(tarfile.GNU_FORMAT)) + BLOCK * 16)
    message, peak = check(binary, file)
    assert "has headers past their limit" in message
    assert peak < 512


@pytest.fixture
def bomb(tmp_path):
    (file := tmp_path / "bomb.json.gz").write_bytes(gzip.compress(b'{"slaves":[') + BLOCK * 48)
    return file


def test_a_bomb_takes_no_more_than_the_limit(binary, bomb):
    message, peak = check(binary, bomb)
    assert "larger than the limit of 2,048 MiB" in message
    assert peak < 2048 * 1.15


def test_under_a_cap_on_memory_a_bomb_is_not_called_damaged(binary, bomb):
    assert "does not fit in the memory" in check(binary, bomb, most_memory=1800 * MIB)[0]


@pytest.mark.parametrize("command", ["frameworks", "explain", "check"])
def test_json_escapes_what_would_steer_a_terminal(cli, copy, command):
    name, source = "jen\x9b\x7f\u202e\u200f\u2066kins é", copy("showcase")
    with source.state() as state:
        framework_in(state, "jenkins")["framework_info"]["name"] = name
    text = cli.text(command, source, "--json")
    assert set(text) & set(name) <= set("jenkins é")
    assert json.dumps(name) in json.dumps(json.loads(text))
