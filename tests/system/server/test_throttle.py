"""Guessing passwords."""

from concurrent.futures import ThreadPoolExecutor

from routes import USERS
from visitor import basic


def from_address(number):
    return {"X-Forwarded-For": f"192.0.2.{number}"}


def test_five_failures_block_even_the_right_password(guarded):
    server = guarded()
    assert [server.login("carol", "guess").status for _ in range(6)] == [401] * 5 + [429]
    assert server.login("carol", USERS["carol"]).status == 429
    assert server.login("dave", USERS["dave"]).status == 303


def test_basic_shares_the_count_and_a_remembered_password_is_no_oracle(guarded):
    server = guarded()
    right = basic("carol", USERS["carol"])
    assert server.get("/metrics", right).status == 200
    for _ in range(5):
        server.get("/metrics", basic("carol", "guess"))
    blocked = server.get("/metrics", right)
    assert (blocked.status, blocked.headers["Retry-After"]) == (429, "60")
    assert server.login("carol", USERS["carol"]).status == 429


def test_a_crowd_gets_no_more_guesses(guarded):
    server = guarded()
    with ThreadPoolExecutor(30) as crowd:
        statuses = list(crowd.map(lambda n: server.login("carol", f"guess-{n}").status, range(30)))
    assert sorted(statuses) == [401] * 5 + [429] * 25


def test_good_logins_do_not_count(guarded):
    server = guarded()
    assert {server.login("carol", USERS["carol"]).status for _ in range(35)} == {303}


def test_a_forwarded_address_from_a_stranger_is_ignored(guarded):
    server = guarded()
    assert [server.login("carol", "guess", headers=from_address(n)).status for n in range(6)] == [401] * 5 + [429]


def test_one_name_is_limited_across_addresses(guarded):
    server = guarded("--trusted-proxy", "127.0.0.1")
    assert [server.login("carol", "guess", headers=from_address(n)).status for n in range(21)] == [401] * 20 + [429]


def test_one_address_is_limited_across_names(guarded):
    server = guarded("--trusted-proxy", "127.0.0.1")
    statuses = [server.login(f"user-{n}", "guess", headers=from_address(1)).status for n in range(31)]
    assert statuses == [401] * 30 + [429]
    assert server.login("carol", USERS["carol"], headers=from_address(2)).status == 303
