"""HTTPS to the master and to the browser, with a private CA."""

import pytest

from harness import RECORDINGS
from routes import USERS, failed, loaded


def test_a_standbys_redirect_keeps_https(serve, master, certificates):
    leader = master(tls=certificates.context())
    standby = master(tls=certificates.context(), leader=leader.address)
    assert leader.url in loaded(serve(standby.url, "--ca-file", certificates.ca)).about


@pytest.mark.parametrize("mistake", ["no CA", "another CA", "another name"])
def test_an_untrusted_master_is_sent_nothing(serve, master, certificates, credentials, mistake):
    mesos = master(tls=certificates.context())
    args = {
        "no CA": [mesos.url],
        "another CA": [mesos.url, "--ca-file", certificates.other_ca],
        "another name": [f"https://localhost:{mesos.server_port}", "--ca-file", certificates.ca],
    }[mistake]
    assert "certificate" in failed(serve(*args, "--credentials", credentials("service", "s3cret"))).text
    assert mesos.requests == []


def test_the_browser_gets_https_and_a_secure_cookie(guarded, certificates):
    server = guarded("--tls-cert", certificates.cert, "--tls-key", certificates.key)
    assert server.url.startswith("https://")
    visitor = server.visitor(ca=certificates.ca)
    assert "; Secure" in visitor.login("carol", USERS["carol"]).headers["Set-Cookie"]
    assert "max-age=" in loaded(visitor).headers["Strict-Transport-Security"]


def test_unusable_files_stop_the_start(refusal, certificates, dead_address):
    wrong_key = certificates.ca.with_suffix(".key")
    assert "--tls-key" in refusal(RECORDINGS / "showcase", "--tls-cert", certificates.cert, "--tls-key", wrong_key)
    assert "--ca-file" in refusal(f"https://{dead_address}", "--ca-file", certificates.key)
