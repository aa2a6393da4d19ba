"""The cookie, and how a session ends."""

import base64
import time
from http.cookies import SimpleCookie

from harness import until
from routes import USERS

CAROL = ("carol", USERS["carol"])


def cookie_of(reply):
    (cookie,) = SimpleCookie(reply.headers["Set-Cookie"]).values()
    return cookie


def test_the_cookie_is_opaque_and_kept_from_scripts_and_other_sites(guarded):
    server = guarded()
    first, second = (cookie_of(server.visitor().login(*CAROL)) for _ in range(2))
    assert first.value != second.value
    token = base64.urlsafe_b64decode(first.value + "==")
    assert len(token) >= 16
    assert b"carol" not in token
    assert first["httponly"]
    assert first["samesite"] in ("Lax", "Strict")
    assert not first["secure"], "a browser would drop it over HTTP"


def test_a_cookie_that_the_server_did_not_issue_opens_nothing(guarded):
    server = guarded()
    issued = cookie_of(server.visitor().login(*CAROL))
    for value in ["", "carol", issued.value[:-1], issued.value.swapcase()]:
        assert server.get("/api/cluster", {"Cookie": f"{issued.key}={value}"}).status == 401
    assert server.get("/api/cluster", {"Cookie": f"other=1; {issued.key}={issued.value}"}).status == 200


def test_a_new_login_replaces_the_session(guarded):
    server = guarded()
    server.login(*CAROL)
    earlier = dict(server.headers)
    server.login(*CAROL)
    assert (server.get("/api/cluster", earlier).status, server.get("/api/cluster").status) == (401, 200)


def test_logout_ends_that_session_on_the_server(guarded):
    server = guarded()
    elsewhere = server.visitor()
    server.login(*CAROL)
    elsewhere.login(*CAROL)
    server.get("/logout")
    assert server.get("/api/cluster").status == 200, "a link must not sign anyone out"
    assert cookie_of(server.request("POST", "/logout"))["max-age"] == "0"
    assert (server.get("/api/cluster").status, elsewhere.get("/api/cluster").status) == (401, 200)


def test_a_session_expires_even_in_use(guarded):
    server = guarded("--session-lifetime", "2s")
    start = time.monotonic()
    assert cookie_of(server.login(*CAROL))["max-age"] == "2"
    until(lambda: server.get("/api/cluster").status == 401, "the session to expire")
    assert time.monotonic() - start >= 2
