from collections.abc import Callable
from pathlib import Path

import pytest

pytest.register_assert_rewrite("command")

from command import Command  # noqa: E402
from recorded import RECORDINGS, Copy  # noqa: E402


@pytest.fixture
def cli(binary: Path) -> Command:
    return Command(binary)


@pytest.fixture
def copy(tmp_path_factory: pytest.TempPathFactory) -> Callable[[str], Copy]:
    """Copies a recording, by name, so that the test can edit it."""
    return lambda name: Copy(RECORDINGS / name, tmp_path_factory.mktemp("recording"))
