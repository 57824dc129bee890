"""Seeded campaigns, for scripted tests."""

import pytest

from tensided.core.dice import SeededDice
from tests.support.callers import MIKE, Caller
from tests.support.shortcuts import at, side


def faces(throw):
    return [die["face"] for die in throw["dice"]]


def draw(number, count):
    return list(SeededDice("Xyzzy", number).draw(count))


@pytest.mark.databases
def test_each_throw_and_each_spend_that_needs_a_face_is_the_next_draw(address):
    made = Caller(address).post("/campaigns", {"name": "Test", "game": "totals", "seed": "Xyzzy"})
    gm = Caller(address, made["token"])
    mike, wall = (
        gm.post("/characters", MIKE),
        gm.post("/characters", {"name": "Wall", "kind": "object"}),
    )
    body = {"actor": side(mike, ability="aim"), "opponents": [wall["id"], {"dice": 3}]}
    gm.post("/rolls/preview", body)
    gm.refused("against_rules", "POST", "/rolls", body | {"opponents": [side(wall, ability="aim")]})
    gm.post("/rolls", {"actor": {"dice": 1, "faces": [4]}})
    roll = gm.post("/rolls", body)
    throws = [roll["actor"], *roll["opponents"]]
    assert [faces(each) for each in throws] == [draw(0, 6), draw(1, 2), draw(2, 3)]
    assert {each["dice_from"] for each in throws} == {"seed"}
    gm.post(at(roll, "spends"), {"kind": "progression", "name": "Luck", "flat": 1})
    assert faces(gm.post(at(roll, "spends"), {"kind": "hero_point", "die": 0})["actor"])[
        :1
    ] == draw(3, 1)
    assert faces(gm.post("/rolls/command", {"command": "9d10"})["actor"]) == draw(4, 9)
    assert made["campaign"]["seeded"] is gm.get("/campaign")["seeded"] is True
    assert "Xyzzy" not in str([made, gm.get("/me"), gm.events()])
    gm.refused("invalid", "PATCH", "/campaign", {"seed": "other"})


def test_an_ordinary_campaign_is_not_seeded(totals):
    assert "seeded" not in totals.gm.get("/campaign")
