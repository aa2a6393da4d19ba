"""Small moving clusters, in each of which one cause keeps one framework, the victim, from launching."""

import contextlib
import math
import random
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from calls import constraint, constraints, quota
from lab import Cluster, Framework, wait
from scheduler import Habits, Scheduler

# No name is a word that a sentence could hold for another reason.
FRAMEWORKS = ["marathon", "chronos", "aurora", "jenkins", "singularity", "spark", "flink", "titus"]
ROLES = ["payments", "catalog", "analytics", "ingest", "billing", "media", "research", "checkout"]
ATTRIBUTES = {"rack": ["east", "west"], "tier": ["gold", "silver"], "chassis": ["blade", "tower"]}
VARIANTS = {
    "limit": ["cpus", "mem"],
    "guarantee": ["in use", "for nobody"],
    "hoarder": ["late", "early"],
    "declines": [""],
    "timeout": ["always slow", "turns slow"],
    "constraints": ["value", "regex"],
    "none": [""],
}
RESERVED_CPUS = 2


def cause_of(seed: int) -> tuple[str, str]:
    """The causes take turns from seed 1 on, and so do the variants of each."""
    turn, place = divmod(seed - 1, len(VARIANTS))
    cause, variants = list(VARIANTS.items())[place]
    return cause, variants[turn % len(variants)]


@dataclass
class Plot:
    """What a seed decides before the cluster starts."""

    seed: int

    def __post_init__(self) -> None:
        self.cause, self.variant = cause_of(self.seed)
        self.draw = draw = random.Random(self.seed)
        self.victim, self.hoarder, *self.healthy = draw.sample(FRAMEWORKS, 2 + draw.randint(2, 3))
        self.victim_role, self.spare_role, *self.healthy_roles = draw.sample(ROLES, 2 + len(self.healthy))
        if (self.cause, self.variant) == ("guarantee", "in use"):
            self.healthy_roles = [self.spare_role] * len(self.healthy)
        self.attribute = draw.choice(list(ATTRIBUTES))
        self.offer_timeout = draw.randint(2, 4)
        prefix = draw.choice(["node", "worker", "compute"])
        self.cpus = {f"{prefix}-{n + 1}.example.com": draw.choice([8, 12, 16, 32]) for n in range(draw.randint(6, 12))}

    def agents(self) -> list[dict]:
        # Beside a guarantee of all the unreserved CPU, only a reservation keeps the healthy ones launching.
        owners = self.healthy_roles if (self.cause, self.variant) == ("guarantee", "for nobody") else []
        reserved = "".join(f";cpus({role}):{RESERVED_CPUS}" for role in owners)
        return [
            {
                "hostname": host,
                "attributes": ";".join(f"{name}:{self.draw.choice(values)}" for name, values in ATTRIBUTES.items()),
                "resources": f"cpus:{cpus};mem:{cpus * self.draw.choice([2048, 4096])};disk:100000{reserved}",
            }
            for host, cpus in self.cpus.items()
        ]

    def master(self) -> dict:
        timeout = {"offer_timeout": f"{self.offer_timeout}secs"} if self.cause == "timeout" else {}
        return {"cluster": f"seed-{self.seed}", "allocation_interval": "1secs"} | timeout

    def habits(self, cpus: float, mem: float) -> Habits:
        draw = self.draw
        return Habits(cpus, mem, draw.uniform(0.05, 0.6), refuses_for=draw.uniform(5, 8), job_lasts=draw.uniform(1, 2))


@dataclass
class Planted:
    plot: Plot
    cluster: Cluster
    victim: Scheduler
    healthy: list[Scheduler]
    party: str = ""  # The name that a right answer gives.
    cure: Callable[[], object] = field(default=lambda: None)  # Takes the cause away, and changes nothing else.

    def set_quota(self, role: str, **amounts: dict) -> None:
        self.cluster.call("UPDATE_QUOTA", force=True, quota_configs=[quota(role, **amounts)])


def limit(scene: Planted) -> None:
    """The victim's services use up its role's limit of one resource."""
    habits, role, name = scene.victim.habits, scene.victim.role, scene.plot.variant
    scene.set_quota(role, limits={name: habits.services * getattr(habits, name)})
    scene.party, scene.cure = role, lambda: scene.set_quota(role)


def guarantee(scene: Planted) -> None:
    """Another role is guaranteed all the unreserved CPU that the victim's services leave."""
    habits, role = scene.victim.habits, scene.plot.spare_role
    scene.set_quota(role, guarantees={"cpus": sum(scene.plot.cpus.values()) - habits.services * habits.cpus})
    scene.party, scene.cure = role, lambda: scene.set_quota(role)


def hoarder(scene: Planted) -> None:
    """A late one finds a victim that accepts every offer, each with a long filter on what is left of it."""
    plot, victim = scene.plot, scene.victim
    if plot.variant == "late":
        victim.habits.job_every, victim.habits.job_lasts = 0, plot.draw.uniform(5, 8)
        victim.habits.refuses_for = plot.draw.uniform(240, 600)
        before = len(victim.launched_on)
        wait(lambda: set(victim.launched_on[before:]) == set(plot.cpus), "the victim did not get every agent")
        time.sleep(plot.draw.uniform(5, 10))
    silent = Framework(scene.cluster, plot.hoarder, [plot.spare_role])
    scene.party, scene.cure = plot.hoarder, lambda: silent.call("TEARDOWN")


def declines(scene: Planted) -> None:
    """In a lull the victim declines for long, and it does not revive when work comes."""
    victim, habits = scene.victim, scene.victim.habits

    def has_declined_all_of(host: str) -> bool:
        """A filter lets through any offer that is larger than the one declined."""
        free = scene.plot.cpus[host] - victim.launched_on.count(host) * habits.cpus
        return victim.most_cpus_declined.get(host, 0) >= free

    habits.refuses_for = scene.plot.draw.choice([1800, 3600, 86400])
    time.sleep(1)  # A brief decline may be under way.
    victim.most_cpus_declined.clear()
    victim.call("REVIVE")
    wait(lambda: all(map(has_declined_all_of, scene.plot.cpus)), "the victim was not offered every agent whole", 120)
    scene.party, scene.cure = victim.name, lambda: victim.call("REVIVE")


def timeout(scene: Planted) -> None:
    """The master takes each offer back before the victim answers. The flag cannot change, so the cure is speed."""
    habits = scene.victim.habits
    habits.answers_after = scene.plot.offer_timeout + scene.plot.draw.uniform(2, 4)
    scene.party, scene.cure = "--offer_timeout", lambda: setattr(habits, "answers_after", 0.1)


def unmatched_constraints(scene: Planted) -> None:
    plot, victim = scene.plot, scene.victim
    value = plot.draw.choice(ATTRIBUTES[plot.attribute])
    rule = ("text_equals", value + value[-1]) if plot.variant == "value" else ("text_matches", rf"{value}-\d+")
    victim.update(**constraints({victim.role: [[constraint(plot.attribute, *rule)]]}))
    scene.party, scene.cure = plot.attribute, victim.update


PLANTS: dict[str, Callable[[Planted], None]] = {
    "limit": limit,
    "guarantee": guarantee,
    "hoarder": hoarder,
    "declines": declines,
    "timeout": timeout,
    "constraints": unmatched_constraints,
    "none": lambda _: None,
}


@contextlib.contextmanager
def planted(seed: int, port: int | None = None) -> Iterator[Planted]:
    """Yields once the cause is in place, and the victim wants to launch a job every few seconds."""
    plot, over = Plot(seed), threading.Event()
    draw = plot.draw
    with Cluster(plot.agents(), plot.master(), port=port) as cluster, contextlib.ExitStack() as stack:
        stack.callback(over.set)
        healthy = []
        for name, role in zip(plot.healthy, plot.healthy_roles, strict=True):
            habits = plot.habits(cpus=0.5, mem=draw.choice([256, 512]))
            habits.job_every = draw.uniform(5, 9)
            healthy.append(Scheduler(cluster, name, role, habits, over))
        habits = plot.habits(cpus=draw.choice([1, 2]), mem=draw.choice([1024, 2048]))
        if plot.variant == "always slow":
            habits.answers_after = math.inf
        else:
            habits.services = draw.randint(2, 3)
        victim = Scheduler(cluster, plot.victim, plot.victim_role, habits, over)
        wait(lambda: len(victim.started) == habits.services, "the victim's services did not start")
        scene = Planted(plot, cluster, victim, healthy)
        PLANTS[plot.cause](scene)
        habits.job_every = min(habits.job_every, draw.uniform(4, 6))
        yield scene
