"""A stand-in for Marathon 1.10.26 with its default flags. It is NOT Marathon, and shares no code with it.

It is a real framework on the lab's real Mesos. It matches offers, names tasks, backs off, deploys, declines,
suppresses and revives by rules taken from Marathon's source, and serves Marathon's read routes on loopback.

Left out: pods (their lists are empty), resident tasks, containers, groups, dependencies, readiness checks, a role for
each app, offer constraints, launch tokens and timeouts, standbys, validation, writes over HTTP, filters on /v2/apps,
and coming back after a master failover. It speaks the v1 API, so it has no `pid`. Regexes are Python's, not Java's.
An unreachable instance is always replaced at once, as by default. Scaling down evens out the first GROUP_BY only.
No health check is run or sent to Mesos. An app's first check passes, unless it is of Marathon's own kind (HTTP, HTTPS,
TCP) and the app has the label `unhealthy`.
"""

import contextlib
import copy
import itertools
import math
import random
import threading
import time
from collections import defaultdict
from http.server import ThreadingHTTPServer

from lab import Cluster, Framework
from marathon_api import Api
from marathon_offers import in_maintenance, meets, shown, spans, value_of
from marathon_records import FUNNEL, Deployment, Instance, Matches, stamp

APP = {"backoffFactor": 1.15, "backoffSeconds": 1, "cmd": "./run", "cpus": 1, "disk": 0, "executor": "", "instances": 1,
       "labels": {}, "maxLaunchDelaySeconds": 300, "mem": 128, "gpus": 0, "networks": [{"mode": "host"}],
       "portDefinitions": [{"name": "default"}], "requirePorts": False, "killSelection": "YOUNGEST_FIRST",
       "unreachableStrategy": {"inactiveAfterSeconds": 0, "expungeAfterSeconds": 0}}  # fmt: skip
UPGRADE = {"maximumOverCapacity": 1.0, "minimumHealthCapacity": 1.0}
CHECK = {"gracePeriodSeconds": 300, "intervalSeconds": 60, "maxConsecutiveFailures": 3, "portIndex": 0,
         "protocol": "HTTP", "ipProtocol": "IPv4", "timeoutSeconds": 20, "delaySeconds": 15}  # fmt: skip
SCALARS = {"cpus": "Cpus", "mem": "Memory", "gpus": "Gpus", "disk": "Disk"}
FAILED = {"TASK_FAILED", "TASK_ERROR", "TASK_LOST", "TASK_DROPPED", "TASK_GONE", "TASK_GONE_BY_OPERATOR"}


class Marathon(Framework):
    """`requests` holds each path with its query. Lower the two intervals for a quicker, less faithful run."""

    decline_seconds, revive_seconds = 120.0, 5.0

    def __init__(self, cluster: Cluster, name: str = "marathon", role: str = "*", port: int | None = None,
                 login: str | None = None) -> None:  # fmt: skip
        self.role, self.port, self.login, self.lock = role, port or 0, login, threading.RLock()
        self.requests: list[tuple[str, str]] = []
        self.apps: dict[str, dict] = {}
        self.instances: list[Instance] = []
        self.deployments: dict[str, Deployment] = {}
        self.failures: dict[str, dict] = {}
        self.matches: dict[str, Matches] = defaultdict(Matches)
        self.delays: dict[tuple[str, str], tuple[float, float]] = {}  # By config: since when, and for how long.
        self.checks_due: dict[tuple[str, str], float] = {}
        self.service_ports: dict[tuple[str, int], int] = defaultdict(itertools.count(10000).__next__)
        self.wanting: set[tuple[str, float]] = set()
        self.suppressed, self.signalled, self.repeat_at = False, 0.0, math.inf
        self.region = value_of(cluster.call("GET_MASTER")["get_master"]["master_info"], "@region")
        self.server: ThreadingHTTPServer | None = None
        with self.lock:
            self.start_api()
            self.url = f"http://127.0.0.1:{self.port}"
            super().__init__(cluster, name, [role], ("PARTITION_AWARE", "REGION_AWARE"), failover_timeout=604800,
                             hostname="127.0.0.1", webui_url=self.url)  # fmt: skip
        threading.Thread(target=self._loop, daemon=True).start()

    def put(self, app: dict) -> None:
        """Replaces the whole definition, and any deployment under way. `id` and `instances` alone only scale."""
        with self.lock:
            id = "/" + app["id"].strip("/")
            old, now = self.apps.get(id, {}), stamp(time.time())
            spec = self._complete(id, old | app if app.keys() == {"id", "instances"} else app)
            changed = {key for key in spec | old if spec.get(key) != old.get(key)} - {"version", "versionInfo"}
            if not changed:
                return
            configured = old["versionInfo"]["lastConfigChangeAt"] if changed == {"instances"} else now
            spec |= {"version": now, "versionInfo": {"lastScalingAt": now, "lastConfigChangeAt": configured}}
            self.apps[id] = spec
            if old and changed != {"instances"} and spec["instances"]:
                self._restart(spec)
            else:
                self._scale(spec, spec["instances"], ["StartApplication"] * (not old) + ["ScaleApplication"])

    def delete(self, id: str) -> None:
        with self.lock:
            self._scale(self.apps.pop("/" + id.strip("/")) | {"version": stamp(time.time())}, 0, ["StopApplication"])

    def running(self, id: str) -> list[str]:
        with self.lock:
            return sorted(i.offer["hostname"] for i in self.instances_of("/" + id.strip("/")) if i.started)

    def start_api(self) -> None:
        if not self.server:
            self.server = ThreadingHTTPServer(("127.0.0.1", self.port), type("Api", (Api,), {"marathon": self}))
            self.port = self.server.server_port
            threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def stop_api(self) -> None:
        """Connections are then refused. Scheduling goes on."""
        if self.server:
            self.server.shutdown()
            self.server.server_close()
            self.server = None

    def instances_of(self, id: str) -> list[Instance]:
        return [i for i in self.instances if i.spec["id"] == id]

    def _complete(self, id: str, app: dict) -> dict:
        spec: dict = copy.deepcopy({"id": id} | APP | app | {"id": id, "role": self.role})
        spec |= {key: float(spec[key]) for key in ["cpus", "mem", "disk"]}
        spec["upgradeStrategy"] = UPGRADE | spec.get("upgradeStrategy", {})
        spec["healthChecks"] = [CHECK | check for check in spec.get("healthChecks", [])]
        for check in spec["healthChecks"]:
            check |= {"ignoreHttp1xx": False} if check["protocol"].startswith("HTTP") else {}
        spec["portDefinitions"] = [{"protocol": "tcp"} | port | {"port": port.get("port") or self.service_ports[id, n]}
                                   for n, port in enumerate(spec["portDefinitions"])]  # fmt: skip
        for constraint in spec.get("constraints", []):  # A malformed one raises here, not in the scheduler's thread.
            meets(["hostname", *constraint[1:]], {"hostname": "a"}, [{"hostname": "a"}])
        return {key: value for key, value in spec.items() if value not in ([], {}) or key in APP}

    def _scale(self, spec: dict, count: int, actions: list[str]) -> None:
        kept = [i for i in self.instances_of(spec["id"]) if not i.doomed]
        self.instances += [Instance(spec) for _ in range(count - len(kept))]
        spread = next((c[0] for c in spec.get("constraints", []) if c[1] == "GROUP_BY"), "")
        kept.sort(key=lambda i: (not i.offer, bool(i.started), -(i.started or i.staged)))  # Waiting ones go last.
        while len(kept) > count:
            groups = [value_of(i.offer, spread) for i in kept]
            self._doom(kept.pop(groups.index(max(groups, key=groups.count))))
        self.deployments[spec["id"]] = Deployment(spec, actions)

    def _restart(self, spec: dict) -> None:
        old = sorted(
            (i for i in self.instances_of(spec["id"]) if not i.doomed), key=lambda i: (i.healthy, bool(i.offer))
        )
        count, healthy, strategy = spec["instances"], sum(i.healthy for i in old), spec["upgradeStrategy"]
        minimum = math.ceil(count * strategy["minimumHealthCapacity"])
        capacity = int(count * (1 + strategy["maximumOverCapacity"]))
        capacity += minimum == capacity <= healthy
        at_once = max(0, healthy - minimum, len(old) - count)
        for instance in old[:at_once]:
            self._doom(instance)
        self.deployments[spec["id"]] = Deployment(spec, ["RestartApplication"], capacity, old[at_once:])

    def _doom(self, instance: Instance) -> None:
        instance.doomed, instance.kill_at = True, 0
        self.instances = [i for i in self.instances if i.offer or not i.doomed]

    def _deploy(self, plan: Deployment) -> None:
        spec, everyone = plan.spec, self.instances_of(plan.spec["id"])
        new = [i for i in everyone if i.spec is spec]
        ready = {i.task_id for i in new if i.started and i.healthy}
        done = len(ready) == len(new) and not any(i.doomed for i in everyone)
        if plan.capacity:
            for _ in range(min(len(ready - plan.ready), len(plan.to_kill))):
                self._doom(plan.to_kill.pop(0))
            plan.ready |= ready
            for instance in everyone:
                if instance.spec is not spec and not instance.offer and instance.incarnation:  # It ended by itself.
                    self._doom(instance)
            room = min(spec["instances"] - len(new), plan.capacity - len(self.instances_of(spec["id"])))
            self.instances += [Instance(spec) for _ in range(room)]
            done = len(ready) == len(everyone) == spec["instances"]
        if done:
            del self.deployments[spec["id"]]

    def _loop(self) -> None:
        with contextlib.suppress(OSError):  # The master has gone.
            while True:
                with self.lock:
                    self._check_health()
                    for plan in list(self.deployments.values()):
                        self._deploy(plan)
                    for instance in self.instances:
                        if instance.kill_at <= time.time():
                            instance.kill_at = time.time() + 30
                            self.call("KILL", task_id={"value": instance.task_id})
                    self._signal()
                for key in list(self.offers):
                    if offer := self.offers.pop(key, None):
                        self._answer(offer)
                time.sleep(0.1)

    def delay_of(self, instance: Instance) -> tuple[float, float] | None:
        delay = self.delays.get(instance.config)
        return delay if delay and time.time() <= delay[0] + instance.spec["maxLaunchDelaySeconds"] else None

    def _advance_delay(self, instance: Instance) -> None:
        if delay := self.delay_of(instance):
            self.delays[instance.config] = time.time(), delay[1]

    def _launchable(self) -> list[Instance]:
        return [i for i in self.instances if not i.offer and sum(self.delay_of(i) or ()) <= time.time()]

    def _signal(self) -> None:
        """Revives when an instance starts to wait or leaves its backoff, and once more later. Suppresses when idle."""
        now, wanting = time.time(), {(i.task_id, sum(self.delays.get(i.config, ()))) for i in self._launchable()}
        if now < self.signalled + self.revive_seconds:
            return
        if self.suppressed == bool(wanting):
            self.suppressed = not wanting
            if self.cluster.version in ("1.4.3", "1.7.3"):  # Too old for the call that Marathon 1.9 and later use.
                self.call("SUPPRESS" if self.suppressed else "REVIVE")
            else:
                info = self.info | {"id": self.id}
                self.call("UPDATE_FRAMEWORK", framework_info=info, suppressed_roles=[] if wanting else self.roles)
        elif wanting - self.wanting or (wanting and now >= self.repeat_at):
            self.call("REVIVE")
        else:
            return
        self.repeat_at = now + 2 * self.revive_seconds if wanting - self.wanting else math.inf
        self.signalled, self.wanting = now, wanting

    def _answer(self, offer: dict) -> None:
        """Apps take turns in a random order, each seeing what the others left, for at most five tasks."""
        with self.lock:
            turns, tasks = list({i.spec["id"] for i in self._launchable()}), list[dict]()
            random.shuffle(turns)
            while turns and len(tasks) < 5:
                id = turns.pop(0)
                # In a deployment, instances of two versions can wait, and each version has its try.
                firsts = {i.config: i for i in reversed(self._launchable()) if i.spec["id"] == id}
                if instance := next((i for i in reversed(firsts.values()) if self._match(i, offer)), None):
                    tasks.append(self._launch(instance, offer))
                    turns.append(id)
        if tasks:
            launches = [{"type": "LAUNCH", "launch": {"task_infos": [task]}} for task in tasks]
            self.call("ACCEPT", offer_ids=[offer["id"]], operations=launches, filters={"refuse_seconds": 0})
        else:
            self.call("DECLINE", offer_ids=[offer["id"]], filters={"refuse_seconds": self.decline_seconds})

    def _usable(self, spec: dict, offer: dict, name: str | None = None) -> list[dict]:
        roles = spec.get("acceptedResourceRoles", ["*", self.role])
        named = [r for r in offer["resources"] if name in (None, r["name"])]
        return [r for r in named if r.get("role", "*") in roles and "disk" not in r]

    def _match(self, instance: Instance, offer: dict) -> bool:
        """Chooses the instance's ports, or records why the offer will not do."""
        spec, rules = instance.spec, instance.spec.get("constraints", [])
        placed = [i.offer for i in self.instances_of(spec["id"]) if i.offer and i.spec["version"] >= instance.config[1]]
        have = {name: round(sum(r["scalar"]["value"] for r in self._usable(spec, offer, name)), 3) for name in SCALARS}
        reasons = [f"Insufficient{word}" for name, word in SCALARS.items() if have[name] < spec[name]]
        reasons += ["UnfulfilledRole"] * (not self._usable(spec, offer))
        reasons += ["UnfulfilledConstraint"] * (not all(meets(rule, offer, placed) for rule in rules))
        reasons += ["UnfulfilledConstraint", "AgentMaintenance"] * in_maintenance(offer)
        if not spec["gpus"] and any(r["name"] == "gpus" for r in offer["resources"]):
            reasons += ["DeclinedScarceResources"]
        anywhere = any(rule[0] in ("@region", "@zone") for rule in rules)
        remote = not anywhere and value_of(offer, "@region") not in (None, self.region)
        if not reasons and not remote:
            free = [port for r in self._usable(spec, offer, "ports") for a, b in spans(r) for port in range(a, b + 1)]
            random.shuffle(free)
            asked = [definition["port"] for definition in spec["portDefinitions"]]
            instance.ports = [p for p in asked if p in free] if spec["requirePorts"] else free[: len(asked)]
            reasons += ["InsufficientPorts"] * (len(instance.ports) < len(asked))
        record, now, unused = self.matches[spec["id"]], stamp(time.time()), bool(reasons or remote)
        record.summary["processedOffersCount"] += 1
        record.summary["unusedOffersCount"] += unused
        record.summary["lastUnusedOfferAt" if unused else "lastUsedOfferAt"] = now
        if unused:
            record.reasons[min(reasons, key=FUNNEL.index, default=None)] += 1
            seen = {"id": offer["id"]["value"], "hostname": offer["hostname"], "agentId": offer["agent_id"]["value"],
                    "resources": [shown(r) | {"role": r.get("role", "*")} for r in offer["resources"]],
                    "attributes": [shown(a) for a in offer.get("attributes", [])]}  # fmt: skip
            record.last_unused[seen["agentId"]] = {"offer": seen, "reason": reasons, "timestamp": now}
        return not unused

    def _launch(self, instance: Instance, offer: dict) -> dict:
        """Builds the task, and takes its resources out of the offer."""
        spec, taken = instance.spec, []
        for name in SCALARS:
            needed = spec[name]
            for resource in self._usable(spec, offer, name):
                if part := min(needed, resource["scalar"]["value"]):
                    taken.append(resource | {"scalar": {"value": part}})
                    resource["scalar"] = {"value": round(resource["scalar"]["value"] - part, 3)}
                    needed = round(needed - part, 3)
        for port, resource in itertools.product(instance.ports, self._usable(spec, offer, "ports")):
            if any(begin <= port <= end for begin, end in spans(resource)):
                taken.append(resource | {"ranges": {"range": [{"begin": port, "end": port}]}})
                left = [part for a, b in spans(resource) for part in [(a, min(b, port - 1)), (max(a, port + 1), b)]]
                resource["ranges"] = {"range": [{"begin": a, "end": b} for a, b in left if a <= b]}
        offer["resources"] = [r for r in offer["resources"] if shown(r)[r["type"].lower()]]
        instance.offer, instance.staged, instance.incarnation = offer, time.time(), instance.incarnation + 1
        self._advance_delay(instance)
        name = ".".join(reversed(spec["id"][1:].split("/")))
        env = {"MARATHON_APP_ID": spec["id"], "MARATHON_APP_VERSION": spec["version"]} | spec.get("env", {})
        variables = [{"name": key, "value": value} for key, value in env.items() if isinstance(value, str)]
        ports = [{"number": number} | {key: definition[key] for key in ["name", "protocol"] if key in definition}
                 for number, definition in zip(instance.ports, spec["portDefinitions"], strict=True)]  # fmt: skip
        labels = [{"key": key, "value": value} for key, value in spec["labels"].items()]
        return {"name": name, "task_id": {"value": instance.task_id}, "agent_id": offer["agent_id"], "resources": taken,
                "command": {"value": spec["cmd"], "environment": {"variables": variables}},
                "discovery": {"visibility": "FRAMEWORK", "name": name, "ports": {"ports": ports}},
                **({"labels": {"labels": labels}} if labels else {})}  # fmt: skip

    def _handle(self, event: dict) -> None:
        if event["type"] == "UPDATE":
            status = event["update"]["status"]
            with self.lock:
                if instance := {i.task_id: i for i in self.instances if i.offer}.get(status["task_id"]["value"]):
                    self._update(instance, status["state"], status)
                elif status["state"] == "TASK_RUNNING":
                    self.call("KILL", task_id=status["task_id"])
        super()._handle(event)

    def _update(self, instance: Instance, state: str, status: dict) -> None:
        spec, delay = instance.spec, self.delay_of(instance)
        if state == "TASK_RUNNING" and not instance.started:
            instance.started = time.time()
            self._advance_delay(instance)
        if state not in {*FAILED, "TASK_FINISHED", "TASK_KILLED", "TASK_UNREACHABLE"}:
            return
        if state in FAILED:
            self._note_failure(instance, state, status.get("message", ""))
        if status.get("reason") == "REASON_AGENT_DRAINING":
            self.delays.pop(instance.config, None)
        elif state in FAILED or state == "TASK_FINISHED":
            seconds = delay[1] * spec["backoffFactor"] if delay else spec["backoffSeconds"]
            self.delays[instance.config] = time.time(), min(seconds, spec["maxLaunchDelaySeconds"])
        if state == "TASK_UNREACHABLE" and not instance.doomed:
            self.instances.append(Instance(self.apps[spec["id"]]))
        if state == "TASK_UNREACHABLE" or instance.doomed:
            self.instances.remove(instance)
        instance.offer, instance.health, instance.started = {}, {}, 0
        instance.kill_at, instance.since = math.inf, time.time()

    def _note_failure(self, instance: Instance, state: str, message: str) -> None:
        self.failures[instance.spec["id"]] = {
            "appId": instance.spec["id"], "host": instance.offer["hostname"], "message": message, "state": state,
            "taskId": instance.task_id, "timestamp": stamp(time.time()), "version": instance.spec["version"],
            "slaveId": instance.offer["agent_id"]["value"],
        }  # fmt: skip

    def _check_health(self) -> None:
        now, checked = time.time(), {}
        for instance in [i for i in self.instances if "healthChecks" in i.spec]:
            check, key = instance.spec["healthChecks"][0], (instance.spec["id"], instance.spec["version"])
            if now < self.checks_due.setdefault(key, now + min(5, check["intervalSeconds"])):
                continue
            checked[key], health = now + check["intervalSeconds"], instance.health
            failing = "unhealthy" in instance.spec["labels"] and check["protocol"] in ("HTTP", "HTTPS", "TCP")
            if instance.started and not failing:
                health |= {"alive": True, "consecutiveFailures": 0, "lastSuccess": stamp(now)}
                health.setdefault("firstSuccess", stamp(now))
            elif instance.started and now >= instance.started + check["gracePeriodSeconds"]:
                before, cause = health.get("consecutiveFailures", 0), "503 Service Unavailable"
                health |= {"alive": False, "consecutiveFailures": before + 1, "lastFailure": stamp(now)}
                health["lastFailureCause"] = cause
                if 0 < check["maxConsecutiveFailures"] <= before and instance.kill_at == math.inf:
                    message = f"Task was killed since health check failed. Reason: {cause}"
                    self._note_failure(instance, "TASK_KILLED", message)
                    instance.kill_at = 0
        self.checks_due |= checked
