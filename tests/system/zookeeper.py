"""Debian's ZooKeeper on loopback, and enough of its protocol to write the nodes that masters would."""

import base64
import hashlib
import socket
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness import free_port, tool, unavailable, until

JAR = Path("/usr/share/java/zookeeper.jar")
CREATE, DELETE, EXISTS = 1, 2, 3
ALL_PERMISSIONS = 31


def sized(data: str | bytes) -> bytes:
    data = data.encode() if isinstance(data, str) else data
    return struct.pack(">i", len(data)) + data


class ZooKeeper:
    def __init__(self, port: int) -> None:
        self.port, self.address = port, f"127.0.0.1:{port}"

    def create(self, path: str, data: str = "", login: str | None = None) -> None:
        """With a `login` of `user:password`, nobody else may read it."""
        who = sized("world") + sized("anyone")
        if login:
            digest = base64.b64encode(hashlib.sha1(login.encode()).digest()).decode()
            who = sized("digest") + sized(f"{login.partition(':')[0]}:{digest}")
        self._ask(CREATE, sized(path) + sized(data) + struct.pack(">ii", 1, ALL_PERMISSIONS) + who + bytes(4))

    def delete(self, path: str) -> None:
        self._ask(DELETE, sized(path) + struct.pack(">i", -1))

    def is_up(self) -> bool:
        with suppress(OSError, struct.error):
            self._ask(EXISTS, sized("/") + b"\0", seconds=2)
            return True
        return False

    def _ask(self, operation: int, body: bytes, seconds: float = 30) -> None:
        new_session = struct.pack(">iqiq", 0, 0, 30_000, 0) + sized(bytes(16))
        with socket.create_connection(("127.0.0.1", self.port), seconds) as link, link.makefile("rb") as replies:
            for message in [new_session, struct.pack(">ii", 1, operation) + body]:
                link.sendall(sized(message))
                answer = replies.read(*struct.unpack(">i", replies.read(4)))
        _, _, error = struct.unpack_from(">iqi", answer)
        assert error == 0, f"ZooKeeper's error {error}"


@contextmanager
def running(folder: Path) -> Iterator[ZooKeeper]:
    if not JAR.exists():
        unavailable(f"{JAR} is missing. On Debian: apt-get install zookeeper")
    zookeeper, config = ZooKeeper(free_port()), folder / "zoo.cfg"
    config.write_text(
        f"dataDir={folder}\nclientPort={zookeeper.port}\nclientPortAddress=127.0.0.1\nadmin.enableServer=false\n"
    )
    java = [tool("java", "zookeeper"), "-Xmx128m", "-XX:TieredStopAtLevel=1", "-cp", JAR]
    with subprocess.Popen([*java, "org.apache.zookeeper.server.ZooKeeperServerMain", config]) as process:
        try:
            until(zookeeper.is_up, "ZooKeeper to start")
            yield zookeeper
        finally:
            process.kill()
