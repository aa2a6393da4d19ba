"""`--base-path` behind a real nginx that runs `deploy/nginx.conf`."""

import html
import re
import subprocess

import pytest

from harness import ROOT, free_port, is_listening, tool, until
from routes import DATA, SHOWCASE_AGENTS, USERS
from visitor import Visitor, basic

BASE = "/offerscope"
CAROL = ("carol", USERS["carol"])
MAIN_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    include site.conf;
}
"""


@pytest.fixture
def origin(guarded, certificates, tmp_path):
    server, port = guarded("--base-path", BASE, "--trusted-proxy", "127.0.0.1"), free_port()
    site = (ROOT / "deploy/nginx.conf").read_text()
    for ours, theirs in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8080": f"127.0.0.1:{server.port}",
        "/etc/offerscope/cert.pem": str(certificates.cert),
        "/etc/offerscope/key.pem": str(certificates.key),
    }.items():
        assert ours in site
        site = site.replace(ours, theirs)
    (tmp_path / "site.conf").write_text(site)
    (tmp_path / "nginx.conf").write_text(MAIN_CONFIG)
    with subprocess.Popen([tool("nginx", "nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            until(lambda: nginx.poll() is not None or is_listening(port), "nginx to start")
            assert nginx.poll() is None
            yield Visitor(f"https://127.0.0.1:{port}", ca=certificates.ca)
        finally:
            nginx.terminate()


@pytest.fixture
def visitor(origin):
    return Visitor(origin.url + BASE, ca=origin.ca)


def test_a_deep_link_leads_through_the_login_to_the_data(origin, visitor):
    link = f"{BASE}/exclusions?framework=jenkins&role=ci"
    form = origin.get(origin.get(link).headers["Location"])
    assert f'action="{BASE}/login"' in form.text
    wanted = html.unescape(re.search(r'name="next" value="([^"]*)"', form.text)[1])
    assert visitor.login(*CAROL, wanted, {"Origin": origin.url}).headers["Location"] == link

    addresses = re.findall(r'(?:href|src)="([^"]+)"', origin.get(link, visitor.headers).text)
    assert {origin.get(address, visitor.headers).status for address in addresses} == {200}
    assert {visitor.get(path).status for path in DATA} == {200}
    assert visitor.request("POST", "/logout").headers["Location"] == f"{BASE}/login"


def test_the_cookie_is_secure_and_keeps_to_the_base_path(visitor):
    assert {"Secure", f"Path={BASE}"} <= set(visitor.login(*CAROL).headers["Set-Cookie"].split("; "))


def test_the_base_path_works_without_its_slash(origin):
    assert origin.get(BASE).headers["Location"].endswith(f"{BASE}/")


def test_scripts_get_through(visitor):
    assert visitor.get("/healthz").status == 200
    assert len(visitor.get("/mesos/master/slaves", basic(*CAROL)).json()["slaves"]) == SHOWCASE_AGENTS


def test_a_client_cannot_choose_its_address(visitor):
    statuses = [visitor.login("carol", "guess", headers={"X-Forwarded-For": f"192.0.2.{n}"}).status for n in range(6)]
    assert statuses == [401] * 5 + [429]
