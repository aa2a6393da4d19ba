"""A cluster in which frameworks sit on offers that others want."""

from collections.abc import Iterator
from contextlib import contextmanager

from calls import constraint, constraints, quota
from lab import LATEST, Cluster, Framework, wait
from scene import REDUNDANT, Scene

HOSTS = ["web-1", "web-2", "batch-1", "batch-2", "spare-1"]


@contextmanager
def offers(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """All four frameworks are awake, and each is constrained to some pools of agents.

    hoarder holds web-1 and web-2 whole. waiter wants them, and has declined spare-1. greedy holds as much
    of batch-1 as its role's limit allows, which keeps both batch agents from starved, in the same role.
    """
    agents = [
        {"hostname": host, "attributes": f"pool:{host.split('-')[0]}", "resources": "cpus:8;mem:8192;disk:10000"}
        for host in HOSTS
    ]
    with Cluster(agents, {"cluster": "offers"}, version, port) as cluster:
        scene = Scene(cluster, omit=REDUNDANT)

        def start(name: str, role: str, pools: str, held: int) -> Framework:
            rules = constraints({role: [[constraint("pool", "text_matches", pools)]]})
            framework = scene.frameworks[name] = Framework(cluster, name, [role], subscribe=rules)
            wait(lambda: len(framework.offers) == held, f"{name} did not get {held} offers")
            return framework

        cluster.call("UPDATE_QUOTA", quota_configs=[quota("batch", limits={"cpus": 4, "mem": 4096})])
        start("hoarder", "web", "web", held=2)
        start("waiter", "api", "web|spare", held=1).decline(86400)
        # The allocator picks either batch agent, so the other is out of the way until it has.
        other = {"value": cluster.agent_ids()["batch-2"]}
        cluster.call("DEACTIVATE_AGENT", agent_id=other)
        start("greedy", "batch", "batch", held=1)
        cluster.call("REACTIVATE_AGENT", agent_id=other)
        start("starved", "batch", "batch", held=0)
        cluster.await_allocation()
        yield scene
