"""Stepping in."""

import pytest

from tests.support.shortcuts import at, ids, last_seq, lift, offers, options, side

POINT = {"kind": "hero_point"}


@pytest.fixture
def rook(totals):
    rich = {"counters": {"hero_points": 3}, "sheet": {"drama_traits": ["Rash"]}}
    return totals.gm.post("/characters", {"name": "Rook", "owner_id": totals.ben.id, **rich})


def step_in(party, roll, character, *faces, intent="prevent_action", **more):
    body = side(character, intent=intent, ability="influence", faces=faces, **more)
    return party.ben.post(at(roll, "reactions"), body)


def attack(party, *victims, **terms):
    """The hero throws 12, and each victim 4."""
    opponents = [side(each, ability="dodge", faces=[2, 2]) for each in victims]
    return lift(party, 6, 6, by=party.gm, opponents=opponents, **{"intent": "stun", **terms})


@pytest.mark.parametrize(
    ("ties", "face", "winner"),
    [("opponent", 6, "reaction"), ("actor", 6, "actor"), ("opponent", 5, "actor")],
)
def test_a_reaction_is_judged_under_the_ties_that_the_roll_was_made_with(
    totals, rook, ties, face, winner
):
    totals.gm.patch("/campaign", {"settings": {"ties": ties}})
    roll = lift(totals, 6, 6, difficulty=2, intent="create_advantage")
    totals.gm.patch("/campaign", {"settings": {"ties": "opponent" if ties == "actor" else "actor"}})
    roll = step_in(totals, roll, rook, 6, face)
    assert (roll["reactions"][0]["winner"], roll["reactions"][0]["margin"]) == (winner, 6 - face)
    result = {
        name: roll.get(name)
        for name in ("outcome", "prevented", "margin", "additional_successes", "winner")
    }
    if winner == "reaction":
        assert list(result.values()) == ["failure", True, 10, 0, None]
    else:
        assert list(result.values()) == ["success", None, 10, 1, None]
    totals.gm.post(at(roll, "settle"))
    assert len(totals.gm.all("/advantages")) == (winner == "actor")


@pytest.mark.databases
def test_prevent_damage_covers_only_the_one_that_it_protects(totals, rook):
    victims = [totals.npc("Kid"), totals.npc("Dog")]
    roll, start = attack(totals, *victims), last_seq(totals.gm)
    [can] = offers(totals.ben.get(at(roll)), "react")
    assert options(can, "/protects_id") == ids(victims)
    roll = step_in(totals, roll, rook, 9, 9, intent="prevent_damage", protects_id=victims[1]["id"])
    safe = roll["opponents"][1]
    assert (safe["outcome"], safe["prevented"], safe["winner"], safe["margin"]) == (
        "failure",
        True,
        "opponent",
        8,
    )
    assert (roll["outcome"], "effect" in safe) == ("partial", False)
    assert ids(totals.ben.all("/rolls", character_id=rook["id"])) == [roll["id"]]
    totals.gm.post(at(roll, "settle"))
    assert [totals.gm.counters(each)["stun"] for each in victims] == [1, 0]
    made, reacted = totals.ben.events(start - 1)[:2]
    assert "Rook" not in made["text"]
    assert (reacted["kind"], reacted["text"].partition(".")[0]) == (
        "roll.reacted",
        "Rook stepped in to prevent damage",
    )


def test_protecting_the_target_covers_every_verdict(totals, rook):
    kid = totals.npc("Kid", visibility="gm")
    roll = attack(totals, totals.npc("One"), totals.npc("Two"), target_id=kid["id"])
    roll = step_in(totals, roll, rook, 9, 9, intent="prevent_damage")
    assert [each.get("prevented") for each in roll["opponents"]] == [True, True]
    assert (roll["outcome"], "effect" in roll, kid["id"] in str(roll)) == ("failure", False, False)
    assert totals.gm.get(at(roll))["reactions"][0]["protects_id"] == kid["id"]


def test_what_is_refused_costs_nothing(totals, rook, hits):
    kid, dog = totals.npc("Kid"), totals.npc("Dog")
    body = side(rook, intent="prevent_damage", ability="aim", hero_points=1)
    both, harmless = attack(totals, kid, dog), attack(totals, kid, intent="move_self")
    waiting = totals.gm.post("/rolls", {"actor": side(kid)})
    settled = totals.gm.post(at(attack(totals, kid), "settle"))
    for code, roll, more in (
        ("invalid", both, {}),
        ("against_rules", both, {"protects_id": totals.hero["id"]}),
        ("against_rules", attack(totals, kid, target_id=dog["id"]), {"protects_id": kid["id"]}),
        ("against_rules", harmless, {}),
        ("against_rules", lift(totals, difficulty=3, intent="stun"), {}),
        ("against_rules", attack(totals, rook), {}),
        ("forbidden", both, {"character_id": totals.hero["id"]}),
        ("stale_version", both, {"version": 0}),
        ("wrong_state", waiting, {}),
        ("wrong_state", settled, {}),
    ):
        totals.ben.refused(code, "POST", at(roll, "reactions"), body | more)
    assert totals.ben.counters(rook) == rook["counters"]
    roll = hits.gm.post("/rolls", {"actor": {"dice": 9, "faces": [7] * 9}})
    hits.ana.refused(
        "wrong_state", "POST", at(roll, "reactions"), side(hits.hero, intent="prevent_action")
    )


def test_a_roll_takes_ten_reactions(totals):
    roll = lift(totals)
    *ten, last = [totals.ben.post("/characters", {"name": f"Ant {n}"}) for n in range(11)]
    for ant in ten:
        roll = step_in(totals, roll, ant, 1, 1)
    assert offers(roll, "react") == []
    totals.ben.refused(
        "limit_reached",
        "POST",
        at(roll, "reactions"),
        side(last, intent="prevent_action", ability="aim"),
    )


@pytest.mark.databases
def test_a_struck_reaction_counts_for_nothing_and_is_refunded(totals, rook):
    cover = totals.gm.post("/advantages", {"name": "Cover", "dice": 2})
    roll = lift(totals, 6, 6, 6, choice={"hero_points": 1}, difficulty=2)
    roll = step_in(totals, roll, rook, *[9] * 5, hero_points=1, advantages=[cover["id"]])
    totals.ana.post(
        at(roll, "spends"), {"kind": "drama_trait", "name": "Hot-headed", "faces": [1, 1]}
    )
    totals.ben.post(at(roll, "spends"), {"kind": "drama_trait", "name": "Rash"})
    totals.ben.refused("forbidden", "POST", at(roll, "strike"), {"index": 0})
    totals.gm.refused("against_rules", "POST", at(roll, "strike"), {"index": 1})
    roll = totals.gm.post(at(roll, "strike"), {"index": 0})
    assert (roll["outcome"], roll["reactions"][0]["struck"], "winner" in roll["reactions"][0]) == (
        "success",
        True,
        False,
    )
    assert (totals.ben.counters(rook), totals.gm.all("/advantages")) == (rook["counters"], [cover])
    assert [each["trait"] for each in totals.gm.all("/drama-tokens")] == ["Hot-headed"]
    assert totals.ana.counters(totals.hero)["hero_points"] == 1
    told = {event["kind"]: event["text"] for event in totals.ana.events()}
    assert ("prevented" in told["roll.reacted"], "prevented" in told["roll.struck"]) == (
        True,
        False,
    )
    totals.gm.refused("wrong_state", "POST", at(roll, "strike"), {"index": 0})
    totals.ben.refused("wrong_state", "POST", at(roll, "spends"), POINT)
    step_in(totals, roll, rook, 1, 1, 1, hero_points=1)
    totals.gm.post(at(roll, "void"))
    assert (totals.ben.counters(rook), totals.ana.counters(totals.hero)) == (
        rook["counters"],
        totals.hero["counters"],
    )


def test_every_sides_chance_counts_the_reaction(totals, rook):
    kid = totals.npc("Kid", counters={"hero_points": 1})
    roll = step_in(totals, attack(totals, kid), rook, 7, 7)
    chances = {
        can["side"]: can["chance"]
        for can in offers(totals.gm.get(at(roll)), "spend")
        if can["body"]["kind"] == "hero_point"
    }
    # The actor needs 15 with a 6 in hand; the reaction keeps 12 or more with a 7 in hand.
    assert chances == {"actor": 0.2, "opponent": 1, "reaction": 0.6}
    odds = totals.ben.post(at(roll, "spends/preview"), POINT | {"die": 1})
    assert (odds["chance"], odds["success"], odds["failure"]) == (0.6, 0.4, 0.6)


def test_a_reactions_margin_and_chance_are_hidden_with_the_actors_throw(totals, rook):
    actor = side(totals.npc(), ability="aim", faces=[9, 9])
    roll = step_in(
        totals,
        totals.gm.post("/rolls", {"actor": actor, "difficulty": 5, "secret": True}),
        rook,
        3,
        3,
    )
    assert (roll["reactions"][0]["winner"], "margin" in roll["reactions"][0]) == ("actor", False)
    assert ["chance" in can for can in offers(roll, "spend")] == [False, False]
    assert totals.ben.post(at(roll, "spends/preview"), POINT) == {"game": "totals"}
