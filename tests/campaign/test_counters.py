"""Adjustments, and the ledger that accounts for every counter."""

from tests.support.shortcuts import adjust, at, last_seq, lift


def refused(caller, code, character, counter, delta):
    body = {"counter": counter, "delta": delta}
    return caller.refused(code, "POST", at(character, "adjustments"), body)


def test_an_owner_adjusts_anything_but_cannot_give_themselves_points_or_tokens(totals):
    for counter in ("hero_points", "progression_tokens"):
        refused(totals.ana, "forbidden", totals.hero, counter, 1)
        assert adjust(totals.ana, totals.hero, counter, -1)["counters"][counter] == 1
        assert adjust(totals.gm, totals.hero, counter, 4)["counters"][counter] == 5
    assert adjust(totals.ana, totals.hero, "Stun", "+2")["counters"]["stun"] == 2
    refused(totals.ben, "forbidden", totals.hero, "stun", -1)


def test_a_counter_stays_between_0_and_a_million(hits):
    assert (
        "has 0 Heat and needs 1" in refused(hits.gm, "not_enough", hits.hero, "heat", -1)["detail"]
    )
    adjust(hits.gm, hits.hero, "heat", 1_000_000)
    refused(hits.gm, "limit_reached", hits.hero, "heat", 1)
    assert adjust(hits.gm, hits.hero, "heat", -1_000_000)["counters"]["heat"] == 0


def test_a_counter_of_the_other_game_is_invalid(totals, hits):
    refused(totals.gm, "invalid", totals.hero, "wounds", 1)
    refused(hits.gm, "invalid", hits.hero, "hero_points", 1)


def test_a_delta_of_0_is_not_logged(hits):
    before = last_seq(hits.gm)
    adjust(hits.gm, hits.hero, "heat", 0)
    assert last_seq(hits.gm) == before


def test_each_move_is_logged_with_its_reason_or_its_roll(totals):
    adjust(totals.gm, totals.hero, "hero_points", 3, reason="A fine speech")
    roll = lift(totals, 1, 2, 3, 4, choice={"hero_points": 2})
    moves = [each for each in totals.ben.events() if each.get("counter") == "hero_points"]
    assert [(each["delta"], each.get("reason"), each.get("roll_id")) for each in moves] == [
        (2, "starting value", None),
        (3, "A fine speech", None),
        (-2, None, roll["id"]),
    ]
    assert {each["character_id"] for each in moves} == {totals.hero["id"]}
    assert totals.ben.counters(totals.hero)["hero_points"] == 3
