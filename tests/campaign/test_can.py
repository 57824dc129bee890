"""`can` offers each caller their own buttons. `test_random_play` presses them at random."""

import pytest

from tensided.client import fill
from tests.support.shortcuts import adjust, at, lift, offers, options, side, sneak


def labels(caller, subject):
    return [can["label"] for can in caller.get(at(subject))["can"]]


def test_each_caller_is_offered_what_is_theirs_to_do_as_a_roll_goes_on(totals):
    def offered():
        assert labels(totals.ben, roll) == []
        return labels(totals.ana, roll), labels(totals.gm, roll)

    roll = totals.gm.post("/rolls", {"actor": side(totals.hero, wait=True, ability="aim")})
    assert offered() == (["Throw Aim"], ["Throw Aim", "Void", "Correct"])
    totals.ana.post(at(roll, "throws"), {})
    spends = ["Spend a Hero Point", "Play Hot-headed", "Borrow Fire Wall (+3 dice)"]
    assert offered() == (spends, [*spends, "Step in", "Settle", "Void", "Correct"])
    totals.gm.post(at(roll, "settle"))
    assert offered() == ([], ["Reopen", "Void", "Correct"])
    totals.gm.post(at(roll, "void"))
    assert offered() == ([], ["Correct"])


def test_a_setback_offers_the_gm_its_answers_and_then_the_player_the_choice(hits):
    roll = sneak(hits, 1)
    assert roll["can"] == []
    offer = offers(hits.gm.get(at(roll)), "setback")[-1]
    hits.gm.post(offer["path"], fill(offer, {"/text": "Ouch", "/cost/kind": "wound"}))
    assert labels(hits.ana, roll) == ["Accept the cost", "Decline the cost"]


def test_a_spend_that_is_used_up_is_no_longer_offered(totals):
    adjust(totals.ana, totals.hero, "hero_points", -1)
    roll = lift(totals)
    for left in (3, 2, 1):
        assert len(roll["can"]) == left
        roll = totals.ana.post(roll["can"][0]["path"], roll["can"][0]["body"])
    assert roll["can"] == []


def test_a_double_click_pays_once(totals):
    can = lift(totals)["can"][0]
    die = {"pointer": "/die", "label": "Die", "type": "integer", "required": False}
    faces = {"pointer": "/faces", "label": "Real dice", "type": "faces", "required": False}
    assert can["fields"] == [die | {"min": 0, "max": 1}, faces | {"min": 1, "max": 1}]
    totals.ana.call(can["method"], can["path"], can["body"])
    totals.ana.refused("stale_version", can["method"], can["path"], can["body"])
    assert totals.ana.counters(totals.hero)["hero_points"] == 1


def test_a_spends_chance_is_exact_and_given_only_on_a_single_roll(totals):
    roll = lift(totals, 2, 8, difficulty=15)
    # Beside the 8, one die must reach 7, or two must; beside both, three more must reach 5.
    assert [can["chance"] for can in roll["can"]] == [0.4, 0.85, 0.996]
    for listed in (totals.ana.all("/rolls")[0], totals.ana.events()[-1]["roll"]):
        assert ["chance" in can for can in listed["can"]] == [False] * 3


@pytest.mark.parametrize(("ties", "chance"), [("opponent", 0.4), ("actor", 0.3)])
def test_a_defenders_chance_is_their_own(totals, ties, chance):
    totals.gm.patch("/campaign", {"settings": {"ties": ties}})
    opponent = side(totals.hero, ability="strength", faces=[2, 8])
    roll = totals.gm.post("/rolls", {"actor": {"dice": 2, "faces": [7, 8]}, "opponent": opponent})
    can = totals.ana.get(at(roll))["can"][0]
    assert (can["side"], can["chance"]) == ("opponent", chance)


def test_a_characters_form_lists_what_it_can_use_now(totals):
    free = totals.gm.post("/advantages", {"name": "Smoke", "dice": 1})
    totals.gm.post("/advantages", {"name": "Perch", "dice": 1, "holder_id": totals.npc()["id"]})
    assert labels(totals.ben, totals.hero) == []
    [form] = offers(totals.ana.get(at(totals.hero)), "roll")
    fields = {field["pointer"]: field for field in form["fields"]}
    assert [at for at, field in fields.items() if field["required"]] == ["/actor/ability"]
    assert (fields["/actor/faces"]["type"], fields["/actor/modifiers"]["type"]) == (
        "faces",
        "modifiers",
    )
    assert not {"/secret", "/hold"} & set(fields)
    assert options(form, "/actor/advantages") == [free["id"]]
    assert options(form, "/actor/progression") == ["Fire Wall"]
    assert options(form, "/visibility") == ["table", "private"]
    assert fields["/actor/hero_points"]["max"] == 2


def test_a_hits_form_suggests_gear_and_never_a_pair(hits):
    form, call = offers(hits.gm.get(at(hits.hero)), "roll")
    assert form["body"] == {"actor": side(hits.hero)}
    assert options(form, "/actor/attribute") == ["body", "reflex", "mind", "will"]
    assert options(form, "/actor/edges") == ["crowbar"]
    assert options(call, "/visibility") == ["table", "private"]


def test_an_adjustment_is_offered_within_what_the_caller_may_move(totals):
    def ranges(caller):
        return {
            can["body"]["counter"]: (can["fields"][0]["min"], can["fields"][0]["max"])
            for can in offers(caller.get(at(totals.hero)), "adjust")
        }

    adjust(totals.ana, totals.hero, "progression_tokens", -2)
    free = dict.fromkeys(("stun", "structure"), (1, 1_000_000))
    assert ranges(totals.ana) == {"hero_points": (-2, -1), **free}
    assert ranges(totals.gm)["hero_points"] == (-2, 999_998)
