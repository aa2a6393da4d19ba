"""Who gets offers and what fails, on real Mesos in motion. FULL_WATCH=1 watches the healthy cluster for ten minutes."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from busy import busy
from harness import until
from lab import Framework
from starved import starved

pytestmark = pytest.mark.lab

SEED = int(os.environ.get("LAB_SEED", "1"))
HEALTHY_SECONDS = 600 if os.environ.get("FULL_WATCH") else 45
WARNINGS = ("offers_held", "starved", "no_offers")


def found(server, kind, severity="warning"):
    time.sleep(0.5)  # The pace of a scraper.
    return server.metrics().get(f'findings{{kind="{kind}",severity="{severity}"}}')


def of_framework(metrics, name, framework, more=""):
    prefix = f'{name}{{framework="{framework}"'
    [value] = [value for series, value in metrics.items() if series.startswith(prefix) and more in series]
    return value


def test_a_healthy_cluster_raises_no_warning_and_a_hoarder_is_named(cli, serve):
    with busy(seed=SEED) as cluster:
        server = serve(cluster.url)
        end = time.monotonic() + HEALTHY_SECONDS
        while time.monotonic() < end:
            assert [
                kind for kind in WARNINGS for severity in ["warning", "error"] if found(server, kind, severity)
            ] == []
            assert [one for one in cli.json("check", cluster.url)["findings"] if one["kind"] in WARNINGS] == []
        until(lambda: found(server, "declined_all", "info"), "the sleeper to be named")
        metrics = server.metrics()
        assert of_framework(metrics, "framework_offers_per_minute", "sleeper", 'event="sent"') == 0
        assert of_framework(metrics, "framework_offers_per_minute", "marathon", 'event="declined"') > 10
        assert of_framework(metrics, "framework_last_offer_age_seconds", "sleeper") >= 40
        assert "gets no offers. It declined all" in cli.text("explain", cluster.url)

        trouble = {one["kind"]: one for one in cli.json("check", cluster.url)["findings"] if one["tasks"]}
        assert {kind: (one["tasks"], one["agents"]) for kind, one in trouble.items()} == {
            "crash_loop": (["billing"], []),
            "failing_agent": (["etl"], ["node-3.example.com"]),
        }
        assert "Command exited with status 1" in trouble["crash_loop"]["message"]

        hoarder = Framework(cluster, "hoarder", ["ci"])
        until(lambda: found(server, "offers_held"), "the hoarder to be named", 90)
        [finding] = cli.findings(cluster.url, "offers_held")
        assert finding["frameworks"][0] == "hoarder"
        assert "marathon" in finding["frameworks"] and "sleeper" not in finding["frameworks"]
        assert "has answered none of its" in finding["message"]

        hoarder.call("TEARDOWN")
        until(lambda: found(server, "offers_held") == 0, "the finding to clear")


def test_a_framework_without_a_turn_is_told_from_one_that_has_declined(cli):
    with starved(seed=SEED) as scene, ThreadPoolExecutor() as pool:
        url = scene.cluster.url
        checked, explained = pool.map(lambda command: cli.json(command, url, "--watch", "30s"), ["check", "explain"])
        by_kind = {(one["kind"], one["frameworks"][0]): one for one in checked["findings"]}
        assert set(by_kind) == {("starved", "marathon"), ("declined_all", "napper")}
        assert checked["not_checked"] == []
        finding = by_kind["starved", "marathon"]
        assert finding["since"] and {name.split("-")[0] for name in finding["frameworks"][1:]} == {"idle"}
        assert "with a lower share come first, and it has had no turn for" in finding["message"]
        assert "cannot be traced to one framework" in by_kind["declined_all", "napper"]["message"]

        flows = {one["framework"]["name"]: one["flow"] for one in explained["explanations"]}
        assert [flows[name]["standing"] for name in ["marathon", "napper", "picky"]] == [
            "starved",
            "declined_all",
            "refusing",
        ]
        assert flows["marathon"]["per_minute"]["sent"] == 0 < flows["picky"]["per_minute"]["declined"]
        assert flows["picky"]["webui_url"] == "http://picky.example.com/"

        # The remedy, carried out.
        def sent():
            [one] = cli.json("explain", url, "--framework", "marathon")["explanations"]
            return one["flow"]["total"]["sent"]

        assert sent() == flows["marathon"]["total"]["sent"]
        for framework in scene.idle:
            framework.call("SUPPRESS")
        until(lambda: sent() > flows["marathon"]["total"]["sent"], "marathon to have a turn")
