"""Starts the server under test, and waits for things to happen."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, TypeVar

import pytest

from visitor import Visitor

ROOT = Path(__file__).resolve().parents[2]
RECORDINGS = ROOT / "tests/recordings"
T = TypeVar("T")


def until(condition: Callable[[], T | None], what: str, seconds: float = 60) -> T:
    """The condition's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def unavailable(why: str) -> NoReturn:
    """Skips the test, except in CI, which must run them all."""
    if os.environ.get("CI"):
        pytest.fail(why, pytrace=False)
    pytest.skip(why)


def tool(name: str, package: str) -> str:
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    return found or unavailable(f"{name} is missing. On Debian: apt-get install {package}")


def clean_environment() -> dict[str, str]:
    """Ours, less the variables that would configure the program."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("OFFERSCOPE_", "MESOS_MASTER"))}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server(Visitor):
    """A running `offerscope serve`, and a visitor to it. `url` has no final slash."""

    def __init__(self, binary: Path, *args: object, env: dict[str, str] | None = None) -> None:
        listen = [] if "--listen" in args else ["--listen", "127.0.0.1:0"]
        self._folder = tempfile.TemporaryDirectory(prefix="offerscope-")
        self._log = Path(self._folder.name) / "log"
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [binary, "serve", *map(str, args), *listen],
                stdin=subprocess.DEVNULL,
                stderr=log,
                env=clean_environment() | (env or {}),
            )
        try:
            super().__init__(until(self._announced_url, "the server to start"))
        except BaseException:
            self.__exit__()
            raise

    def _announced_url(self) -> str | None:
        assert self.process.poll() is None, f"the server exited:\n{self.log}"
        found = re.search(r"offerscope is at (\S+)\n", self.log)
        return found[1] if found else None

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def visitor(self, **options: object) -> Visitor:
        """Another client, with no cookie yet."""
        return Visitor(self.url, **options)

    def stop(self) -> int:
        """Sends SIGTERM and returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        print(self.log)  # pytest shows it if the test failed.
        self._folder.cleanup()
