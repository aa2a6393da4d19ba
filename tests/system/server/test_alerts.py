"""The alert rules and the Grafana dashboard in deploy/, in a real Prometheus that scrapes us."""

import contextlib
import json
import re
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from busy import busy
from calls import quota
from harness import RECORDINGS, ROOT, free_port, is_listening, tool, until
from lab import Framework
from visitor import Visitor

RULES = ROOT / "deploy/prometheus-rules.yml"
PANELS = json.loads((ROOT / "deploy/grafana-dashboard.json").read_text())["panels"]


@contextlib.contextmanager
def prometheus(server, folder):
    scrape = {"job_name": "offerscope", "static_configs": [{"targets": [f"127.0.0.1:{server.port}"]}]}
    every = {"scrape_interval": "3s", "evaluation_interval": "3s"}
    config = {"global": every, "rule_files": [str(RULES)], "scrape_configs": [scrape]}
    (folder / "prometheus.yml").write_text(json.dumps(config))
    port = free_port()
    flags = [f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data"]
    with subprocess.Popen([tool("prometheus", "prometheus"), *flags, f"--web.listen-address=127.0.0.1:{port}"]) as one:
        try:
            api = Visitor(f"http://127.0.0.1:{port}")
            until(lambda: is_listening(port) and api.get("/-/ready").status == 200, "Prometheus to start")
            yield api
        finally:
            one.terminate()


def query(api, expression):
    reply = api.get("/api/v1/query?" + urlencode({"query": expression}))
    assert reply.status == 200, reply.text
    return reply.json()["data"]["result"]


def test_the_rules_pass_their_cases():
    command = [tool("promtool", "prometheus"), "test", "rules", Path(__file__).with_name("alerts.yml")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_rules_name_only_kinds_that_exist(serve):
    kinds = set(re.findall(r'findings\{kind="(\w+)"', " ".join(serve(RECORDINGS / "showcase").metrics())))
    named = {kind for kinds in re.findall(r'kind=~?"([\w|]+)"', RULES.read_text()) for kind in kinds.split("|")}
    assert len(named) > 10
    assert named <= kinds


def test_a_finding_gives_its_culprit_and_its_page_under_the_base_path(serve):
    metrics = serve(RECORDINGS / "showcase", "--base-path", "/scope").metrics()
    [series] = [name for name in metrics if name.startswith('finding{kind="no_offers"')]
    assert 'culprit="jenkins",page="/scope/findings?finding=no_offers' in series


@pytest.mark.lab
def test_on_a_busy_cluster_the_three_faults_fire_and_every_panel_has_data(serve, tmp_path):
    with busy() as cluster:
        cluster.call("UPDATE_QUOTA", quota_configs=[quota("web", limits={"cpus": 1000})])
        server = serve(cluster.url)
        with prometheus(server, tmp_path) as api:

            def alerts(state):
                every = api.get("/api/v1/alerts").json()["data"]["alerts"]
                return {one["labels"]["alertname"]: one for one in every if one["state"] == state}

            until(lambda: len(alerts("pending") | alerts("firing")) >= 2, "the failing tasks to be noticed", 240)
            Framework(cluster, "hoarder", ["ci"])
            until(lambda: len(alerts("firing")) >= 3, "three alerts", 240)
            fired = alerts("firing")
            assert {name: alert["annotations"]["summary"] for name, alert in fired.items()} == {
                "MesosCrashLoop": "Task billing keeps failing",
                "MesosFailingAgent": "Tasks fail on node-3.example.com, and not on other agents",
                "MesosOffersHeld": "Framework hoarder holds offers that others are waiting for",
            }
            ever = query(api, "count by (alertname, culprit) (count_over_time(ALERTS[1h]))")
            assert sorted(one["metric"]["alertname"] for one in ever) == sorted(fired)
            for alert in fired.values():
                url = urlsplit(alert["annotations"]["url"])
                assert (url.port, server.get(f"{url.path}?{url.query}").status) == (server.port, 200)
                assert parse_qs(url.query)["finding"][0].startswith(alert["labels"]["kind"])
            for expression in [target["expr"] for panel in PANELS for target in panel["targets"]]:
                assert query(api, expression.replace("$instance", f"127.0.0.1:{server.port}")), expression
