"""A Setback never ends as "nothing happens"."""

import pytest

from tests.support.shortcuts import at, offers, side, sneak

PAIR = {"attribute": "mind", "approach": "fade"}


def cost(kind="wound", **more):
    return {"kind": "cost", "text": "The wire bites", "cost": {"kind": kind, **more}}


@pytest.mark.parametrize("kind", ["complication", "fact"])
def test_a_setback_waits_for_the_gms_answer_even_with_no_difficulty(hits, kind):
    roll, answer = sneak(hits, 6), {"kind": kind, "text": "A dog wakes"}
    assert roll["waiting_for"] == [{"side": "actor", "for": "setback"}]
    hits.gm.refused("wrong_state", "POST", at(roll, "settle"))
    hits.ana.refused("forbidden", "POST", at(roll, "setback"), answer)
    hits.ana.refused("wrong_state", "POST", at(roll, "cost"), {"accept": True})
    roll = hits.gm.post(at(roll, "setback"), answer)
    assert (roll["status"], roll["outcome"]) == ("settled", "setback")
    assert roll["actor"]["setback_answer"] == answer
    hits.gm.refused("wrong_state", "POST", at(roll, "setback"), answer)


def test_an_answer_must_say_something_and_only_a_cost_has_a_price(hits):
    roll = sneak(hits, 1)
    for answer in (
        {"kind": "fact", "text": " \n"},
        {"kind": "fact", "text": "\u200b"},
        {"kind": "fact", "text": "x" * 2001},
        {"kind": "cost", "text": "It hurts"},
        cost() | {"kind": "fact"},
        cost(amount=0),
    ):
        hits.gm.refused("invalid", "POST", at(roll, "setback"), answer)


def test_too_few_hits_and_automatic_hits_are_no_setback(hits):
    capped = {"actor": {"dice": 14, "faces": [1] * 12}, "difficulty": 2}
    for roll in (sneak(hits, 7, difficulty=2), hits.ana.post("/rolls", capped)):
        assert (roll["outcome"], roll["status"]) == ("failure", "settled")


def test_the_gm_owes_no_answer_to_the_gms_own_sides(hits):
    own = hits.npc(owner_id=hits.gm.id)
    for actor in ({"dice": 1}, side(hits.npc(), **PAIR), side(own, **PAIR)):
        roll = hits.gm.post("/rolls", {"actor": actor | {"faces": [1]}})
        assert (roll["outcome"], roll["status"]) == ("setback", "settled")
    assert sneak(hits, 1, by=hits.gm)["status"] == "waiting"


@pytest.mark.parametrize(
    ("offer", "counters"),
    [
        (cost("wound"), {"wounds": 1, "heat": 0}),
        (cost("heat", amount=3), {"wounds": 0, "heat": 3}),
        (cost("other"), {"wounds": 0, "heat": 0}),
    ],
)
def test_a_cost_is_paid_only_when_accepted_and_then_wins(hits, offer, counters):
    roll = hits.gm.post(at(sneak(hits, 1, difficulty=3), "setback"), offer)
    assert roll["waiting_for"] == [{"side": "actor", "for": "cost", "member_id": hits.ana.id}]
    assert hits.ana.counters(hits.hero) == hits.hero["counters"]
    hits.ben.refused("forbidden", "POST", at(roll, "cost"), {"accept": True})
    roll = hits.ana.post(at(roll, "cost"), {"accept": True})
    assert (roll["outcome"], roll["winner"]) == ("success_at_cost", "actor")
    assert (roll["status"], roll["actor"]["setback_answer"]["accepted"]) == ("settled", True)
    hits.ana.refused("wrong_state", "POST", at(roll, "cost"), {"accept": True})
    assert hits.ana.counters(hits.hero) == counters
    hits.gm.post(at(roll, "void"))
    assert hits.ana.counters(hits.hero) == hits.hero["counters"]


def test_a_declined_cost_was_the_gms_answer(hits):
    roll = hits.gm.post(at(sneak(hits, 1, difficulty=3), "setback"), cost())
    roll = hits.ana.post(at(roll, "cost"), {"accept": False})
    assert (roll["outcome"], roll["status"], roll.get("winner")) == ("setback", "settled", None)
    assert roll["actor"]["setback_answer"]["accepted"] is False
    assert hits.ana.counters(hits.hero)["wounds"] == 0


def test_a_player_without_a_character_may_still_pay(hits):
    roll = hits.ben.post("/rolls", {"actor": {"dice": 1, "faces": [1]}})
    hits.gm.post(at(roll, "setback"), cost())
    assert hits.ben.post(at(roll, "cost"), {"accept": True})["outcome"] == "success_at_cost"


@pytest.mark.parametrize(
    ("ana_pays", "ben_pays", "winner", "outcome"),
    [
        (True, False, "actor", "success_at_cost"),
        (False, True, "opponent", "setback"),
        (True, True, "tie", "setback"),
        (False, False, "tie", "setback"),
    ],
)
def test_each_side_has_its_own_setback_and_the_one_that_pays_wins(
    hits, ana_pays, ben_pays, winner, outcome
):
    roll = sneak(hits, 1, opponent=side(hits.ben.post("/characters", {"name": "Rook"})))
    assert roll["waiting_for"] == [{"side": "opponent", "for": "throw", "member_id": hits.ben.id}]
    roll = hits.ben.post(at(roll, "throws"), PAIR | {"faces": [1]})
    assert [wait["for"] for wait in roll["waiting_for"]] == ["setback", "setback"]
    for _ in range(2):
        hits.gm.post(at(roll, "setback"), cost())
    assert hits.ben.post(at(roll, "cost"), {"accept": ben_pays})["status"] == "waiting"
    roll = hits.ana.post(at(roll, "cost"), {"accept": ana_pays})
    assert (roll["winner"], roll["outcome"], roll["status"]) == (winner, outcome, "settled")


def test_a_defender_who_pays_beats_an_actor_with_hits(hits):
    opponent = side(hits.hero, **PAIR, faces=[1])
    roll = hits.gm.post("/rolls", {"actor": {"dice": 1, "faces": [10]}, "opponent": opponent})
    assert hits.gm.post(at(roll, "setback"), cost())["outcome"] == "success"
    roll = hits.ana.post(at(roll, "cost"), {"accept": True})
    assert (roll["winner"], roll["outcome"]) == ("opponent", "failure")


def test_no_cost_is_offered_on_a_roll_that_its_player_cannot_see(hits):
    roll = sneak(hits, 1, by=hits.gm, visibility="gm")
    assert [can["body"]["kind"] for can in offers(roll, "setback")] == ["complication", "fact"]
    hits.gm.refused("against_rules", "POST", at(roll, "setback"), cost())
