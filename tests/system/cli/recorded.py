"""The lab's recordings, and copies of them to edit."""

import json
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parents[2]
RECORDINGS = TESTS / "recordings"
SHOWCASE = RECORDINGS / "showcase"
STATE = "master/api/v1/GET_STATE"
DEBUG = "allocator/offer_constraints_debug"


def names_with(file: str) -> list[str]:
    found = [str(path.relative_to(RECORDINGS)).removesuffix(f"/{file}.json") for path in RECORDINGS.rglob("*.json")]
    names = sorted(name for name in found if not name.endswith(".json"))
    assert names, f"no recording has {file}"
    return names


EVERY = names_with("master/state")
PROBED = names_with("offered")


def read(folder: Path, name: str) -> Any:
    return json.loads((folder / f"{name}.json").read_text())


def unpacked(archive: Path) -> dict[str, bytes]:
    with tarfile.open(archive) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


def objects(document: Any) -> Iterator[dict]:
    """Every object within."""
    if isinstance(document, dict):
        yield document
        document = list(document.values())
    if isinstance(document, list):
        for item in document:
            yield from objects(item)


def agent_in(state: dict, host: str) -> dict:
    agents = state["get_agents"]["agents"]
    [agent] = [one for one in agents if one["agent_info"]["hostname"].removesuffix(".example.com") == host]
    return agent


def framework_in(state: dict, name: str) -> dict:
    [framework] = [one for one in state["get_frameworks"]["frameworks"] if one["framework_info"]["name"] == name]
    return framework


class Copy:
    """Stands for its folder wherever a path is taken. `state` edits the v1 reply, which outranks the v0 ones."""

    def __init__(self, recording: Path, folder: Path) -> None:
        self.folder = shutil.copytree(recording, folder, dirs_exist_ok=True)

    def __fspath__(self) -> str:
        return str(self.folder)

    def without(self, *names: str) -> "Copy":
        for name in names:
            (self.folder / f"{name}.json").unlink()
        return self

    def v0_only(self) -> "Copy":
        shutil.rmtree(self.folder / "master/api")
        return self

    @contextmanager
    def edit(self, name: str) -> Iterator[Any]:
        document = read(self.folder, name)
        before = json.dumps(document)
        yield document
        assert json.dumps(document) != before, f"the edit of {name} changed nothing"
        (self.folder / f"{name}.json").write_text(json.dumps(document))

    @contextmanager
    def state(self) -> Iterator[dict]:
        with self.edit(STATE) as reply:
            yield reply["get_state"]

    def agent_id(self, host: str) -> str:
        return agent_in(read(self.folder, STATE)["get_state"], host)["agent_info"]["id"]["value"]

    def framework_id(self, name: str) -> str:
        return framework_in(read(self.folder, STATE)["get_state"], name)["framework_info"]["id"]["value"]

    def set_flags(self, **flags: str) -> "Copy":
        with self.edit("master/flags") as reply:
            reply["flags"] |= flags
        return self

    def set_quota(self, role: str, **quota: dict) -> "Copy":
        """Takes `guarantee` and `limit`."""
        with self.edit("master/roles") as reply:
            [entry] = [one for one in reply["roles"] if one["name"] == role]
            entry["quota"] |= quota
        return self

    def set_suppressed(self, framework: str, *roles: str) -> "Copy":
        with self.edit(DEBUG) as reply:
            reply["frameworks"][self.framework_id(framework)]["suppressed_roles"] = list(roles)
        return self
