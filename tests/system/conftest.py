"""Fixtures for the tests that run the built program as its users do."""

import os
import platform
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness import ROOT, Server, unavailable


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "lab: runs a live Mesos cluster")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("lab"):
        if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
            unavailable("live Mesos needs Linux on x86-64")
        if not shutil.which("micromamba"):
            unavailable("live Mesos needs micromamba on the PATH")


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """A skip is a claim left unchecked, so each is named whatever the verbosity."""
    if skipped := terminalreporter.stats.get("skipped"):
        terminalreporter.section(f"{len(skipped)} tests did NOT run", yellow=True, bold=True)
        for report in skipped:
            terminalreporter.line(f"{report.nodeid}: {report.longrepr[2]}")


@pytest.fixture(scope="session")
def binary() -> Path:
    path = Path(os.environ.get("OFFERSCOPE_BIN") or ROOT / "target/release/offerscope").resolve()
    if not path.is_file():
        pytest.fail(f"There is no {path}. Run ./dev build, or set OFFERSCOPE_BIN.", pytrace=False)
    return path


@pytest.fixture
def serve(binary: Path) -> Iterator[Callable[..., Server]]:
    """`serve(*args, env={...})` starts `offerscope serve` on a free port, until the test ends."""
    with ExitStack() as servers:
        yield lambda *args, **options: servers.enter_context(Server(binary, *args, **options))
