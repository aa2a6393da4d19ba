"""What a varied cluster is made of."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

SHOWCASE = Path(__file__).parents[2] / "recordings/showcase"
Json = dict[str, Any]
# Every amount is a multiple of a quarter, which floats add exactly.
Amounts = dict[str, float]


def recorded(name: str) -> Json:
    """A reply of the real master, for the parts that do not vary."""
    return json.loads((SHOWCASE / f"{name}.json").read_text())


MASTER = recorded("master/state")
STARTED: float = MASTER["start_time"]
AGENT_CAPABILITIES: list[str] = MASTER["slaves"][0]["capabilities"]


def total(parts: Iterable[Amounts]) -> Amounts:
    sums: Counter[str] = Counter()
    for part in parts:
        sums.update(part)
    return dict(sums)


@dataclass(frozen=True)
class Constraint:
    attribute: str
    predicate: Literal["text_equals", "text_not_equals", "text_matches", "text_not_matches"]
    operand: str

    def admits(self, agent: "Agent") -> bool:
        """Every agent has every attribute that is constrained, and the regexes mean the same in RE2."""
        value = agent.attributes[self.attribute]
        holds = bool(re.fullmatch(self.operand, value)) if "matches" in self.predicate else value == self.operand
        return holds != ("_not_" in self.predicate)

    def to_json(self) -> Json:
        operand = {"regex" if "matches" in self.predicate else "value": self.operand}
        return {"selector": {"attribute_name": self.attribute}, "predicate": {self.predicate: operand}}


@dataclass(eq=False)
class Framework:
    id: str
    name: str
    roles: list[str]
    capabilities: list[str]
    suppressed: bool
    # One group, on the first role.
    constraints: list[Constraint]
    sizes: list[Amounts]
    tasks: list["Task"] = field(default_factory=list)

    def admits(self, agent: "Agent", role: str) -> bool:
        return role != self.roles[0] or all(constraint.admits(agent) for constraint in self.constraints)

    def offer_constraints(self) -> Json:
        group = {"attribute_constraints": [constraint.to_json() for constraint in self.constraints]}
        by_role = {"role_constraints": {self.roles[0]: {"groups": [group]}}}
        return {"offer_constraints": by_role if self.constraints else {}}


@dataclass
class Reservation:
    role: str
    amounts: Amounts
    # A static reservation has none.
    label: str | None


@dataclass(eq=False)
class Agent:
    id: str
    hostname: str
    ip: str
    zone: str
    attributes: dict[str, str]
    capacity: Amounts
    active: bool
    registered: float
    reservation: Reservation | None = None
    tasks: list["Task"] = field(default_factory=list)

    def unreserved(self) -> Amounts:
        reserved = self.reservation.amounts if self.reservation else {}
        return {name: amount - reserved.get(name, 0) for name, amount in self.capacity.items()}

    def domain(self) -> Json:
        return {"fault_domain": {"region": {"name": "east"}, "zone": {"name": self.zone}}}


@dataclass(slots=True)
class Task:
    id: str
    name: str
    container: str
    framework: Framework
    agent: Agent
    role: str
    amounts: Amounts
    reservation: Reservation | None
    started: float

    def container_status(self) -> Json:
        address = {"protocol": "IPv4", "ip_address": self.agent.ip}
        return {"container_id": {"value": self.container}, "network_infos": [{"ip_addresses": [address]}]}


@dataclass
class Role:
    weight: float
    # As factors of what the role consumes, so that quota binds at every size.
    guarantee: float | None = None
    limit: float | None = None


@dataclass
class Cluster:
    roles: dict[str, Role]
    frameworks: list[Framework]
    agents: list[Agent]

    @property
    def task_count(self) -> int:
        return sum(len(agent.tasks) for agent in self.agents)
