"""`zk://` on a real ZooKeeper."""

import json

import pytest

from harness import until
from routes import failed, loaded
from zookeeper import running


@pytest.fixture(scope="module")
def zookeeper(tmp_path_factory):
    with running(tmp_path_factory.mktemp("zookeeper")) as zookeeper:
        yield zookeeper


def master_info(mesos):
    info = json.loads(mesos.recorded("master/api/v1/GET_MASTER"))["get_master"]["master_info"]
    place = {"hostname": "127.0.0.1", "port": mesos.server_port}
    return json.dumps(info | place | {"address": info["address"] | place, "pid": f"master@{mesos.address}"})


def test_the_lowest_contender_leads_until_it_leaves(serve, master, zookeeper, credentials):
    first, second = master(logins={"service": "s3cret"}), master(logins={"service": "s3cret"})
    zookeeper.create("/mesos")
    zookeeper.create("/mesos/log_replicas")
    zookeeper.create("/mesos/json.info_0000000010", master_info(second))
    zookeeper.create("/mesos/json.info_0000000009", master_info(first))
    options = ["--interval", "100ms", "--credentials", credentials("service", "s3cret")]
    server = serve(f"zk://{zookeeper.address}/mesos", *options)
    assert first.url in loaded(server).about
    assert second.requests == []

    zookeeper.delete("/mesos/json.info_0000000009")
    until(lambda: second.url in server.get("/api/cluster").about, "data from the new leader")


def test_a_missing_path_and_no_master_are_told_apart_and_recovered_from(serve, master, zookeeper):
    server = serve(f"zk://{zookeeper.address}/later", "--interval", "100ms")
    assert "no such path" in failed(server).text
    zookeeper.create("/later")
    until(lambda: "lists no master" in server.get("/api/cluster").text, "the new reason")
    zookeeper.create("/later/json.info_0000000001", master_info(master()))
    loaded(server)


def test_a_login_from_the_environment_is_used_and_never_shown(serve, master, zookeeper):
    zookeeper.create("/locked")
    zookeeper.create("/locked/json.info_0000000001", master_info(master()), login="mesos:hunter2")
    for password, outcome in [("hunter2", loaded), ("hunter2-mistyped", failed)]:
        server = serve(env={"MESOS_MASTER": f"zk://mesos:{password}@{zookeeper.address}/locked"})
        assert "hunter2" not in outcome(server).everything + server.log


def test_an_unreachable_ensemble_is_named(serve, dead_address):
    assert f"zk://{dead_address}/mesos cannot be" in failed(serve(f"zk://{dead_address}/mesos", "--timeout", "1s")).text
