"""A list costs the same few queries however many items it has."""

import asyncio

import httpx
import pytest
from sqlalchemy import event

from tensided.app import create_app, document
from tests.support.shortcuts import at, side

FEW = 12
LISTS = [
    path
    for path, operations in document()["paths"].items()
    if "limit" in [each.get("name") for each in operations.get("get", {}).get("parameters", ())]
]


@pytest.fixture
def measure(server, monkeypatch):
    """Reads the server's database with an app in this process, whose statements can be counted."""
    monkeypatch.setenv("TENSIDED_DATABASE_URL", server.database_url)
    monkeypatch.setenv("TENSIDED_RATE_LIMIT", "off")
    app, statements = create_app(), []
    database = app.state.services.store.database
    event.listen(database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))

    async def read(caller, path):
        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(transport=transport, headers=caller.headers) as client:
            # The first request also finds the token's campaign.
            await client.get("http://tensided/me")
            statements.clear()
            page = await client.get(f"http://tensided{path}", params={"limit": 200})
        return len(page.json()["items"]), len(statements)

    yield lambda caller, path: asyncio.run(read(caller, path))
    database.close()


def add_one_of_everything(party):
    gm = party.gm
    gm.invite("Guest")
    sheet = {"drama_traits": ["Rash"]}
    hero = gm.post("/characters", {"name": "Pat", "owner_id": party.ana.id, "sheet": sheet})
    actor = side(hero, ability="aim")
    roll = gm.post("/rolls", {"actor": actor, "difficulty": 1, "intent": "create_advantage"})
    gm.post(at(roll, "spends"), {"kind": "drama_trait", "name": "Rash"})
    gm.post(at(roll, "settle"))
    rival = party.npc(visibility="gm")
    gm.post("/rolls", {"actor": side(hero), "opponent": side(rival), "visibility": "private"})


def test_no_list_costs_more_queries_for_more_items(totals, measure):
    assert len(LISTS) >= 6
    asked = [(caller, path) for caller in (totals.gm, totals.ana, totals.ben) for path in LISTS]
    add_one_of_everything(totals)
    short = [measure(*each) for each in asked]
    for _ in range(12):
        add_one_of_everything(totals)
    for (caller, path), (items, queries) in zip(asked, short, strict=True):
        more_items, more_queries = measure(caller, path)
        assert more_items >= items + 12, path
        assert 0 < queries == more_queries <= FEW, path
