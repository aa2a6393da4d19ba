"""Clusters drawn from a seed. The order of the draws is what a seed means: keep it."""

import random
import sys
import urllib.error
from collections.abc import Iterator
from contextlib import contextmanager

from calls import REFINE, constraint, constraints, domain, dynamic, minimum, quota, scalars
from lab import LATEST, Cluster, Framework
from scene import Scene

ROLES = ["a", "a/x", "a/x/deep", "a/y", "b", "c", "d"]
TEXTS = ["r1", "r2", "r10", "R1", "ssd", "a.b", "a-b", "a_b", "x/y", "7", "7.5", "007", "1e3", "[1-5]", "true"]
REGEXES = [r"r\d", r"r\d+", "r1|r2", "r", "(?i)r1", ".*", ".+", "", r"\Qa.b\E", "a.b", r"a\Wb", r"\w+", "[[:alpha:]]+",
           r"[^r].*", "r{1}1", "r{,2}1", r"\162\d", r"\x72.", r"^r1$", r"(?P<n>r)\d{1,2}", r"a[\-_]b",
           r"[a&&b].*", r"[r[]1", r"\C\C", r".*\b1", r"node-\d*[02468]", r"east-[ab]", r"(?U)r.+",
           r"\Ar1\z"]  # fmt: skip


def random_rules(rng: random.Random) -> list[list[dict]]:
    def one() -> dict:
        selector = rng.choice(["rack", "rack", "kind", "tier", "missing", "@HOSTNAME", "@ZONE", "@REGION"])
        predicate = rng.choice(
            ["exists", "not_exists", "text_equals", *["text_not_equals", "text_matches", "text_not_matches"] * 2]
        )
        operands = REGEXES if "matches" in predicate else [*TEXTS, "east", "east-a", "node-3"]
        return constraint(selector, predicate, rng.choice(operands) if "text" in predicate else None)

    return [[one() for _ in range(rng.randint(1, 2))] for _ in range(rng.randint(1, 3))]


def random_agents(rng: random.Random, roles: list[str], count: int) -> list[dict]:
    agents = []
    for n in range(count):
        names = rng.choices(["rack", "kind", "tier"], k=rng.randint(1, 4))
        owner = f"({rng.choice(roles)})" if rng.random() < 0.25 else ""
        resources = f"cpus{owner}:{rng.choice([0.5, 2, 8])};mem{owner}:{rng.choice([16, 512, 8192])};disk{owner}:1000"
        resources += rng.choice(["", "", "", ";gpus:2", f";cpus({rng.choice(roles)}):1", f";ports{owner}:[1-9]"])
        agent: dict = {
            "hostname": f"node-{n}",
            "resources": resources,
            "attributes": ";".join(f"{name}:{rng.choice(TEXTS)}" for name in names),
        }
        zone = rng.choice(["east-a", "east-b", "east-c", "west-a", None])
        agents.append(agent | ({"domain": domain(zone.split("-")[0], zone)} if zone else {}))
    return agents


def random_cluster(rng: random.Random, version: str, port: int | None) -> Cluster:
    master = {
        "domain": domain("east", "east-a"),
        "filter_gpu_resources": rng.choice(["true", "true", "false"]),
        "min_allocatable_resources": rng.choice(["cpus:0.01|mem:32", "cpus:1;mem:256", "disk:1|cpus:4"]),
    }
    return Cluster(random_agents(rng, ROLES, 40), master, version, port)


def random_frameworks(rng: random.Random, cluster: Cluster, count: int, all_constrained: bool) -> dict[str, Framework]:
    """Leaves out those whose constraints Mesos refuses. Before 1.11, constraints are drawn but not sent."""
    frameworks = {}
    for n in range(count):
        name, mine = f"framework-{n}", rng.sample([*ROLES, "*"], rng.randint(1, 3))
        capabilities = [c for c in ["GPU_RESOURCES", "REGION_AWARE", REFINE] if rng.random() < 0.5]
        rules = {role: random_rules(rng) for role in mine if all_constrained or rng.random() < 0.6}
        filters: dict = {"offer_filters": minimum(mine[0], cpus=rng.choice([0.1, 4]))} if rng.random() < 0.3 else {}
        asleep = {"suppressed_roles": mine} | (constraints(rules) if cluster.at_least(1, 11) else {})
        try:
            frameworks[name] = Framework(cluster, name, mine, capabilities, subscribe=asleep, **filters)
        except RuntimeError as refusal:
            print(refusal, file=sys.stderr)
    return frameworks


def random_policy(rng: random.Random, cluster: Cluster) -> None:
    ids = sorted(cluster.agent_ids().items())
    for _, agent in rng.sample(ids, 12):
        stack = [dynamic(role) for role in rng.choice([["a"], ["b"], ["a", "a/x"], ["a", "a/y"]])]
        try:
            for depth in range(1, len(stack) + 1):
                cluster.call(
                    "RESERVE_RESOURCES",
                    agent_id={"value": agent},
                    resources=scalars(None, stack[:depth], cpus=2, mem=512),
                )
        except urllib.error.HTTPError:
            continue  # That agent has too little.
    for _, agent in rng.sample(ids, 2):
        cluster.call("DEACTIVATE_AGENT", agent_id={"value": agent})
    cluster.call(
        "UPDATE_QUOTA",
        force=True,
        quota_configs=[
            quota(rng.choice("abc"), limits={"cpus": rng.choice([0, 3, 500]), "mem": rng.choice([0, 100, 10**6])}),
            quota("d", rng.choice([{}, {"cpus": 5}, {"cpus": 1000}, {"cpus": 1000, "mem": 10**6}])),
        ],
    )


@contextmanager
def mixed(version: str = LATEST, port: int | None = None, seed: int = 1) -> Iterator[Scene]:
    """A mix of every gate. Needs Mesos 1.9 or later."""
    rng = random.Random(seed)
    with random_cluster(rng, version, port) as cluster:
        frameworks = random_frameworks(rng, cluster, 8, all_constrained=False)
        random_policy(rng, cluster)
        yield Scene(cluster, frameworks, list(frameworks))


@contextmanager
def constrained(version: str = LATEST, port: int | None = None, seed: int = 1) -> Iterator[Scene]:
    """Many frameworks with constraints, and no offers to compare."""
    rng = random.Random(seed)
    with random_cluster(rng, version, port) as cluster:
        yield Scene(cluster, random_frameworks(rng, cluster, 80, all_constrained=True))
