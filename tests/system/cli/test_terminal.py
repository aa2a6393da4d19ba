"""Help, colour, alignment, closed pipes and hostile text."""

import contextlib
import os
import pty
import re
import subprocess
import tomllib

import pytest
from command import environment
from recorded import RECORDINGS, SHOWCASE, TESTS

COMMANDS = ["serve", "demo", "summary", "explain", "fit", "check", "snapshot", "export", "diff", "completions", "man"]
AWKWARD = RECORDINGS / "awkward"
FIT = ["fit", SHOWCASE, "--role", "analytics", "--resources", "cpus:8;mem:32768"]
REPORTS = {
    "summary": ["summary", SHOWCASE],
    "explain": ["explain", SHOWCASE, "--framework", "jenkins"],
    "fit": FIT,
    "check": ["check", SHOWCASE],
    "diff": ["diff", SHOWCASE, RECORDINGS / "failover"],
}


def on_a_terminal(cli, arguments: list, **variables: str) -> bytes:
    ours, theirs = pty.openpty()
    env, output = environment(TERM="xterm-256color", **variables), b""
    with subprocess.Popen([cli.binary, *arguments], stdout=theirs, stderr=subprocess.DEVNULL, env=env):
        os.close(theirs)
        with contextlib.suppress(OSError):  # Linux reports the end as an error.
            while chunk := os.read(ours, 65536):
                output += chunk
    os.close(ours)
    return output.replace(b"\r\n", b"\n")


def into_a_closed_pipe(cli, arguments: list) -> subprocess.CompletedProcess[bytes]:
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        return subprocess.run([cli.binary, *arguments], stdout=pipe, stderr=subprocess.PIPE, env=environment())


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_listed_and_has_an_example(cli, command):
    assert re.search(rf"^  {command} ", cli.text("--help"), re.MULTILINE)
    assert f"offerscope {command}" in cli.text(command, "--help").partition("Example")[2]


def test_a_mistyped_command_gets_a_hint(cli):
    assert "'explain'" in cli.error("explian")


def test_version(cli):
    version = tomllib.loads((TESTS.parent / "Cargo.toml").read_text())["workspace"]["package"]["version"]
    assert cli.text("--version") == f"offerscope {version}\n"


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completions_know_the_flags(cli, shell):
    assert "fail-on" in cli.text("completions", shell)


def test_bash_completes_a_command(cli):
    script = (
        cli.text("completions", "bash")
        + "COMP_WORDS=(offerscope sn); COMP_CWORD=1; _offerscope offerscope sn offerscope"
    )
    assert subprocess.check_output(["bash"], input=f"{script}; echo $COMPREPLY", text=True) == "snapshot\n"


def test_man_pages(cli, tmp_path):
    assert ".TH offerscope 1" in cli.text("man")
    cli.text("man", "--folder", tmp_path)
    assert {file.name for file in tmp_path.iterdir()} >= {f"offerscope-{command}.1" for command in COMMANDS}


@pytest.mark.parametrize("report", REPORTS)
def test_colour_only_on_a_terminal_and_not_under_no_color(cli, report):
    piped, coloured = cli.run(*REPORTS[report], TERM="xterm-256color").stdout, on_a_terminal(cli, REPORTS[report])
    assert (b"\x1b" in piped, b"\x1b" in coloured) == (False, True)
    assert re.sub(rb"\x1b\[[\d;]*m", b"", coloured) == piped
    assert on_a_terminal(cli, REPORTS[report], NO_COLOR="1") == piped


def test_json_is_never_coloured(cli):
    assert on_a_terminal(cli, [*FIT, "--json"]) == cli.run(*FIT, "--json").stdout


def test_a_column_stays_in_line_past_empty_cells(cli):
    columns = [
        match.start() for line in cli.text(*FIT).splitlines() if (match := re.search("NEEDS|REGION_|GPU_", line))
    ]
    assert columns == [columns[0]] * 5


@pytest.mark.parametrize(
    "arguments",
    [
        *(REPORTS[name] for name in ["summary", "explain", "fit", "diff"]),
        ["explain", SHOWCASE, "--json"],
        ["summary", SHOWCASE, "--json"],
        ["snapshot", SHOWCASE, "-o", "-"],
        ["completions", "bash"],
        ["man"],
    ],
    ids=lambda arguments: " ".join(word for word in arguments if isinstance(word, str)),
)
def test_a_closed_pipe_ends_it_quietly(cli, arguments):
    done = into_a_closed_pipe(cli, arguments)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("arguments", [REPORTS["check"], [*FIT[:-1], "cpus:999"]], ids=["check", "fit"])
def test_a_closed_pipe_does_not_turn_a_no_into_a_yes(cli, arguments):
    assert into_a_closed_pipe(cli, arguments).returncode == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["summary", AWKWARD],
        ["explain", AWKWARD],
        ["explain", AWKWARD, "--agent", "sets"],
        ["check", AWKWARD],
        ["fit", AWKWARD, "--role", "twins", "--resources", "cpus:1"],
        ["diff", SHOWCASE, AWKWARD],
    ],
    ids=lambda arguments: " ".join(word for word in arguments if isinstance(word, str)),
)
def test_an_escape_in_a_name_is_spelt_out(cli, arguments):
    """Colour is on, so nothing strips escape sequences on the way."""
    output = on_a_terminal(cli, arguments)
    assert b"\\u{1b}[31m" in output
    assert not re.search(rb"\x1b(c|\[31m(red|\xc5\xbc))", output)


def test_an_escape_in_an_error_is_spelt_out(cli):
    message = cli.error("explain", AWKWARD, "--framework", "nobody")
    assert ("\\u{1b}[31m" in message, "\x1b" in message) == (True, False)
