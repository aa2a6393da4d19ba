"""Runs the binary as a script would, and picks its answers apart."""

import base64
import gzip
import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

Argument = str | os.PathLike
SETTINGS = ("OFFERSCOPE_", "MESOS_MASTER", "NO_COLOR", "CLICOLOR", "TERM")


def environment(**more: str) -> dict[str, str]:
    """Without the settings of whoever runs the tests, and without their proxy."""
    kept = [name for name in os.environ if not name.startswith(SETTINGS) and not name.lower().endswith("_proxy")]
    return {name: os.environ[name] for name in kept} | more


def short(hostname: str) -> str:
    return hostname.removesuffix(".example.com")


class Command:
    def __init__(self, binary: Path) -> None:
        self.binary = binary

    def run(self, *args: Argument, stdin: bytes = b"", **variables: str) -> subprocess.CompletedProcess[bytes]:
        command, env = [self.binary, *args], environment(**variables)
        return subprocess.run(command, input=stdin, env=env, capture_output=True, timeout=120, check=False)

    def text(self, *args: Argument, **options: Any) -> str:
        """The answer of a command that did not fail, be it yes or no."""
        done = self.run(*args, **options)
        assert done.returncode in (0, 1), done.stderr.decode()
        return done.stdout.decode()

    def json(self, *args: Argument, **options: Any) -> Any:
        return json.loads(self.text(*args, "--json", **options))

    def error(self, *args: Argument, **options: Any) -> str:
        """The message of a command that must fail and print no result."""
        done = self.run(*args, **options)
        assert (done.returncode, done.stdout) == (2, b"")
        return done.stderr.decode()

    def agents(self, source: Argument, framework: str, role: str | None = None) -> dict[str, dict]:
        """One explanation, by short hostname."""
        options = ["--framework", framework, *(["--role", role] if role else [])]
        [explanation] = self.json("explain", source, *options)["explanations"]
        return {short(agent["hostname"]): agent for agent in explanation["agents"]}

    def findings(self, source: Argument, kind: str) -> list[dict]:
        """Of a kind that the source must be able to show, so that an empty list means something."""
        report = self.json("check", source)
        assert kind not in report["not_checked"]
        return [finding for finding in report["findings"] if finding["kind"] == kind]

    def snapshot(self, source: Argument, folder: Path, *options: str) -> Path:
        file = folder / "saved.tar.gz"
        assert self.text("snapshot", source, "-o", file, *options) == ""
        return file


def exported_data(page: str) -> bytes:
    """The parts of an export that are packed, unpacked."""
    return b"".join(gzip.decompress(base64.b64decode(part)) for part in re.findall(r"H4sI[A-Za-z0-9+/=]+", page))


def gates(agent: dict) -> list[str]:
    return [reason["gate"] for reason in agent["reasons"]]


def having(agents: dict[str, dict], verdict: str) -> set[str]:
    return {name for name, agent in agents.items() if agent["verdict"] == verdict}


def about(finding: dict) -> tuple:
    return finding["severity"], finding["frameworks"], finding["roles"], [short(name) for name in finding["agents"]]
