"""Marathon's half of the answer: from a live one, from saved files, and in what is handed on."""

import json
import shutil
import tarfile
import zipfile

import pytest
from recorded import RECORDINGS

from mock_marathon import API, INDEXER, LEDGER, MARATHON, MockMarathon, answering, recorded
from mock_master import MockMaster, hang, reply
from placements import judge

ORDINARY = RECORDINGS / "ordinary"
BOTH = f"{ORDINARY},{MARATHON}"


@pytest.fixture
def master():
    with MockMaster("ordinary") as master:
        yield master


@pytest.fixture
def marathon():
    with MockMarathon() as marathon:
        yield marathon


def services(cli, *source):
    return {one["name"]: one for one in cli.json("services", *source)["services"]}


def verdicts(cli, source, name):
    said = cli.json("explain", source, "--service", name)
    return [(one["verdict"], [reason["gate"] for reason in one["reasons"]]) for one in said["agents"]]


def test_services_gain_what_is_wanted_and_the_apps_without_a_task(cli):
    alone, both = services(cli, ORDINARY), services(cli, BOTH)
    assert (alone[API]["wanted"], INDEXER in alone) == (None, False)
    assert [(both[name]["running"], both[name]["wanted"]) for name in [API, INDEXER]] == [(2, 5), (0, 1)]
    assert both[API]["deployment"].items() >= {"replaced": 2, "failed": 0}.items()
    assert (both["/prod/shop/cart"]["healthy"], both["/prod/shop/cart"]["deployment"]) == (3, None)
    assert "Memory limit exceeded" in both[LEDGER]["last_failure"]["message"]


def test_a_stuck_app_is_explained_with_the_edit_that_starts_it(cli):
    said = cli.json("explain", BOTH, "--service", API)
    assert said["answer"].startswith(f"{API} is stuck at 2 of 5: only 2 agents pass instance_type:CLUSTER:r5.2xlarge")
    assert {agent["verdict"] for agent in said["agents"]} == {"refused"}
    assert not any("disagreement" in agent for agent in said["agents"])
    fix = next(fix for fix in said["fixes"] if fix["app"])
    tried = cli.json("explain", BOTH, "--service", API, "--edit", json.dumps(fix["app"]))
    assert (fix["instances"], "would have all of its instances" in tried["answer"]) == (3, True)
    short = {tuple(one["services"]): one["severity"] for one in cli.findings(BOTH, "service_short")}
    assert short == {(API,): "warning", (INDEXER,): "error"}


def test_fit_takes_marathons_constraints(cli):
    size = ["fit", ORDINARY, "--resources", "cpus:1;mem:8192", "--constraint", "instance_type:CLUSTER:r5.2xlarge"]
    assert [cli.json(*size, *more)["instances"] for more in [[], ["--constraint", "hostname:UNIQUE"]]] == [4, 1]
    assert "none of Marathon's operators" in cli.error(*size, "--constraint", "hostname:ONCE")


def test_only_gets_go_to_marathon_and_its_own_address_is_never_followed(cli, master, marathon):
    assert b"add --marathon URL" in cli.run("services", master.url).stderr
    assert services(cli, master.url, "--marathon", f"{marathon.url}/ui/#/apps")[API]["wanted"] == 5
    assert {request.method for request in marathon.requests} == {"GET"}
    assert len(marathon.requests) == 5


def test_each_login_goes_only_to_its_own_server(cli, tmp_path):
    (tmp_path / "mesos").write_text("ops of-mesos\n")
    (tmp_path / "marathon").write_text("\ufeffdash:of:marathon\r\n")
    (tmp_path / "token").write_text("dcos-token\n")
    with MockMaster("ordinary") as master, MockMarathon(logins={"dash": "of:marathon"}) as marathon:
        source = ["services", master.url, "--marathon", marathon.url]
        for own in [["--credentials", tmp_path / "mesos"], ["--token-file", tmp_path / "token"]]:
            assert "--marathon-credentials" in cli.error(*source, *own)
        assert not any("authorization" in request.headers for request in marathon.requests)
        master.requests.clear()
        assert INDEXER in cli.text(*source, "--marathon-credentials", tmp_path / "marathon")
        assert not any("authorization" in request.headers for request in master.requests)


def test_a_token_goes_to_marathon_at_the_masters_origin(cli, tmp_path):
    (tmp_path / "token").write_text("dcos-token\n")
    routes = {f"marathon/v2/{name}": answering(recorded(name)) for name in ["info", "apps", "queue", "deployments"]}
    with MockMaster("ordinary", answers=routes) as router:
        assert INDEXER in services(
            cli, router.url, "--marathon", f"{router.url}/marathon/", "--token-file", tmp_path / "token"
        )
        assert router.reads("marathon/v2/apps")[0].headers["authorization"] == "token=dcos-token"


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"v2/queue": reply(503)}, "/v2/queue with HTTP 503"),
        ({"v2/apps": reply(200, b"<html>Sign in</html>")}, "is a web page"),
        ({"v2/apps": reply(200, b'{"message": "hunter2"}')}, "not as Marathon writes it"),
        ({"v2/deployments": reply(200, b'[{"affectedApps": ["/a"')}, "cut off"),
        (
            {"v2/apps": answering({"apps": [{"id": "/a", "constraints": [], "instances": []}]})},
            "records that cannot be read",
        ),
        ({"v2/info": reply(302, headers={"Location": "http://127.0.0.1:1/"})}, "Redirects are not followed"),
        ({"v2/info": answering(recorded("info") | {"frameworkId": "other"})}, "belongs to this cluster"),
        ({"v2/apps": hang}, "timed out"),
    ],
)
def test_a_marathon_that_fails_is_no_all_clear(cli, master, answers, cause):
    with MockMarathon(answers=answers) as marathon:
        source = [master.url, "--marathon", marathon.url, "--timeout", "2s"]
        for command in ["check", "services"]:
            said = cli.error(command, *source)
            assert (cause in said, "hunter2" in said) == (True, False), said
        assert cli.json("agents", *source)["agents"]


def test_standbys_are_one_marathon_and_a_dead_one_costs_nothing(cli, master, marathon):
    with MockMarathon() as standby, MockMarathon(answers={"*": reply(503)}) as dead:
        found = services(cli, master.url, "--marathon", f"{dead.url},{marathon.url},{standby.url}")
        assert found == services(cli, master.url, "--marathon", marathon.url)
        assert len(marathon.reads("v2/apps") + standby.reads("v2/apps")) == 2


def with_secrets():
    apps = recorded("apps")
    for app in apps["apps"]:
        app |= {"cmd": "run --token hunter2", "args": ["hunter2"], "fetch": [{"uri": "https://a:hunter2@b/c"}]}
        app["labels"] |= {"DB_PASSWORD": "hunter2"}
        app["container"] = {"docker": {"image": "a:hunter2@b/c", "parameters": [{"key": "env", "value": "hunter2"}]}}
        app["lastTaskFailure"] = {
            "taskId": "a",
            "state": "TASK_FAILED",
            "message": "It said this, with password=hunter2",
        }
    apps["apps"][0]["constraints"].append(["api_token", "IS", "hunter2"])
    return {"v2/apps": answering(apps)}


def test_a_snapshot_keeps_marathon_without_secrets_or_messages(cli, master, tmp_path):
    with MockMarathon(answers=with_secrets()) as marathon:
        live = cli.text("services", master.url, "--marathon", marathon.url, "--json")
        assert ("It said this" in live, "hunter2" in live) == (True, False)
        assert "It said" not in cli.text(
            "services", master.url, "--marathon", marathon.url, "--json", "--hide-task-messages"
        )
        saved = cli.snapshot(master.url, tmp_path, "--marathon", marathon.url)
    with tarfile.open(saved) as archive:
        kept = b"".join(archive.extractfile(member).read() for member in archive)
    assert [word for word in [b"hunter2", b"It said", b"DATABASE_URL"] if word in kept] == []
    assert services(cli, saved)[INDEXER]["wanted"] == 1


def test_an_anonymized_snapshot_has_the_same_verdicts_and_no_name(cli, tmp_path):
    saved = cli.snapshot(BOTH, tmp_path, "--anonymize")
    with tarfile.open(saved) as archive:
        kept = b"".join(archive.extractfile(member).read() for member in archive)
    assert [
        word for word in [b"prod", b"shop", b"xlarge", b"instance_type", b"ip-10", b"slave_public"] if word in kept
    ] == []

    def of_apps(source):
        apps = [one for one in services(cli, source).values() if one["wanted"] is not None]
        return sorted((one["running"], one["wanted"], verdicts(cli, source, one["name"])) for one in apps)

    assert of_apps(saved) == of_apps(BOTH)


def test_a_bundle_has_marathon_under_each_master(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "bundle.zip", "w") as bundle:
        bundle.write(ORDINARY / "master/state.json", "127.0.0.1_master/5050-master_state.json")
        for folder in ["127.0.0.1_master", "10.0.0.2_master"]:
            for name in ["info", "apps", "queue", "deployments"]:
                bundle.write(MARATHON / f"v2/{name}.json", f"{folder}/8443-v2_{name}.json")
            bundle.writestr(f"{folder}/8443-v2_pods.json", "[]")
            bundle.writestr(f"{folder}/8443-v2_pods___status.json", "[]")
            bundle.writestr(f"{folder}/8443-v2_groups.json", '{"id": "/", "apps": [], "groups": []}')
    assert services(cli, tmp_path / "bundle.zip")[INDEXER]["wanted"] == 1


def test_a_reply_opens_alone_and_says_only_what_it_knows(cli, tmp_path):
    def alone(name):
        return services(cli, shutil.copy(MARATHON / f"v2/{name}.json", tmp_path / "saved.json"))[API]

    keys = ["running", "wanted", "waiting", "restarts", "allocated"]
    assert [alone("apps")[key] for key in keys] == [2, 5, None, None, None]
    assert [alone("queue")[key] for key in keys] == [None, 5, 3, None, None]
    assert (alone("deployments")["wanted"], alone("deployments")["deployment"]["action"]) == (None, "scaling")
    assert "lacks the master's agents" in cli.error("explain", MARATHON, "--service", API)


@pytest.mark.lab
def test_predictions_and_fixes_on_a_random_cluster_come_true(binary):
    tallies = judge(binary, seed=4)
    assert [line for tally in tallies.values() for line in tally.wrong + tally.uncertain] == []
    assert all(tallies[kind].right for kind in ["agents", "counts", "edits"])
