"""What the stand-in Marathon keeps of its instances, deployments and unused offers."""

import math
import random
import time
import uuid
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

FUNNEL = ["UnfulfilledRole", "UnfulfilledConstraint", "NoCorrespondingReservationFound", "AgentMaintenance",
          "InsufficientCpus", "InsufficientMemory", "InsufficientDisk", "InsufficientGpus", "InsufficientPorts",
          "DeclinedScarceResources"]  # fmt: skip


def stamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


@dataclass(eq=False)
class Instance:
    """It outlives its tasks. It waits while `offer` is empty, and is `doomed` once it is not to come back."""

    spec: dict
    name: str = field(default_factory=lambda: f"instance-{uuid.uuid1(node=random.getrandbits(48))}")
    since: float = field(default_factory=time.time)
    incarnation: int = 0
    offer: dict = field(default_factory=dict)
    ports: list[int] = field(default_factory=list)
    staged: float = 0
    started: float = 0
    health: dict = field(default_factory=dict)
    kill_at: float = math.inf
    doomed: bool = False

    @property
    def id(self) -> str:
        return f"{self.spec['id'][1:].replace('/', '_')}.{self.name}"

    @property
    def task_id(self) -> str:
        return f"{self.id}._app.{self.incarnation}"

    @property
    def config(self) -> tuple[str, str]:
        return self.spec["id"], self.spec["versionInfo"]["lastConfigChangeAt"]

    @property
    def healthy(self) -> bool:
        return "healthChecks" not in self.spec or self.health.get("alive", False)


@dataclass
class Deployment:
    spec: dict
    actions: list[str]
    capacity: int = 0  # Of a restart: how many instances, old and new, there may be.
    to_kill: list[Instance] = field(default_factory=list)
    ready: set[str] = field(default_factory=set)
    id: str = field(default_factory=lambda: str(uuid.uuid4()))


@dataclass
class Matches:
    """As in Marathon 1.8 and later, an app's record lasts as long as the process."""

    summary: dict = field(default_factory=lambda: {"processedOffersCount": 0, "unusedOffersCount": 0})
    reasons: Counter = field(default_factory=Counter)
    last_unused: dict[str, dict] = field(default_factory=dict)
