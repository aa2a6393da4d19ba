"""`/metrics`, as Prometheus reads it."""

import json
import subprocess

import pytest

from harness import RECORDINGS, tool
from routes import failed, loaded


def assert_valid(reply):
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    command = [tool("promtool", "prometheus"), "check", "metrics"]
    checked = subprocess.run(command, input=reply.body, capture_output=True)
    assert checked.returncode == 0, checked.stderr.decode()
    series = [line.rpartition(" ")[0] for line in reply.text.split("\n") if line.startswith("offerscope_")]
    assert len(series) == len(set(series)) > 0, "promtool lets a repeated series pass, and Prometheus does not"


@pytest.mark.parametrize("recording", ["showcase", "showcase-1.4.3", "awkward", "failover", "secured/alice"])
def test_promtool_accepts_them(serve, master, recording):
    server = serve(master(recording).url)
    loaded(server)
    assert_valid(server.get("/metrics"))


def test_an_unread_cluster_has_no_figures(serve, dead_address):
    server = serve(dead_address)
    failed(server)
    assert_valid(server.get("/metrics"))
    assert set(server.metrics()) == {"up", "reads_total", "read_failures_total"}


def test_the_figures_are_the_masters(serve):
    agents = json.loads((RECORDINGS / "showcase/master/slaves.json").read_text())["slaves"]
    metrics = serve(RECORDINGS / "showcase").metrics()
    assert metrics["agents"] == len(agents)
    for name in ["cpus", "mem"]:
        total = sum(value for series, value in metrics.items() if series.startswith(f'resources{{resource="{name}"'))
        assert total == pytest.approx(sum(agent["resources"][name] for agent in agents))
        allocated = metrics[f'resources{{resource="{name}",state="allocated"}}']
        assert allocated == pytest.approx(sum(agent["used_resources"][name] for agent in agents))
