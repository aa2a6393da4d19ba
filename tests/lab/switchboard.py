"""One socket that speaks to a master for any number of stand-in agents."""

import http.client
import re
import socket
import threading
from contextlib import closing, suppress

PING = re.compile(rb"POST /slave\((\d+)\)/mesos.internal.PingSlaveMessage ")
SENDER = re.compile(rb"Libprocess-From: ([^@]+)@")
TLS_HANDSHAKE = b"\x16"


class Switchboard:
    """The master counts the agents as connected until `close`. All that it sends them but pings is dropped."""

    def __init__(self, master_port: int) -> None:
        self.master_port = master_port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.readers: dict[socket.socket, threading.Thread] = {}
        self.acceptor = threading.Thread(target=self._accept, daemon=True)
        self.acceptor.start()

    def dial(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.master_port)

    def pid(self, agent: int) -> str:
        return f"slave({agent})@127.0.0.1:{self.port}"

    def send(self, link: http.client.HTTPConnection, agent: int, to: str, message: str, body: bytes = b"") -> None:
        sender = {"Libprocess-From": self.pid(agent)}
        link.request("POST", f"/{to}/mesos.internal.{message}", body, sender)
        link.getresponse().read()

    def close(self) -> None:
        self.listener.shutdown(socket.SHUT_RDWR)  # Closing alone would not wake a thread that waits on it.
        self.acceptor.join()
        self.listener.close()
        for connection, reader in self.readers.items():
            with suppress(OSError):  # The master hung up first.
                connection.shutdown(socket.SHUT_RDWR)
            reader.join()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                connection, _ = self.listener.accept()
                self.readers[connection] = threading.Thread(target=self._answer_pings, args=(connection,), daemon=True)
                self.readers[connection].start()

    def _answer_pings(self, connection: socket.socket) -> None:
        """A master drops an agent after 75 s without an answer."""
        with suppress(OSError), connection, connection.makefile("rb") as lines, closing(self.dial()) as link:
            if connection.recv(1, socket.MSG_PEEK) == TLS_HANDSHAKE:
                return  # Hanging up makes the master try again in plain HTTP.
            pinged = None
            for line in lines:
                if line.startswith(b"POST "):
                    pinged = PING.match(line)
                elif pinged and (observer := SENDER.match(line)):
                    self.send(link, int(pinged[1]), observer[1].decode(), "PongSlaveMessage")
