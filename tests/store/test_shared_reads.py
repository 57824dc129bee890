"""A table's listeners share one read of the log, and each hears just what they would alone."""

import asyncio
import json

import pytest

from tensided.campaign.log import reading
from tensided.campaign.log.reading import Wanted
from tensided.core.refusals import Forbidden, Unauthenticated
from tests.support.in_process import as_store_caller
from tests.support.sample_campaigns import play_sample_campaign
from tests.support.shortcuts import side
from tests.support.streams import Stream


async def read_to_the_end(store, caller, wanted):
    heard, more = [], True
    while more:
        page, _ = await store.read_log(caller, wanted)
        heard += map(json.loads, page.items.encoded)
        wanted, more = wanted._replace(after=page.last_seq), page.more
    return heard


@pytest.mark.parametrize("game", ["totals", "hits"])
@pytest.mark.parametrize(("limit", "at_once"), [(1, 500), (100, 500), (100, 1)])
def test_each_listener_hears_what_they_would_read_alone(
    server, app, monkeypatch, game, limit, at_once
):
    monkeypatch.setattr("tensided.campaign.characters.access._MOST_AT_ONCE", at_once)
    party = play_sample_campaign(server.url, game)
    gm = party.gm
    gm.invite("Second GM", role="gm")
    for name in ("Cy", "Di", "Ed", "Flo"):
        player = gm.invite(name)
        if name in ("Cy", "Di"):
            own = player.post("/characters", {"name": f"{name}'s hero"})
            player.post("/rolls", {"actor": {"dice": 2}, "difficulty": 3, "visibility": "private"})
    gm.post("/rolls", {"actor": {"dice": 2}, "difficulty": 3})
    if game == "totals":
        gm.post("/advantages", {"name": "Cover", "dice": 2, "holder_id": own["id"]})
    gm.patch(f"/characters/{party.hero['id']}", {"owner_id": player.id, "visibility": "gm"})
    viewers = ["table", *(member["id"] for member in gm.all("/members"))]
    callers = [as_store_caller(gm, viewer) for viewer in viewers]

    async def listen():
        reads = [read_to_the_end(app.store, each, Wanted(0, limit, None)) for each in callers]
        return await asyncio.gather(*reads)

    for viewer, heard in zip(viewers, asyncio.run(listen()), strict=True):
        assert heard == gm.sending({"Act-As": viewer}).events()


def test_a_full_table_costs_the_statements_and_views_of_a_small_one(totals, app, monkeypatch):
    views, show_events = [], reading.show_events
    monkeypatch.setattr(reading, "show_events", lambda *a: views.append(a) or show_events(*a))
    members = [totals.gm, totals.ana, totals.ben, *(totals.gm.invite(f"P{n}") for n in range(40))]
    for member in members[3:]:
        member.post("/characters", {"name": "Hero"})
    callers = [as_store_caller(each) for each in members]
    wanted = Wanted(totals.gm.get("/me")["last_seq"], 100, None)
    roll = totals.ana.post("/rolls", {"actor": side(totals.hero, ability="aim")})

    def cost(count):
        async def listen():
            return await asyncio.gather(*(app.store.read_log(c, wanted) for c in callers[:count]))

        app.statements.clear()
        views.clear()
        assert {batch.page.items[0]["roll_id"] for batch in asyncio.run(listen())} == {roll["id"]}
        return len(app.statements), len(views)

    # The GM, the hero's owner and everyone else.
    assert cost(len(callers)) == cost(5) == (cost(5)[0], 3)


def test_one_listeners_refusal_is_theirs_alone(totals, app):
    good = as_store_caller(totals.ana)
    callers = [good._replace(token_hash="gone"), good._replace(act_as="table"), good]

    async def listen():
        reads = [app.store.read_log(each, Wanted(0, 100, None)) for each in callers]
        return await asyncio.gather(*reads, return_exceptions=True)

    unknown, forbidden, batch = asyncio.run(listen())
    assert (type(unknown), type(forbidden)) == (Unauthenticated, Forbidden)
    assert batch.page.items == totals.ana.events()


def test_can_false_leaves_can_out_for_those_listeners_only(totals):
    after = totals.gm.get("/me")["last_seq"]
    with Stream(totals.gm, can="false") as without, Stream(totals.gm) as whole:
        totals.ana.post("/rolls", {"actor": side(totals.hero, ability="aim")})
        bare, full = next(without), next(whole)
    assert full["roll"].pop("can")
    assert [bare] == [full] == totals.gm.events(after, can="false")
