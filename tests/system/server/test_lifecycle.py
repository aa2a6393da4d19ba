"""Starting and stopping."""

import signal
import socket

import pytest

from harness import RECORDINGS, until
from mock_master import STATE, hang
from routes import loaded


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
def test_a_signal_ends_it_cleanly_in_the_middle_of_things(serve, master, stop):
    mesos = master(answers={STATE: hang})
    server = serve(mesos.url, "--timeout", "1h")
    with socket.create_connection(("127.0.0.1", server.port)) as waiting:
        waiting.sendall(b"GET /mesos/master/state HTTP/1.1\r\nHost: localhost\r\n\r\n")
        until(mesos.reads, "the read to start")
        server.process.send_signal(stop)
        assert server.process.wait(30) == 0
    assert "panicked" not in server.log


def test_a_busy_port_is_named(serve, refusal):
    address = f"127.0.0.1:{serve(RECORDINGS / 'showcase').port}"
    assert f"{address} is already in use" in refusal(RECORDINGS / "showcase", "--listen", address)


def test_an_open_tab_carries_on_across_a_restart(serve):
    first = serve(RECORDINGS / "showcase")
    before = loaded(first)
    assert first.stop() == 0
    after = loaded(serve(RECORDINGS / "showcase", "--listen", f"127.0.0.1:{first.port}"))
    assert (after.body, after.headers["offerscope-build"]) == (before.body, before.headers["offerscope-build"])
