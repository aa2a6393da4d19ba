"""What the server's tests put around it."""

import socket
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest

from certificates import Certificates
from clusters.secured import secured
from harness import RECORDINGS, Server, clean_environment, tool
from mock_master import MockMaster
from routes import USERS
from scene import Scene


@pytest.fixture
def master() -> Iterator[Callable[..., MockMaster]]:
    with ExitStack() as masters:
        yield lambda *args, **options: masters.enter_context(MockMaster(*args, **options))


@pytest.fixture
def dead_address() -> Iterator[str]:
    """Refuses connections. It stays bound, so that no other program can take it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(scope="module")
def secured_scene() -> Iterator[Scene]:
    with secured() as scene:
        yield scene


@pytest.fixture(scope="session")
def certificates(tmp_path_factory: pytest.TempPathFactory) -> Certificates:
    return Certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture(scope="session")
def htpasswd(tmp_path_factory: pytest.TempPathFactory) -> Path:
    file = tmp_path_factory.mktemp("htpasswd") / "users"
    file.touch()
    for name, password in USERS.items():
        command = [tool("htpasswd", "apache2-utils"), "-B", "-C", "4", "-i", file, name]
        subprocess.run(command, input=password, text=True, check=True, capture_output=True)
    return file


@pytest.fixture
def credentials(tmp_path: Path) -> Callable[[str, str], Path]:
    def write(principal: str, secret: str) -> Path:
        file = tmp_path / "credentials"
        file.write_text(f"{principal} {secret}\n")
        return file

    return write


@pytest.fixture
def guarded(serve: Callable[..., Server], htpasswd: Path) -> Callable[..., Server]:
    """Like `serve`, with the showcase behind a login for `USERS`."""
    return lambda *args: serve(RECORDINGS / "showcase", "--auth", "htpasswd", "--htpasswd", htpasswd, *args)


@pytest.fixture
def refusal(binary: Path) -> Callable[..., str]:
    """Runs a `serve` that must not start, and returns its message."""

    def run(*args: object) -> str:
        listen = [] if "--listen" in args else ["--listen", "127.0.0.1:0"]
        command = [binary, "serve", *map(str, args), *listen]
        done = subprocess.run(command, capture_output=True, text=True, env=clean_environment(), timeout=30)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        return done.stderr

    return run
