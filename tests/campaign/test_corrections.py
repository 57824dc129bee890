"""Correcting, settling, reopening and voiding."""

import pytest

from tests.support.shortcuts import adjust, at, lift, side, sneak

STEPS = {
    "throws": {"ability": "aim"},
    "spends": {"kind": "drama_trait", "name": "Hot-headed"},
    "settle": {},
    "reopen": {},
    "void": {},
}
CORRECTIONS = {
    "difficulty": 9,
    "intent": "stun",
    "advantage": {"dice": 1},
    "action": "Heave",
    "secret": True,
    "visibility": "private",
}
ALWAYS = {"action", "secret", "visibility"}
ALLOWED = {
    "waiting": {"throws", "void", "target_id", *CORRECTIONS},
    "open": {"spends", "settle", "void", "target_id", *CORRECTIONS},
    "settled": {"reopen", "void", *ALWAYS},
    "void": ALWAYS,
}


def roll_that_is(status, party):
    if status == "waiting":
        return party.gm.post("/rolls", {"actor": side(party.hero)})
    roll = lift(party)
    step = {"settled": "settle", "void": "void"}.get(status)
    return party.gm.post(at(roll, step)) if step else roll


@pytest.mark.parametrize("status", ALLOWED)
def test_each_status_allows_its_own_steps_at_the_current_version(totals, status):
    corrections = CORRECTIONS | {"target_id": totals.hero["id"]}
    tries = [(name, "POST", name, body) for name, body in STEPS.items()]
    tries += [(name, "PATCH", "", {name: value}) for name, value in corrections.items()]
    for name, method, step, body in tries:
        roll = roll_that_is(status, totals)
        if name in ALLOWED[status]:
            stale = body | {"version": roll["version"] - 1}
            totals.gm.refused("stale_version", method, at(roll, step), stale)
            after = totals.gm.call(method, at(roll, step), body | {"version": roll["version"]})
            assert after["version"] == roll["version"] + 1
        else:
            totals.gm.refused("wrong_state", method, at(roll, step), body)


def test_a_difficulty_may_come_after_the_throw(totals):
    roll = lift(totals, 9, 9, intent="move_other", action="Shove")
    assert not {"outcome", "margin", "effect"} & set(roll)
    late = totals.gm.patch(at(roll), {"difficulty": 8})
    assert (late["margin"], late["effect"]) == (
        10,
        {"kind": "push", "amount": 2, "no_target": True},
    )
    assert (late["actor"], late["action"]) == (roll["actor"], "Shove")
    assert not {"intent", "action"} & set(totals.gm.patch(at(roll), {"intent": "", "action": ""}))


def test_a_correction_never_touches_the_dice_or_doubles_the_opposition(totals):
    roll = lift(totals, opponent={"dice": 2})
    for edit in ({"faces": [10, 10]}, {"actor": {"dice": 9}}, {"difficulty": 3}):
        totals.gm.refused("invalid", "PATCH", at(roll), edit)


def test_a_settled_hits_roll_is_corrected_in_place_and_never_reopened(hits):
    roll = hits.gm.patch(at(sneak(hits, 10, difficulty=3)), {"difficulty": 2})
    assert (roll["status"], roll["outcome"]) == ("settled", "success")
    hits.gm.refused("wrong_state", "POST", at(roll, "reopen"))
    hits.gm.post(at(roll, "void"))
    hits.gm.refused("wrong_state", "PATCH", at(roll), {"difficulty": 1})


def test_stun_lands_on_the_opponent_when_settled_and_leaves_when_reopened(totals):
    robot = totals.npc()
    opponent = side(robot, ability="strength", faces=[1, 1])
    roll = lift(totals, 6, 6, by=totals.gm, opponent=opponent, intent="stun")
    stun = [totals.gm.counters(robot)["stun"]]
    for step, body in (
        ("settle", None),
        ("reopen", None),
        ("spends", {"kind": "hero_point", "faces": [1]}),
        ("settle", None),
        ("void", None),
    ):
        totals.gm.post(at(roll, step), body)
        stun.append(totals.gm.counters(robot)["stun"])
    assert stun == [0, 2, 0, 0, 1, 0]


def test_the_effect_goes_to_the_target_as_last_corrected(totals):
    robot, bystander = totals.npc(), totals.npc("Bystander")
    opponent = side(robot, ability="strength", faces=[1, 1])
    roll = lift(totals, by=totals.gm, opponent=opponent, intent="stun", target_id=bystander["id"])

    def settled():
        totals.gm.post(at(roll, "settle"))
        return [totals.gm.counters(each)["stun"] for each in (robot, bystander)]

    assert settled() == [0, 1]
    totals.gm.post(at(roll, "reopen"))
    totals.gm.patch(at(roll), {"target_id": ""})
    assert settled() == [1, 0]


def test_structure_stops_at_0_and_a_void_returns_only_what_was_lost(totals):
    door = totals.npc("Door", kind="object", counters={"structure": 1})
    roll = lift(totals, 10, 10, difficulty=5, intent="damage", target_id=door["id"])
    assert totals.gm.post(at(roll, "settle"))["effect"]["amount"] == 2
    assert totals.gm.counters(door)["structure"] == 0
    totals.gm.post(at(roll, "void"))
    assert totals.gm.counters(door)["structure"] == 1


def test_a_void_stops_at_0(totals):
    roll = lift(totals, 10, 10, difficulty=5, intent="stun", target_id=totals.hero["id"])
    totals.gm.post(at(roll, "settle"))
    adjust(totals.gm, totals.hero, "stun", -1)
    totals.gm.post(at(roll, "void"))
    assert [each["delta"] for each in totals.gm.events() if each.get("counter") == "stun"] == [
        2,
        -1,
        -1,
    ]


def test_a_failure_a_push_and_an_effect_with_no_target_move_no_counter(totals):
    target = {"target_id": totals.hero["id"]}
    for terms in (
        {"intent": "stun", "difficulty": 20, **target},
        {"intent": "stun", **target},
        {"intent": "move_other", "difficulty": 2, **target},
        {"intent": "stun", "difficulty": 2},
    ):
        assert totals.gm.post(at(lift(totals, **terms), "settle"))["status"] == "settled"
    assert totals.gm.counters(totals.hero) == totals.hero["counters"]


def test_a_void_returns_all_that_both_sides_paid(totals):
    robot = totals.npc(counters={"hero_points": 1})
    cover = totals.gm.post("/advantages", {"name": "Cover", "dice": 2})
    paid = {"hero_points": 1, "advantages": [cover["id"]], "progression": ["Fire Wall"]}
    roll = lift(totals, *[1] * 8, choice=paid, opponent=side(robot))
    totals.gm.post(at(roll, "throws"), {"ability": "strength", "hero_points": 1})
    totals.ana.post(at(roll, "spends"), {"kind": "hero_point"})
    totals.ana.post(at(roll, "spends"), STEPS["spends"])
    void = totals.gm.post(at(roll, "void"))
    assert (void["status"], void["waiting_for"], len(void["actor"]["dice"])) == ("void", [], 9)
    for character in (totals.hero, robot):
        assert totals.gm.get(at(character)) | {"can": []} == character | {"can": []}
    assert (totals.gm.all("/advantages"), totals.gm.all("/drama-tokens")) == ([cover], [])


def test_a_void_withdraws_only_its_own_unspent_drama_tokens(totals):
    rolls = [totals.ana.post(at(lift(totals), "spends"), STEPS["spends"]) for _ in range(3)]
    spent, withdrawn, other = totals.gm.all("/drama-tokens")
    spent = totals.gm.post(f"/drama-tokens/{spent['id']}/spend")
    for roll in rolls[:2]:
        totals.gm.post(at(roll, "void"))
    assert totals.gm.all("/drama-tokens") == [other]
    assert totals.gm.all("/drama-tokens", spent="true") == [spent]
    totals.gm.refused("not_found", "POST", f"/drama-tokens/{withdrawn['id']}/spend")
