"""Rolls that settle themselves."""

import pytest

from tests.support.callers import Party
from tests.support.shortcuts import adjust, at, ids, last_seq, lift, offers, side

POINT = {"kind": "hero_point"}


@pytest.fixture
def party(address):
    return Party(address, "totals", auto_settle=True)


def punch(party, victim, *faces, **more):
    """The hero throws 12 to stun, and the victim these faces."""
    roll = lift(party, 6, 6, opponent=side(victim), intent="stun", **more)
    return party.gm.post(at(roll, "throws"), {"ability": "dodge", "faces": faces})


def test_without_the_setting_only_a_gm_can_let_a_roll_settle_itself(totals):
    roll = lift(totals, difficulty=2)
    assert (roll["hold"], roll["status"], "deciding" in roll) == (True, "open", False)
    totals.ana.refused("forbidden", "POST", "/rolls", {"actor": {"dice": 1}, "hold": False})
    assert totals.gm.patch(at(roll), {"hold": False})["status"] == "settled"
    assert lift(totals, by=totals.gm, difficulty=2, hold=False)["status"] == "settled"


def test_it_settles_at_once_when_the_loser_has_nothing_to_spend(party):
    thug, start = party.npc(), last_seq(party.gm)
    roll = punch(party, thug, 1, 1)
    assert (roll["status"], roll["hold"], roll["effect"]["applied"]) == ("settled", False, 2)
    kinds = [event["kind"] for event in party.gm.events(start)][-3:]
    assert kinds == ["roll.thrown", "roll.settled", "counter.changed"]
    roll = party.gm.post(at(roll, "reopen"))
    assert (roll["status"], roll["hold"], party.gm.counters(thug)["stun"]) == ("open", True, 0)


@pytest.mark.databases
def test_it_waits_for_each_loser_in_turn_and_a_spend_clears_every_pass(party):
    rook = party.gm.post(
        "/characters", {"name": "Rook", "owner_id": party.ben.id, "counters": {"hero_points": 9}}
    )
    thug = party.npc(counters={"hero_points": 1})
    opponents = [
        side(each, ability="dodge", faces=faces) for each, faces in ((rook, [1, 9]), (thug, [9, 9]))
    ]
    roll = lift(party, 6, 6, by=party.gm, opponents=opponents, intent="stun")
    ana, ben = (
        {"side": "actor", "member_id": party.ana.id},
        {"side": "opponent", "index": 0, "member_id": party.ben.id},
    )
    assert roll["deciding"] == [ana, ben]
    assert party.ben.post(at(roll, "pass"))["deciding"] == [ana]
    party.ben.refused("wrong_state", "POST", at(roll, "pass"))
    assert (
        ids(party.ana.all("/rolls", awaiting="me")),
        party.ben.all("/rolls", awaiting="me"),
    ) == ([roll["id"]], [])
    trait = {"kind": "drama_trait", "name": "Hot-headed", "faces": [10, 10]}
    # The thug is losing now, but players cannot see its counters.
    assert party.ana.post(at(roll, "spends"), trait)["deciding"] == [ben]
    assert party.ben.post(at(roll, "pass"))["deciding"] == []
    [can] = offers(party.gm.get(at(roll)), "pass")
    assert ids(party.gm.all("/rolls", awaiting="me")) == [roll["id"]]
    assert party.gm.post(can["path"], can["body"])["status"] == "settled"
    assert [party.gm.counters(each)["stun"] for each in (rook, thug)] == [2, 1]


def test_a_pass_does_not_tell_which_hidden_sheet_had_a_point(party):
    thug = party.npc(counters={"hero_points": 1})
    roll, start = punch(party, thug, 1, 1), last_seq(party.gm)
    party.gm.post(at(roll, "pass"))
    assert party.gm.events(start)[0]["text"].startswith(f"{thug['name']} passed.")
    assert party.ana.events(start)[0]["text"].startswith("Someone passed.")


def test_the_list_changes_only_with_the_roll(party):
    thug = party.npc(counters={"hero_points": 1})
    roll = punch(party, thug, 1, 1)
    adjust(party.gm, thug, "hero_points", -1)
    assert party.gm.get(at(roll))["deciding"] == [{"side": "opponent"}]
    assert party.gm.patch(at(roll), {"action": "Punch"})["status"] == "settled"


def test_a_reaction_or_a_new_difficulty_clears_passes_and_a_losing_reaction_decides(party):
    rook = party.gm.post(
        "/characters", {"name": "Rook", "owner_id": party.ben.id, "counters": {"hero_points": 1}}
    )
    wren = party.npc("Wren", counters={"hero_points": 1})
    roll = lift(party, 6, 6, difficulty=5, hold=True)
    for each in (rook, wren):
        party.gm.post(
            at(roll, "reactions"), side(each, intent="prevent_action", ability="aim", faces=[1, 1])
        )
    assert [each["index"] for each in party.gm.patch(at(roll), {"hold": False})["deciding"]] == [
        0,
        1,
    ]
    party.ben.post(at(roll, "pass"))
    assert len(party.gm.patch(at(roll), {"action": "Lift"})["deciding"]) == 1
    assert len(party.gm.patch(at(roll), {"difficulty": 6})["deciding"]) == 2
    party.ben.post(at(roll, "pass"))
    late = side(party.npc("Ant"), intent="prevent_action", ability="aim", faces=[1, 1])
    assert len(party.gm.post(at(roll, "reactions"), late)["deciding"]) == 2
    assert party.gm.post(at(roll, "settle"))["status"] == "settled"


@pytest.mark.parametrize(
    ("choice", "terms", "held"),
    [
        (
            {
                "powers": ["Touch of Fire"],
                "modifiers": [{"dice": -1}],
                "progression": ["Fire Wall"],
            },
            {},
            False,
        ),
        ({"modifiers": [{"dice": -1, "flat": 1}]}, {}, True),
        ({"ability": None, "dice": 2}, {}, True),
        ({"progression": [{"name": "Death Ray", "dice": 50}]}, {}, True),
        ({}, {"opponent": None, "difficulty": 5}, True),
        ({}, {"opponent": {"dice": 1}}, True),
        ({}, {"opponent": "own"}, True),
        ({}, {"target_id": "thug"}, True),
        (
            {"ability": None, "dice": 3},
            {"opponent": None, "difficulty": 10, "intent": "recover"},
            False,
        ),
        (
            {"ability": None, "dice": 4},
            {"opponent": None, "difficulty": 10, "intent": "recover"},
            True,
        ),
        (
            {"ability": None, "dice": 3},
            {"opponent": None, "difficulty": 10, "intent": "recover", "target_id": "thug"},
            True,
        ),
    ],
)
def test_a_number_or_victim_that_a_player_made_up_holds_a_roll_with_an_effect(
    party, choice, terms, held
):
    adjust(party.gm, party.hero, "progression_tokens", 9)
    party.gm.patch(
        at(party.hero), {"sheet": {"learning": [{"name": "Fire Wall", "tokens_needed": 9}]}}
    )
    thug, own = party.npc(), party.ana.post("/characters", {"name": "Sidekick"})
    named = {"own": side(own), "thug": thug["id"]}
    body = {
        "actor": side(party.hero, **{"ability": "aim", **choice}),
        "opponent": side(thug),
        "intent": "stun",
    }
    body |= {
        name: named.get(each, each) if isinstance(each, str) else each
        for name, each in terms.items()
    }
    assert party.ana.post("/rolls", body)["hold"] == held
    assert party.gm.post("/rolls", body)["hold"] is False
    assert party.ana.post("/rolls", body | {"intent": "other"})["hold"] is False


def test_a_later_throw_spend_reaction_or_intent_can_hold_it(party):
    def called(**terms):
        actor = side(party.hero, wait=True)
        return party.gm.post(
            "/rolls", {"actor": actor, "difficulty": 99, "intent": "stun", **terms}
        )

    honest, bonus = {"ability": "aim"}, {"ability": "aim", "modifiers": [{"flat": 1}]}
    assert party.ana.post(at(called(), "throws"), bonus)["hold"]
    roll = party.ana.post(at(called(), "throws"), honest)
    assert not roll["hold"]
    assert party.ana.post(at(roll, "spends"), {"kind": "progression", "name": "Ray", "dice": 1})[
        "hold"
    ]
    roll, rook = (
        party.ana.post(at(called(), "throws"), honest),
        party.ben.post("/characters", {"name": "Rook"}),
    )
    assert party.ben.post(at(roll, "reactions"), side(rook, intent="prevent_action", dice=9))[
        "hold"
    ]
    roll = party.ana.post(at(called(intent="other"), "throws"), bonus)
    assert (roll["hold"], party.gm.patch(at(roll), {"intent": "stun"})["hold"]) == (False, True)


def test_with_no_room_for_its_advantage_a_roll_waits_for_the_gm(party):
    made = [party.gm.post("/advantages", {"name": "Cover", "dice": 2}) for _ in range(200)]
    party.gm.refused("limit_reached", "POST", "/advantages", {"name": "Fog", "dice": 2})
    assert offers(party.gm.get("/me"), "advantage") == []
    roll = lift(party, by=party.gm, difficulty=2, intent="create_advantage")
    assert (roll["status"], roll["hold"], offers(roll, "settle")) == ("open", True, [])
    party.gm.refused("limit_reached", "POST", at(roll, "settle"))
    party.gm.delete(f"/advantages/{made[0]['id']}")
    assert party.gm.post(at(roll, "settle"))["effect"]["name"] == "Firebike Mike"
