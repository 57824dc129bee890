"""Order, pages and filters."""

import pytest

from tests.support.shortcuts import at, ids, lift, side

pytestmark = pytest.mark.databases


def pages(caller, path, **query):
    found = [caller.get(path, **query)]
    while "next" in found[-1]:
        found.append(caller.get(path, cursor=found[-1]["next"], **query))
    return [ids(page["items"]) for page in found]


def test_every_list_comes_in_full_pages_whatever_is_hidden_in_between(totals):
    ghost = totals.npc(visibility="gm", sheet={"drama_traits": ["Hot-headed"]})
    for number in range(4):
        for character, visibility in ((totals.hero, "table"), (ghost, "gm")):
            body = {"actor": side(character, ability="aim"), "visibility": visibility}
            roll = totals.gm.post("/rolls", body)
            totals.gm.post(at(roll, "spends"), {"kind": "drama_trait", "name": "Hot-headed"})
            totals.gm.post("/advantages", {"name": "Edge", "dice": 1, "holder_id": character["id"]})
            if number:
                totals.npc(visibility=visibility)
    totals.gm.invite("Cy")
    for path in ("/rolls", "/characters", "/advantages", "/drama-tokens", "/members"):
        [whole] = pages(totals.ben, path)
        assert len(whole) == 4, path
        assert pages(totals.ben, path, limit=2) == [whole[:2], whole[2:]]
        assert pages(totals.ben, path, limit=3) == [whole[:3], whole[3:]]


def test_a_page_has_50_items_unless_told_and_200_at_most(hits):
    for _ in range(51):
        hits.gm.post("/rolls", {"actor": {"dice": 1}})
    assert [len(page) for page in pages(hits.ana, "/rolls")] == [50, 1]
    assert len(hits.ana.get("/events")["items"]) == 50
    for query in ({"limit": 201}, {"limit": 0}, {"cursor": "soon"}, {"cursor": "9" * 30}):
        hits.ana.refused("invalid", "GET", "/rolls", **query)


def test_rolls_come_newest_first_and_a_new_one_does_not_shift_the_next_page(totals):
    made = ids(lift(totals) for _ in range(3))
    first = totals.ana.get("/rolls", limit=2)
    lift(totals)
    assert (
        ids(first["items"] + totals.ana.get("/rolls", cursor=first["next"])["items"]) == made[::-1]
    )


def test_rolls_are_filtered_by_status_and_by_the_character_on_either_side(totals):
    robot = totals.npc()
    acted = lift(totals)
    defends = totals.gm.post("/rolls", {"actor": {"dice": 2}, "opponent": side(totals.hero)})
    other = totals.gm.post("/rolls", {"actor": side(robot)})
    for query, expected in (
        ({"status": "waiting"}, [other, defends]),
        ({"status": "void"}, []),
        ({"character_id": totals.hero["id"]}, [defends, acted]),
        ({"character_id": totals.hero["id"], "status": "Open"}, [acted]),
        ({"character_id": robot["id"]}, [other]),
    ):
        for caller in (totals.gm, totals.ben):
            assert ids(caller.all("/rolls", **query)) == ids(expected)


def test_characters_come_oldest_first_and_are_filtered(totals):
    robot, door = totals.npc(external_id=7), totals.npc("Door", kind="object")
    for query, expected in (
        ({}, [totals.hero, robot, door]),
        ({"kind": "object"}, [door]),
        ({"external_id": "7"}, [robot]),
        ({"owner_id": totals.ana.id}, [totals.hero]),
        ({"owner_id": totals.ana.id, "kind": "npc"}, []),
    ):
        assert ids(totals.gm.all("/characters", **query)) == ids(expected)
    totals.gm.refused("invalid", "GET", "/characters", owner=totals.ana.id)
