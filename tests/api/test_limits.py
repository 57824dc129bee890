"""Rate limits. Allowances here are per hour, so that no test depends on the clock."""

import itertools
import secrets
from contextlib import ExitStack

import pytest

from tests.support.callers import Caller, Party, http, start_campaign
from tests.support.databases import sql
from tests.support.servers import Server, wait_until
from tests.support.streams import Stream

ALLOWANCE = 70
DAY = 24 * 60 * 60
_hosts = itertools.count(1)


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    """It trusts these tests as its proxy, so each can come from an address of its own."""
    database_url = f"sqlite:///{tmp_path_factory.mktemp('limits')}/t.db"
    server = Server(database_url, rate_limit=f"{ALLOWANCE}/hour", trusted_proxies="127.0.0.0/8")
    yield server
    server.close()


def forwarded(caller, address):
    return caller.sending({"X-Forwarded-For": address})


@pytest.fixture
def visitor(limited):
    return forwarded(Caller(limited.url), f"192.0.2.{next(_hosts)}")


def statuses(callers, path):
    return [caller.send("GET", path).status_code for caller in callers]


def test_an_address_is_limited_but_health_checks_and_other_addresses_are_not(visitor):
    assert statuses([visitor] * ALLOWANCE, "/games") == [200] * ALLOWANCE
    assert f"{ALLOWANCE} per 1 hour" in visitor.refused("rate_limited", "GET", "/games")["detail"]
    headers = visitor.send("GET", "/games").headers
    assert 0 < int(headers["retry-after"]) <= 3600
    assert headers["access-control-allow-origin"] == "*"
    visitor.get("/health")
    visitor.get("/ready")
    forwarded(visitor, "198.51.100.1").get("/games")


def test_each_token_has_its_own_allowance_wherever_it_calls_from(limited):
    party = Party(limited.url, "hits")
    roaming = [forwarded(party.ana, f"203.0.113.{n}") for n in range(ALLOWANCE)]
    assert statuses(roaming, "/me") == [200] * ALLOWANCE
    party.ana.refused("rate_limited", "POST", "/rolls", {"actor": {"dice": 2}})
    assert party.ben.get("/rolls")["items"] == []


def test_a_made_up_token_earns_no_fresh_allowance_and_costs_a_real_one_nothing(limited, visitor):
    gm = start_campaign(limited.url, "hits")
    guesses = [
        visitor.sending({"Authorization": f"Bearer {secrets.token_hex(32)}"})
        for _ in range(ALLOWANCE + 2)
    ]
    assert statuses(guesses, "/me") == [401] * ALLOWANCE + [429] * 2
    guesses[0].refused("rate_limited", "GET", "/games")
    visitor.sending(gm.headers).get("/me")


@pytest.mark.parametrize(
    "address", ["10.0.0.{}, 198.51.100.2", "2001:db8::{}"], ids=["sent by the client", "one /64"]
)
def test_a_client_cannot_change_its_address_behind_the_proxy(visitor, address):
    disguises = [forwarded(visitor, address.format(n)) for n in range(ALLOWANCE + 1)]
    assert statuses(disguises, "/games") == [200] * ALLOWANCE + [429]


@pytest.mark.parametrize("trusted", ["", "192.0.2.1"], ids=["no proxy", "another proxy"])
def test_a_forwarded_address_counts_only_from_a_trusted_proxy(tmp_path, start_server, trusted):
    server = start_server(
        f"sqlite:///{tmp_path}/t.db", rate_limit="2/hour", trusted_proxies=trusted
    )
    disguises = [forwarded(Caller(server.url), f"203.0.113.{n}") for n in range(3)]
    assert statuses(disguises, "/games") == [200, 200, 429]


def test_an_address_may_start_sixty_campaigns_a_minute_imports_included(visitor):
    body = {"name": "Harbour", "game": "hits"}
    for _ in range(60):
        visitor.post("/campaigns", body)
    for path in ("/campaigns", "/campaigns/import"):
        assert "new campaigns" in visitor.refused("rate_limited", "POST", path, body)["detail"]


def test_a_token_may_have_twenty_streams_and_gets_a_closed_one_back(limited):
    party = Party(limited.url, "hits")

    def admitted():
        with http.stream("GET", f"{limited.url}/events/stream", headers=party.ana.headers) as got:
            return got.status_code == 200

    with ExitStack() as streams:
        first, *_ = [streams.enter_context(Stream(party.ana)) for _ in range(20)]
        assert "20 streams" in party.ana.refused("rate_limited", "GET", "/events/stream")["detail"]
        streams.enter_context(Stream(party.ben))
        first.response.close()
        wait_until(admitted, 10)


def test_off_lifts_the_limits_on_streams_and_new_campaigns_too(url):
    gm, *_ = [start_campaign(url, "hits") for _ in range(61)]
    with ExitStack() as streams:
        opened = [streams.enter_context(Stream(gm, after=0)) for _ in range(21)]
        assert [next(each)["seq"] for each in opened] == [1] * 21


def test_idempotency_records_last_a_day_and_are_then_removed(database_url, start_server):
    server = start_server(database_url)
    gm = start_campaign(server.url, "hits")

    def roll(key):
        return gm.sending({"Idempotency-Key": key}).post("/rolls", {"actor": {"dice": 2}})["id"]

    def age(seconds):
        sql(database_url, f"UPDATE answers SET given_at = given_at - {seconds}")

    old, _ = roll("old"), roll("forgotten")
    age(DAY - 600)
    assert roll("old") == old
    age(601)
    assert roll("old") != old
    recent = roll("recent")
    # More than are removed in one batch.
    copies = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200) "
    copies += "INSERT INTO answers (id, campaign_id, request_hash, given_at) "
    sql(database_url, copies + "SELECT 'copy' || i, id, '', 0 FROM n, campaigns")
    server.stop()
    server.start()
    wait_until(lambda: sql(database_url, "SELECT count(*) FROM answers") == [(2,)])
    assert roll("recent") == recent
