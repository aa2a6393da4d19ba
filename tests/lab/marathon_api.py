"""The read routes of the stand-in Marathon."""

import base64
import gzip
import itertools
import json
import re
import time
from collections import Counter
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, unquote, urlsplit

from marathon_records import FUNNEL, Deployment, Instance, stamp

if TYPE_CHECKING:
    from marathon import Marathon

FLAGS: dict = {
    "access_control_allow_origin": None, "checkpoint": True, "default_network_name": None, "env_vars_prefix": None,
    "executor": "//cmd", "failover_timeout": 604800, "features": [], "ha": True, "hostname": "127.0.0.1",
    "launch_token": 100, "launch_token_refresh_interval": 30000, "leader_proxy_connection_timeout_ms": 5000,
    "leader_proxy_read_timeout_ms": 10000, "local_port_max": 20000, "local_port_min": 10000, "maintenance_mode": True,
    "max_instances_per_offer": 5, "mesos_bridge_name": "mesos-bridge", "mesos_heartbeat_failure_threshold": 5,
    "mesos_heartbeat_interval": 15000, "mesos_user": "root", "new_group_enforce_role": "Off",
    "offer_matching_timeout": 3000, "on_elected_prepare_timeout": 180000, "reconciliation_initial_delay": 15000,
    "reconciliation_interval": 600000, "scale_apps_initial_delay": 15000, "scale_apps_interval": 300000,
    "store_cache": True, "task_launch_confirm_timeout": 300000, "task_launch_timeout": 300000,
    "task_lost_expunge_initial_delay": 300000, "task_lost_expunge_interval": 30000, "task_reservation_timeout": 20000,
    "webui_url": None,
}  # fmt: skip
ZOOKEEPER = {"zk": "zk://localhost:2181/marathon", "zk_compression": True, "zk_compression_threshold": 65536,
             "zk_connection_timeout": 10000, "zk_max_node_size": 1024000, "zk_max_versions": 50,
             "zk_session_timeout": 10000, "zk_timeout": 10000}  # fmt: skip


def funnel(total: int, counts: Counter) -> list[dict]:
    reaching = itertools.accumulate([total, *(-counts[reason] for reason in FUNNEL)])
    return [{"reason": reason, "declined": counts[reason], "processed": next(reaching)} for reason in FUNNEL]


def reply(marathon: "Marathon", path: str) -> object:
    """The JSON for a GET of that path and query, or None if there is no such thing."""
    url = urlsplit(path)
    route, embeds = unquote(url.path).rstrip("/"), parse_qs(url.query).get("embed", [])
    parts, leader = {re.sub(r"^apps?\.", "", embed) for embed in embeds}, marathon.url.removeprefix("http://")
    with marathon.lock:
        if route.startswith("/v2/apps/") and (spec := marathon.apps.get(re.sub("^/v2/apps/+", "/", route))):
            return {"app": _app(marathon, spec, parts | {"failures"})}
        routes: dict[str, Callable[[], object]] = {
            "/v2/info": lambda: _info(marathon, leader),
            "/v2/leader": lambda: {"leader": leader},
            "/v2/apps": lambda: {"apps": [_app(marathon, spec, parts) for spec in marathon.apps.values()]},
            "/v2/queue": lambda: {"queue": [item for id in marathon.apps if (item := _queued(marathon, id, embeds))]},
            "/v2/deployments": lambda: [_deployment(plan) for plan in marathon.deployments.values()],
            "/v2/pods": list,
            "/v2/pods/::status": list,
        }
        return routes[route]() if route in routes else None


def _info(marathon: "Marathon", leader: str) -> dict:
    config = FLAGS | {
        "framework_name": marathon.info["name"], "mesos_role": marathon.role,
        "mesos_leader_ui_url": f"{marathon.cluster.url}/",
        "master": f"127.0.0.1:{marathon.cluster.port}", "decline_offer_duration": int(marathon.decline_seconds * 1e3),
        "min_revive_offers_interval": int(marathon.revive_seconds * 1e3),
    }  # fmt: skip
    return {"name": "marathon", "version": "1.10.26", "buildref": "stand-in", "elected": True, "leader": leader,
            "frameworkId": marathon.id["value"], "marathon_config": config, "zookeeper_config": ZOOKEEPER,
            "http_config": {"http_port": marathon.port, "https_port": 8443}}  # fmt: skip


def _app(marathon: "Marathon", spec: dict, embeds: set[str]) -> dict:
    launched, plan = [i for i in marathon.instances_of(spec["id"]) if i.offer], marathon.deployments.get(spec["id"])
    states, alive = Counter(bool(i.started) for i in launched), Counter(i.health.get("alive") for i in launched)
    app = spec | {"tasksStaged": states[False], "tasksRunning": states[True], "tasksHealthy": alive[True],
                  "tasksUnhealthy": alive[False], "deployments": [{"id": plan.id}] if plan else []}  # fmt: skip
    if "readiness" in embeds:
        app["readinessCheckResults"] = []
    if embeds & {"tasks", "failures"}:
        app["tasks"] = [
            {"appId": spec["id"], "healthCheckResults": [i.health | {"instanceId": i.id}] if i.health else [],
             "host": i.offer["hostname"], "id": i.task_id, "ipAddresses": [], "ports": i.ports, "servicePorts": [],
             "slaveId": i.offer["agent_id"]["value"], "state": "TASK_RUNNING" if i.started else "TASK_STAGING",
             "stagedAt": stamp(i.staged), **({"startedAt": stamp(i.started)} if i.started else {}),
             "version": i.spec["version"], "localVolumes": [], "role": marathon.role} for i in launched
        ]  # fmt: skip
    if embeds & {"lastTaskFailure", "failures"} and spec["id"] in marathon.failures:
        app["lastTaskFailure"] = marathon.failures[spec["id"]]
    return app


def _queued(marathon: "Marathon", id: str, embeds: list[str]) -> dict | None:
    if not (waiting := [i for i in marathon.instances_of(id) if not i.started and not i.doomed]):
        return None
    record, delay = marathon.matches[id], marathon.delay_of(Instance(marathon.apps[id]))
    left, unused = int(sum(delay) - time.time()) if delay else -1, list(record.last_unused.values())
    firsts = Counter(min(offer["reason"], key=FUNNEL.index, default=None) for offer in unused)
    summary = record.summary | {"rejectSummaryLastOffers": funnel(len(unused), firsts)}
    summary["rejectSummaryLaunchAttempt"] = funnel(record.summary["processedOffersCount"], record.reasons)
    return {"count": len(waiting), "role": marathon.role, "since": stamp(min(i.since for i in waiting)),
            "delay": {"timeLeftSeconds": max(0, left), "overdue": left < 0}, "processedOffersSummary": summary,
            **({"lastUnusedOffers": unused} if "lastUnusedOffers" in embeds else {}),
            "app": marathon.apps[id]}  # fmt: skip


def _deployment(plan: Deployment) -> dict:
    actions = [{"action": action, "app": plan.spec["id"]} for action in plan.actions]
    return {"id": plan.id, "version": plan.spec["version"], "affectedApps": [plan.spec["id"]], "affectedPods": [],
            "steps": [{"actions": [action]} for action in actions], "currentStep": len(actions),
            "currentActions": [actions[-1] | {"readinessCheckResults": []}],
            "totalSteps": len(actions)}  # fmt: skip


class Api(BaseHTTPRequestHandler):
    marathon: "Marathon"
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        marathon, login = self.marathon, self.marathon.login
        marathon.requests.append((self.command, self.path))
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if login and self.headers.get("Authorization") != "Basic " + base64.b64encode(login.encode()).decode():
            self.send(401, b"Error 401", {"WWW-Authenticate": 'basic realm="Mesosphere"', "Content-Type": "text/html"})
        elif self.command not in ("GET", "HEAD"):
            self.send(405, b'{"message":"The stand-in takes no writes"}', {"Allow": "GET, HEAD"})
        elif (found := reply(marathon, self.path)) is None:
            self.send(404, json.dumps({"message": f"URI not found: {urlsplit(self.path).path}"}).encode(), {})
        else:
            self.send(200, json.dumps(found, separators=(",", ":")).encode(), {"X-Marathon-Leader": marathon.url})

    do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_GET

    def send(self, status: int, body: bytes, headers: dict[str, str]) -> None:
        if "gzip" in self.headers.get("Accept-Encoding", ""):
            body, headers = gzip.compress(body), headers | {"Content-Encoding": "gzip"}
        usual = {"Content-Type": "application/json", "Content-Length": str(len(body)), "Connection": "close"}
        self.send_response(status)
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def log_message(self, *_: object) -> None:
        pass
