"""A cluster behind authentication and ACLs."""

from collections.abc import Iterator
from contextlib import contextmanager

from calls import constraint, constraints, launch, scalars
from lab import LATEST, Cluster, Framework
from scene import Scene

LOGINS = {"admin": "admin-password", "alice": "alice-password"}


@contextmanager
def secured(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """admin sees everything; alice only role web and the frameworks of user www; no flags."""

    def only(field: str, value: str | None) -> list[dict]:
        rules: list[dict] = [{"principals": {"values": ["admin"]}, field: {"type": "ANY"}}]
        rules += [{"principals": {"values": ["alice"]}, field: {"values": [value]}}] if value else []
        return [*rules, {"principals": {"type": "ANY"}, field: {"type": "NONE"}}]

    acls = {f"view_{kind}": only("users", "www") for kind in ["frameworks", "tasks", "executors"]}
    acls |= {"view_roles": only("roles", "web"), "get_quotas": only("roles", "web"), "view_flags": only("flags", None)}
    logins = [{"principal": name, "secret": secret} for name, secret in LOGINS.items()]
    master = {
        "authenticate_http_readonly": "true",
        "authenticate_http_readwrite": "true",
        "acls": acls,
        "credentials": {"credentials": logins},
    }
    agents = [
        {
            "hostname": f"node-{n}",
            "attributes": f"rack:r{n}",
            "resources": "cpus:8;mem:16384;disk:10000;cpus(payroll):2;cpus(web):1",
        }
        for n in (1, 2, 3)
    ]
    with Cluster(agents, master, version, port, login=f"admin:{LOGINS['admin']}") as cluster:
        scene = Scene(cluster, logins=LOGINS)
        for name, role, user in [("shop", "web", "www"), ("salary-run", "payroll", "finance")]:
            rules = constraints({role: [[constraint("rack", "text_not_equals", "r3")]]})
            framework = scene.frameworks[name] = Framework(cluster, name, [role], subscribe=rules, user=user)
            framework.accept("node-1", role, launch(f"{name}-task", scalars(role, cpus=2, mem=1024)))
            framework.rest()
        cluster.await_tasks(2)
        yield scene
