"""What another site can make a browser do, and where a login leads."""

import html
import re

import pytest

from routes import USERS

CAROL = ("carol", USERS["carol"])


@pytest.mark.parametrize(
    "foreign",
    [
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_site_cannot_post(guarded, foreign):
    server = guarded()
    assert server.login(*CAROL, headers=foreign).status == 403
    assert server.login(*CAROL, headers={"Origin": server.url}).status == 303
    assert server.request("POST", "/logout", headers=foreign).status == 403
    assert server.request("POST", "/mesos/master/api/v1", '{"type":"GET_STATE"}', foreign).status == 403
    reply = server.get("/api/cluster", foreign)
    assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (200, None)


def test_a_deep_link_survives_a_mistyped_password(guarded):
    server, link = guarded(), "/exclusions?framework=a%20b%26c&role=eng/web&agent=db-1.example.com"

    def next_in(page):
        return html.unescape(re.search(r'name="next" value="([^"]*)"', page.text)[1])

    form = server.get(server.get(link).headers["Location"])
    form = server.login("carol", "typo", next_in(form))
    assert server.login(*CAROL, next_in(form)).headers["Location"] == link


@pytest.mark.parametrize("base", ["", "/scope"])
def test_a_login_never_leads_elsewhere(guarded, base):
    server = guarded("--base-path", base or "/")
    away = ["//evil.example", "/\\evil.example", "/\t/evil.example", "/.//evil.example", "/../other", "/%2E%2e/other"]
    targets = ["https://evil.example/", "javascript:alert(1)", "evil.example", f"{base}/\r\nSet-Cookie: a=b"]
    for target in [*targets, *away, *(base + path for path in away)]:
        assert server.login(*CAROL, target).headers["Location"] == f"{base}/", target


def test_the_login_page_escapes_what_it_is_given(guarded):
    page = guarded().login("<script>", "x", '/?"><script>alert(1)</script>')
    assert "alert(1)" in page.text
    [own_script] = re.findall(r"<script[^>]*>", page.text)
    assert re.fullmatch(r'<script src="/assets/\w+/login.js">', own_script)


def test_every_reply_has_a_strict_policy(guarded):
    server = guarded()
    replies = [server.get(path) for path in ["/login", "/", "/api/cluster", "/healthz"]]
    replies += [server.get("/", {"Host": "a@b"}), server.login(*CAROL)]
    replies += [server.get(path) for path in ["/", "/nowhere", "/api/cluster", "/mesos/master/state", "/mesos/no"]]
    for reply in replies:
        policy = dict(rule.strip().split(" ", 1) for rule in reply.headers["Content-Security-Policy"].split(";"))
        assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
        assert policy["connect-src"] == policy["form-action"] == "'self'"
        assert set(" ".join(policy.values()).split()) <= {"'none'", "'self'", "'wasm-unsafe-eval'", "blob:"}
        assert "blob:" not in policy["script-src"]
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        assert reply.headers["Cache-Control"] == "no-store"
