"""A cluster with hostile but legal text wherever Mesos takes it, and secrets that all contain `hunter2`."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager

from calls import REFINE, constraint, constraints, create, domain, dynamic, labels, launch, reserve, scalars, volume
from lab import LATEST, Cluster, Framework
from scene import Scene

TEXT = "=1+1,</script><img src=x onerror=alert(1)> \"double\" 'single' $(x) `y` \\ \x1b[31mred\x1b[0m żółć 日本語 🦀"
# Ids refuse slashes and control characters; roles, whitespace; attribute values, brackets and semicolons.
ID = "=1+1,<img src=x onerror=alert(1)> \"double\" 'single' $(x) `y` żółć 日本語"
ROLE = '="it\'s",$(x)<b>żółć'
ATTRIBUTE = "=1+1,</script>\"double\"'single'$(x)\x1bcżółć日本語"
ODD_HOST = "=odd,</script>\"'$(x)\x1b[31mżółć"


def awkward_agents() -> list[dict]:
    resources = "cpus:8;mem:8192;disk:10000"
    odd = {
        "hostname": ODD_HOST,
        "resources": resources,
        "attributes": f"note:{ATTRIBUTE};{ATTRIBUTE}:name",
        "domain": domain("east", TEXT),
    }
    twins = [{"hostname": "twin", "resources": resources, "attributes": f"rack:r{n}"} for n in (1, 2)]
    return [odd, *twins, {"hostname": "sets", "resources": f"{resources};devices:{{sda,sdb,</script>,żółć}}"}]


def command(owner: str) -> dict:
    return {
        "value": f"./run --password=hunter2-{owner}-value",
        "shell": False,
        "arguments": ["run", f"--token=hunter2-{owner}-argument"],
        "environment": {"variables": [{"name": "GREETING", "value": f"hunter2-{owner}-environment"}]},
        "uris": [{"value": f"https://deploy:hunter2-{owner}-uri@files.invalid/app.tgz"}],
    }


def container(owner: str) -> dict:
    parameters = [{"key": "env", "value": f"PASSWORD=hunter2-{owner}-container"}]
    return {"type": "MESOS", "docker": {"image": "app", "parameters": parameters}}


def secret_labels(owner: str, **more: str) -> dict:
    secrets = dict.fromkeys(["DB_PASSWORD", "api_token", "client.secret"], f"hunter2-{owner}-label")
    return labels({TEXT: TEXT, "team": "payments"} | secrets | more)


def data(owner: str) -> str:
    """Bytes travel as base64, so this secret reads `aHVudGVyMi` in a reply."""
    return base64.b64encode(f"hunter2-{owner}-data".encode()).decode()


def run_hostile(cluster: Cluster) -> Framework:
    rules = [
        [constraint("note", "text_equals", ATTRIBUTE)],
        [constraint(TEXT, "exists")],
        [constraint("@HOSTNAME", "text_matches", "sets|</script>\"'")],
    ]
    framework = Framework(
        cluster,
        TEXT,
        [ROLE],
        [REFINE],
        subscribe=constraints({ROLE: rules}),
        principal=TEXT,
        user=TEXT,
        hostname=TEXT,
        webui_url="javascript:alert(1)",
        labels=secret_labels("framework"),
    )
    executor = {
        "executor_id": {"value": ID},
        "framework_id": framework.id,
        "name": TEXT,
        "resources": scalars(ROLE, cpus=0.5, mem=64),
        "command": command("executor"),
        "container": container("executor"),
        "data": data("executor"),
        "labels": secret_labels("executor"),
    }
    # The stand-in executor reports the label `status_message`, so that secret is in both places.
    fields: dict = {
        "labels": secret_labels("task", status_message=f"{TEXT} password=hunter2-status-message"),
        "health_check": {"type": "COMMAND", "command": command("health-check")},
        "data": data("task"),
    }
    held = [dynamic(ROLE, TEXT, **{TEXT: TEXT})]
    disk = scalars(ROLE, held, disk=100)
    kept = volume(disk[0], ID, TEXT)
    custom = launch(TEXT, [*scalars(ROLE, cpus=1, mem=128), kept], executor, task_id={"value": ID}, **fields)
    framework.accept(ODD_HOST, ROLE, reserve(disk), create([kept]), custom)
    devices = {
        "name": "devices",
        "type": "SET",
        "set": {"item": ["sda", "</script>"]},
        "allocation_info": {"role": ROLE},
    }
    plain = launch(
        "@SUM(A1)",
        [*scalars(ROLE, cpus=1, mem=128), devices],
        command=command("task"),
        container=container("task"),
        **fields,
    )
    framework.accept("sets", ROLE, plain)
    framework.rest()
    return framework


def leak(cluster: Cluster) -> None:
    """A framework reserves, makes a volume and is torn down."""
    role, principal = "left'\"$(x)", f"gone {TEXT}"
    framework = Framework(cluster, principal, [role], [REFINE], principal=principal)
    held = [dynamic(role, principal, **{"it's": "say \"hi\"; echo $(x) 'there'", "note": TEXT})]
    disk = scalars(role, held, disk=500)
    framework.accept(
        "sets", role, reserve(scalars(role, held, cpus=2, mem=256) + disk), create([volume(disk[0], ID, principal)])
    )
    cluster.await_allocation()
    framework.call("TEARDOWN")


@contextmanager
def awkward(version: str = LATEST, port: int | None = None) -> Iterator[Scene]:
    """`Scene.frameworks` holds `hostile`, and `twin-1` and `twin-2`, which Mesos knows by one name."""
    with Cluster(awkward_agents(), {"cluster": TEXT, "domain": domain("east", "east-a")}, version, port) as cluster:
        frameworks = {"hostile": run_hostile(cluster)}
        leak(cluster)
        for n in (1, 2):
            rules = constraints({"twins": [[constraint("rack", "text_equals", f"r{n}")]]})
            twin = frameworks[f"twin-{n}"] = Framework(cluster, "twin", ["twins"], subscribe=rules)
            twin.accept("twin", "twins", launch("twin", scalars("twins", cpus=n, mem=128), task_id={"value": "twin"}))
            twin.rest()
        cluster.await_tasks(4)
        yield Scene(cluster, frameworks, list(frameworks))
