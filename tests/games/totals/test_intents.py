"""Who takes an effect, feints, and recovery."""

import pytest

from tests.support.shortcuts import TABLE, adjust, at, last_seq, lift, offers

FEINT = {"action": "Ties a lace", "real_action": "Xyzzy the purse"}


def test_an_effect_names_only_a_taker_whom_the_viewer_may_know(totals):
    ghost = totals.npc("Ghost", visibility="gm", counters={"structure": 1})
    roll = lift(totals, 9, 9, by=totals.gm, difficulty=1, intent="damage", target_id=ghost["id"])
    roll = totals.gm.post(at(roll, "settle"))
    assert roll["text"].endswith("2 Structure to Ghost (1 applied)")
    assert totals.ana.get(at(roll))["effect"] == {"kind": "structure", "amount": 2}
    assert "Ghost" not in str(totals.ana.events())
    assert "applied" not in totals.gm.post(at(roll, "reopen"))["effect"]


@pytest.mark.parametrize(("difficulty", "revealed"), [(2, False), (20, True)])
def test_a_feint_is_shown_to_others_only_once_it_has_failed(totals, difficulty, revealed):
    def others_know():
        seen = [
            (each.get(at(roll)), each.events()) for each in (totals.ben, totals.gm.sending(TABLE))
        ]
        assert all(view["action"] == "Ties a lace" for view, _ in seen)
        return [word in str(seen) for word in ("Xyzzy", "hide_action", "real_action")]

    roll = lift(totals, **FEINT)
    assert (roll["intent"], roll["real_action"]) == ("hide_action", "Xyzzy the purse")
    totals.gm.patch(at(roll), {"difficulty": difficulty, "real_action": "Xyzzy the key"})
    assert totals.ana.events()[-1]["changed"] == ["difficulty", "real_action"]
    assert totals.ben.events()[-1]["changed"] == ["difficulty"]
    assert others_know() == [False] * 3
    totals.gm.post(at(roll, "settle"))
    assert others_know() == [revealed] * 3
    totals.gm.post(at(roll, "reopen"))
    assert others_know() == [False] * 3


def test_making_and_unmaking_a_feint_by_correction_tells_others_nothing(totals):
    roll, start = lift(totals), last_seq(totals.gm)
    totals.gm.patch(at(roll), {"real_action": "Xyzzy"})
    totals.gm.refused("invalid", "PATCH", at(roll), {"intent": "stun"})
    assert "intent" not in totals.gm.patch(at(roll), {"real_action": ""})
    assert [("changed" in e, e["text"][:19]) for e in totals.ben.events(start)] == [
        (False, "Corrected the roll.")
    ] * 2


def test_without_a_real_action_the_intent_is_public(totals):
    assert totals.ben.get(at(lift(totals, intent="hide_action")))["intent"] == "hide_action"


def test_the_games_own_recovery_is_offered_to_the_stunned_and_settles_itself(totals):
    totals.gm.patch("/campaign", {"settings": {"auto_settle": True}})
    assert offers(totals.ana.get(at(totals.hero)), "recover") == []
    [can] = offers(adjust(totals.ana, totals.hero, "stun", 2), "recover")
    can["body"]["actor"]["faces"] = [10, 10, 10]
    roll = totals.ana.post(can["path"], can["body"])
    taker = {"character_id": totals.hero["id"], "name": "Firebike Mike"}
    assert roll["effect"] == {"kind": "recover", "amount": 3, "applied": 2, **taker}
    assert (roll["status"], totals.ana.counters(totals.hero)["stun"]) == ("settled", 0)
    totals.gm.post(at(roll, "void"))
    assert totals.ana.counters(totals.hero)["stun"] == 2


def test_recovery_goes_to_the_target_and_never_to_an_opponent(totals):
    kid = totals.npc("Kid", counters={"stun": 5})
    totals.gm.post(at(lift(totals, difficulty=2, intent="recover", target_id=kid["id"]), "settle"))
    opponent = {"character_id": kid["id"], "dice": 1, "faces": [1]}
    totals.gm.post(at(lift(totals, by=totals.gm, opponent=opponent, intent="recover"), "settle"))
    assert totals.gm.counters(kid)["stun"] == 4
