"""Every way to a real master that curl or Mesos's own tools have."""

import json
import subprocess
from contextlib import contextmanager

import pytest

from harness import tool
from lab import Cluster
from relay import Relay
from zookeeper import running

pytestmark = pytest.mark.lab
AGENTS = [{"hostname": "node", "resources": "cpus:1;mem:128;disk:128"}]


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """A folder of keys and certificates. The master's are made as Mesos's manual shows."""
    folder = tmp_path_factory.mktemp("pem")

    def openssl(line):
        subprocess.run([tool("openssl", "openssl"), *line.split()], cwd=folder, check=True, capture_output=True)

    client = "-subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1"
    for name in ["master", "ca", "client", "stranger"]:
        openssl(f"genrsa -out {name}.key 2048")
    openssl("req -new -x509 -key master.key -out master.pem -subj /CN=localhost")
    openssl("req -new -x509 -key ca.key -out ca.pem -subj /CN=ca")
    openssl(f"req -new -x509 -key client.key -out client.pem -CA ca.pem -CAkey ca.key {client}")
    openssl(f"req -new -x509 -key stranger.key -out stranger.pem {client}")
    openssl("rsa -in client.key -traditional -out traditional.key")
    openssl("pkey -in client.key -aes256 -passout pass:s3cret -out locked.key")
    openssl("rsa -in client.key -traditional -aes256 -passout pass:s3cret -out locked-traditional.key")
    (folder / "both.pem").write_text((folder / "client.key").read_text() + (folder / "client.pem").read_text())
    return folder


@contextmanager
def with_tls(pem, **more):
    settings = {"ENABLED": 1, "SUPPORT_DOWNGRADE": 1, "KEY_FILE": pem / "master.key", "CERT_FILE": pem / "master.pem"}
    environment = {f"LIBPROCESS_SSL_{name}": str(value) for name, value in (settings | more).items()}
    with Cluster(AGENTS, environment=environment) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def mesos(pem):
    """It answers plain HTTP too."""
    with with_tls(pem) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def demanding(pem):
    """The arguments that lead to a master that wants a client's certificate."""
    with with_tls(pem, REQUIRE_CLIENT_CERT=1, CA_FILE=pem / "ca.pem") as cluster:
        yield [f"https://localhost:{cluster.port}", "--ca-file", pem / "master.pem"]


@pytest.fixture(scope="module")
def zookeeper(tmp_path_factory, mesos):
    with running(tmp_path_factory.mktemp("zookeeper")) as zookeeper:
        zookeeper.create("/mesos")
        info = mesos.call("GET_MASTER")["get_master"]["master_info"]
        zookeeper.create("/mesos/json.info_0000000001", json.dumps(info))
        yield zookeeper


@pytest.fixture
def reaches(cli):
    return lambda *args, **variables: cli.json("summary", *args, **variables)["agents"] == len(AGENTS)


def test_default_ciphers_and_the_manuals_certificate(reaches, mesos, pem):
    assert reaches(f"https://localhost:{mesos.port}", "--ca-file", pem / "master.pem")


@pytest.mark.parametrize(
    ("host", "trusted", "reason"),
    [
        ("localhost", None, "self-signed certificate"),
        ("localhost", "ca.pem", "self-signed certificate"),
        ("127.0.0.1", "master.pem", "IP address mismatch"),
    ],
    ids=["no CA", "another CA", "another name"],
)
def test_the_certificate_is_still_verified(cli, mesos, pem, host, trusted, reason):
    message = cli.error("summary", f"https://{host}:{mesos.port}", *(["--ca-file", pem / trusted] if trusted else []))
    assert f"https://{host}:{mesos.port} has a certificate that is not trusted ({reason})" in message
    assert "--ca-file" in message


def test_https_to_a_plain_master_suggests_http(cli):
    with Cluster(AGENTS) as plain:
        assert "ry http://" in cli.error("summary", f"https://localhost:{plain.port}")


def test_the_binary_brings_its_own_openssl(binary):
    libraries = subprocess.run([tool("ldd", "libc-bin"), binary], capture_output=True, text=True).stdout
    assert "libc.so" in libraries or "statically" in libraries
    assert "libssl" not in libraries
    assert "libcrypto" not in libraries


@pytest.mark.parametrize(
    ("certificate", "key", "header"),
    [
        ("client.pem", "client.key", "BEGIN PRIVATE KEY"),
        ("client.pem", "traditional.key", "BEGIN RSA PRIVATE KEY"),
        ("both.pem", "both.pem", "BEGIN CERTIFICATE"),
    ],
    ids=["PKCS#8", "traditional", "one file"],
)
def test_a_client_certificate_is_shown(reaches, demanding, pem, certificate, key, header):
    assert header in (pem / key).read_text()
    assert reaches(*demanding, "--client-cert", pem / certificate, "--client-key", pem / key)


@pytest.mark.parametrize(
    ("certificate", "key", "words"),
    [
        (None, None, "give one that it trusts with --client-cert"),
        ("stranger.pem", "stranger.key", "give one that it trusts with --client-cert"),
        ("client.pem", None, "--client-key"),
        (None, "client.key", "--client-cert"),
        ("absent.pem", "client.key", "cannot read --client-cert"),
        ("client.key", "client.pem", "holds no PEM certificate"),
        ("client.pem", "stranger.key", "is not the key of --client-cert"),
        ("client.pem", "locked.key", "Take a passphrase off"),
        ("client.pem", "locked-traditional.key", "Take a passphrase off"),
    ],
)
def test_a_client_certificate_that_will_not_do_is_explained(cli, demanding, pem, certificate, key, words):
    given = {"--client-cert": certificate, "--client-key": key}
    message = cli.error("summary", *demanding, *(f"{flag}={pem / name}" for flag, name in given.items() if name))
    assert words in message
    assert "BEGIN" not in message


def test_a_token_and_a_path(cli, reaches, mesos, tmp_path):
    token = tmp_path / "token"
    with Relay(mesos, token="hunter2") as router:
        source = f"{router.url}/mesos/"
        assert "--token-file" in cli.error("summary", source)
        for text, words in [("hunter2-expired", "refuses the token"), ("hunter2 and more", "holds no token")]:
            token.write_text(text)
            message = cli.error("summary", source, "--token-file", token)
            assert words in message
            assert "hunter2" not in message
        token.write_text("hunter2\r\n")
        assert reaches(source, "--token-file", token)
        assert reaches(f"{source}#/agents", "--token-file", token)
        assert "Check the host, the port and any path" in cli.error("summary", router.url, "--token-file", token)


@pytest.mark.parametrize(
    "pattern",
    [
        "http://{0}/", "http://{0}/#/agents", "http://{0}/index.html#/frameworks/a-1", "http://{0}/master/state",
        "{0}/state.json?jsonp=x", "http://{0}/api/v1", "master@{0}", " {0} ", "{0}, {0}", "http://{0} http://{0}/",
    ],
)  # fmt: skip
def test_an_address_as_people_type_or_paste_it(reaches, mesos, pattern):
    assert reaches(pattern.format(f"127.0.0.1:{mesos.port}"))


@pytest.mark.parametrize("pattern", ["zk://{0}", "zk://{0}/", "zk://{0}, {0}/mesos"])
def test_zookeeper_with_or_without_a_path(reaches, zookeeper, pattern):
    assert reaches(pattern.format(zookeeper.address))


def test_zookeeper_leads_to_https_too(reaches, cli, zookeeper, pem):
    assert reaches(f"zk://{zookeeper.address}", "--ca-file", pem / "master.pem")
    assert "not trusted" in cli.error("summary", f"zk://{zookeeper.address}", "--ca-file", pem / "ca.pem")


@pytest.mark.parametrize("pattern", ["zk://{zk}/mesos\n", "\ufeffzk://{zk}/mesos\r\n", "{host}", "\ufeff{host}\r\n"])
def test_a_file_that_holds_the_address(reaches, mesos, zookeeper, tmp_path, pattern):
    (tmp_path / "zk").write_bytes(pattern.format(zk=zookeeper.address, host=f"127.0.0.1:{mesos.port}").encode())
    assert reaches(f"file://{tmp_path}/zk")
    assert reaches(MESOS_MASTER=f"file://{tmp_path}/zk")


def test_a_file_without_an_address_is_named(cli, tmp_path):
    assert f"cannot read {tmp_path}/zk" in cli.error("summary", f"file://{tmp_path}/zk")
    (tmp_path / "zk").write_text("\n")
    assert f"{tmp_path}/zk" in cli.error("summary", f"file://{tmp_path}/zk")
