"""Sides that wait: a GM's call, and the defender's choice."""

from tests.support.shortcuts import at, offers, options, side, sources


def shot(party, target, **more):
    """A gun with Aim 2 scores 10 on `target`."""
    actor = side(party.npc("Gun"), ability="aim", faces=[5, 5])
    return party.gm.post("/rolls", {"actor": actor, "opponent": side(target, **more)})


def test_a_side_with_only_a_character_waits_for_its_controller(totals):
    roll = totals.gm.post("/rolls", {"actor": side(totals.hero), "difficulty": 15})
    assert (roll["status"], roll["waiting_for"]) == (
        "waiting",
        [{"side": "actor", "for": "throw", "member_id": totals.ana.id}],
    )
    assert roll["actor"] == {"name": "Firebike Mike", "character_id": totals.hero["id"]}
    choice = {"ability": "strength", "hero_points": 1, "faces": [5, 5, 5]}
    totals.ben.refused("forbidden", "POST", at(roll, "throws"), choice)
    totals.ana.refused("against_rules", "POST", at(roll, "throws"), choice | {"side": "opponent"})
    roll = totals.ana.post(at(roll, "throws"), choice)
    assert (roll["status"], roll["outcome"], roll["version"]) == ("open", "success", 2)
    totals.ana.refused("wrong_state", "POST", at(roll, "throws"), choice)
    assert totals.ana.counters(totals.hero)["hero_points"] == 1


def test_the_pair_that_a_gm_fixes_cannot_be_bettered(hits):
    call = side(hits.hero, wait=True, attribute="mind", approach="fade")
    roll = hits.gm.post("/rolls", {"actor": call})
    assert hits.ana.get(at(roll))["actor"]["fixed"] == {"attribute": "mind", "approach": "fade"}
    for better in ({"attribute": "body"}, {"approach": "force"}, {"dice": 12}):
        hits.ana.refused("against_rules", "POST", at(roll, "throws"), better)
    thrown = hits.ana.post(at(roll, "throws"), {"edges": ["crowbar"]})["actor"]
    assert [name for _, name, _ in sources(thrown)] == ["mind", "fade", "crowbar"]


def test_a_call_may_fix_half_of_the_pair(hits):
    roll = hits.gm.post("/rolls", {"actor": side(hits.hero, wait=True, approach="force")})
    hits.ana.refused("invalid", "POST", at(roll, "throws"), {})
    assert hits.ana.post(at(roll, "throws"), {"attribute": "body"})["actor"]["pool"]["dice"] == 7


def test_only_a_gm_fixes_and_never_what_the_player_would_pay_for(totals):
    call = side(totals.hero, wait=True, ability="aim")
    totals.ana.refused("forbidden", "POST", "/rolls", {"actor": call})
    totals.gm.refused("invalid", "POST", "/rolls", {"actor": call | {"hero_points": 1}})
    roll = totals.gm.post("/rolls", {"actor": call})
    for other in ({"ability": "dodge"}, {"dice": 20}):
        totals.ana.refused("against_rules", "POST", at(roll, "throws"), other)


def test_someone_shot_at_sees_the_score_and_chooses_dodge_or_toughness(totals):
    roll = totals.ana.get(at(shot(totals, totals.hero)))
    assert (roll["actor"]["score"], roll.get("outcome")) == (10, None)
    assert options(offers(roll, "throw")[0], "/ability") == ["dodge", "toughness"]
    for other in ({"ability": "aim"}, {"dice": 9}):
        totals.ana.refused("against_rules", "POST", at(roll, "throws"), other)
    roll = totals.ana.post(at(roll, "throws"), {"ability": "toughness", "faces": [5, 5]})
    assert (roll["margin"], roll["outcome"], roll["winner"]) == (0, "failure", "opponent")


def test_a_gm_may_fix_another_answer_to_aim(totals):
    roll = shot(totals, totals.hero, wait=True, ability="self-control")
    thrown = totals.ana.post(at(roll, "throws"), {})["opponent"]
    assert sources(thrown) == [("ability", "self_control", 2)]


def test_a_sheets_defense_answers_aim_without_waiting(totals):
    totals.ana.patch(at(totals.hero), {"sheet": {"defense": "dodge"}})
    roll = shot(totals, totals.hero)
    assert (roll["status"], sources(roll["opponent"])) == ("open", [("ability", "dodge", 4)])
    assert shot(totals, totals.hero, wait=True)["status"] == "waiting"


def test_a_defense_answers_a_late_shot_and_nothing_but_a_shot(totals):
    body = {"actor": side(totals.hero), "opponent": side(totals.npc("Door", kind="object"))}
    for ability, status in (("aim", "open"), ("strength", "waiting")):
        roll = totals.gm.post("/rolls", body)
        assert totals.ana.post(at(roll, "throws"), {"ability": ability})["status"] == status


def test_throwing_first_is_no_way_to_answer_aim_with_another_ability(totals):
    gun = totals.npc("Gun")

    def after(choice, **call):
        roll = totals.gm.post("/rolls", {"actor": side(gun), "opponent": side(totals.hero, **call)})
        totals.ana.post(at(roll, "throws"), choice)
        return totals.gm.get(at(roll))

    for choice in ({"ability": "aim"}, {"dice": 30}):
        roll = after(choice)
        assert "aim" not in options(offers(roll, "throw")[0], "/ability")
        totals.gm.refused("against_rules", "POST", at(roll, "throws"), {"ability": "aim"})
    for roll in (after({"ability": "dodge"}), after({}, wait=True, ability="stealth")):
        assert totals.gm.post(at(roll, "throws"), {"ability": "aim"})["status"] == "open"

    called = {"actor": side(gun, wait=True, ability="aim"), "opponent": side(totals.hero)}
    roll = totals.gm.post("/rolls", called)
    totals.ana.refused("against_rules", "POST", at(roll, "throws"), {"ability": "aim"})


def test_what_a_gm_threw_first_bars_nothing_and_so_stays_secret(totals):
    opponent = side(totals.npc(), ability="stealth")
    roll = totals.gm.post("/rolls", {"actor": side(totals.hero), "opponent": opponent})
    assert "aim" in options(totals.ana.get(at(roll))["can"][0], "/ability")
    assert totals.ana.post(at(roll, "throws"), {"ability": "aim"})["status"] == "open"


def test_a_left_out_side_is_the_one_the_caller_can_act_on_the_actor_first(hits):
    rival = hits.ben.post("/characters", {"name": "Rook"})
    body = {"actor": side(hits.hero), "opponent": side(rival)}
    choice = {"attribute": "will", "approach": "face", "faces": [8]}
    for first, left, awaited in ((hits.ben, "actor", hits.ana), (hits.gm, "opponent", hits.ben)):
        roll = first.post(at(hits.ana.post("/rolls", body), "throws"), choice)
        assert roll["waiting_for"] == [{"side": left, "for": "throw", "member_id": awaited.id}]
        roll = hits.gm.post(at(roll, "throws"), choice)
        assert (roll["outcome"], roll["status"]) == ("tie", "settled")


def test_a_call_says_what_to_throw(hits):
    actor = side(hits.hero, wait=True, attribute="body", approach="force")
    hits.gm.post("/rolls", {"actor": actor, "difficulty": 3})
    assert hits.ana.events()[-1]["text"] == "Called for a roll. Vex, to throw Body + Force vs 3"
