"""Sixteen clients at once, spread over two server processes on one database."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.scenes import clock, fight, here
from tests.support.shortcuts import adjust, at, lift, side, sneak

CLIENTS = 16


@pytest.fixture
def race(server, replica):
    """Sends `(caller, method, path, body)` requests at once, by turns to each process."""

    def run(requests):
        gate = threading.Barrier(len(requests))

        def send(number):
            caller, *request = requests[number]
            caller = caller.at((server, replica)[number % 2].url)
            caller.get("/me")
            gate.wait(60)
            return caller.send(*request).json()

        with ThreadPoolExecutor(len(requests)) as clients:
            return list(clients.map(send, range(len(requests))))

    return run


def tally(answers):
    return Counter(answer.get("code", "done") for answer in answers)


def test_exactly_three_of_sixteen_spend_the_last_three_hero_points(totals, race):
    adjust(totals.gm, totals.hero, "hero_points", 1)
    rolls = [lift(totals) for _ in range(CLIENTS // 4)]
    after = [(totals.ana, "POST", at(roll, "spends"), {"kind": "hero_point"}) for roll in rolls]
    before = (
        totals.ana,
        "POST",
        "/rolls",
        {"actor": side(totals.hero, ability="aim", hero_points=1)},
    )
    assert tally(race([*after, *[before] * 4, *after, *after])) == {"done": 3, "not_enough": 13}
    assert totals.ana.counters(totals.hero)["hero_points"] == 0
    assert sum(roll["actor"]["costs"]["hero_points"] for roll in totals.ana.all("/rolls")) == 3


def test_sixteen_retries_with_one_key_make_one_roll(totals, race):
    ana = totals.ana.sending({"Idempotency-Key": "once"})
    body = {"actor": side(totals.hero, ability="aim", hero_points=1)}
    answers = race([(ana, "POST", "/rolls", body)] * CLIENTS)
    [roll] = ana.all("/rolls")
    assert answers == [ana.get(at(roll))] * CLIENTS
    assert ana.counters(totals.hero)["hero_points"] == 1


def test_of_two_edits_of_one_version_one_is_stale(totals, race):
    for version in range(1, 9):
        edits = [
            (
                caller,
                "PATCH",
                at(totals.hero),
                {"notes": f"{caller.id} {version}", "version": version},
            )
            for caller in (totals.ana, totals.gm)
        ]
        answers = race(edits)
        assert tally(answers) == {"done": 1, "stale_version": 1}
        assert totals.gm.get(at(totals.hero))["notes"] in [each.get("notes") for each in answers]


def test_edits_of_different_fields_all_last(totals, race):
    abilities = totals.hero["sheet"]["abilities"]
    edits = [{"sheet": {"abilities": {name: 9}}} for name in abilities]
    race([(totals.ana, "PATCH", at(totals.hero), edit) for edit in edits])
    assert totals.ana.get(at(totals.hero))["sheet"]["abilities"] == dict.fromkeys(abilities, 9)


def test_one_of_sixteen_gets_an_advantages_last_use(totals, race):
    smoke = totals.gm.post("/advantages", {"name": "Smoke", "dice": 2})
    request = (totals.ben, "POST", "/rolls", {"actor": {"dice": 1, "advantages": [smoke["id"]]}})
    assert tally(race([request] * CLIENTS)) == {"done": 1, "not_enough": 15}
    assert len(totals.ben.all("/rolls")) == 1


def test_a_setbacks_cost_is_paid_once(hits, race):
    offer = {"kind": "cost", "text": "Glass", "cost": {"kind": "wound"}}
    roll = hits.gm.post(at(sneak(hits, 1), "setback"), offer)
    request = (hits.ana, "POST", at(roll, "cost"), {"accept": True})
    assert tally(race([request] * CLIENTS)) == {"done": 1, "wrong_state": 15}
    assert hits.ana.counters(hits.hero)["wounds"] == 1


def test_a_void_in_the_midst_of_spends_returns_each_point_once(totals, race):
    roll = lift(totals, 1, 1, 1, choice={"hero_points": 1})
    spend = (totals.ana, "POST", at(roll, "spends"), {"kind": "hero_point"})
    void = (totals.gm, "POST", at(roll, "void"), None)
    answers = race([spend, spend, void, void] * (CLIENTS // 4))
    assert tally(answers[2::4] + answers[3::4]) == {"done": 1, "wrong_state": 7}
    assert totals.ana.counters(totals.hero) == totals.hero["counters"]
    events = totals.gm.events()
    assert [each["seq"] for each in events] == list(range(1, len(events) + 1))


def test_sixteen_who_end_one_turn_end_just_that_one(hits, race):
    scene = fight(hits, hits.hero, hits.npc())
    body = {"version": scene["version"]}
    clicks = [(caller, "POST", here(scene, "turns"), body) for caller in (hits.ana, hits.gm)]
    answers = race([click for click in clicks for _ in range(CLIENTS // 2)])
    assert tally(answers) == {"done": 1, "stale_version": 15}
    assert clock(hits.gm.get(here(scene))) == {"Vex": 1, "Robot": 0}
    assert [event["kind"] for event in hits.gm.events()].count("scene.turn") == 1


def test_of_sixteen_scenes_started_at_once_one_runs(hits, race):
    start = (hits.gm, "POST", "/scenes", {"name": "Vault", "turns": [hits.hero["id"]]})
    assert tally(race([start] * CLIENTS)) == {"done": 1, "wrong_state": 15}
    assert hits.gm.all("/scenes") == [hits.gm.get("/me")["scene"]]


def test_of_two_gms_who_step_down_at_once_one_stays(totals, race):
    gms = [totals.gm, totals.gm.invite("Gil", role="gm")]
    race([(gm, "PATCH", f"/members/{gm.id}", {"role": "player"}) for gm in gms])
    assert [member["role"] for member in totals.ana.all("/members")].count("gm") == 1


def test_sixteen_calls_to_ensure_make_one_member(totals, race):
    request = (totals.gm, "POST", "/members/ensure", {"external_id": "42", "name": "Cleo"})
    answers = race([request] * CLIENTS)
    assert answers == totals.gm.all("/members", external_id="42") * CLIENTS


def test_sixteen_syncs_make_each_character_once(totals, race):
    items = [{"external_id": name, "name": name, "kind": "npc"} for name in "AB"]
    answers = race([(totals.gm, "POST", "/characters/sync", {"items": items})] * CLIENTS)
    assert answers == [{"items": totals.gm.all("/characters", kind="npc")}] * CLIENTS


def test_a_pass_and_a_spend_at_once_leave_a_roll_that_fits_its_cost(totals, race):
    for _ in range(6):
        totals.gm.post(at(totals.hero, "adjustments"), {"counter": "hero_points", "to": 1})
        roll = lift(totals, by=totals.gm, difficulty=99, hold=False)
        spend = (totals.ana, "POST", at(roll, "spends"), {"kind": "hero_point", "version": 1})
        passing = (totals.ana, "POST", at(roll, "pass"), {"version": 1})
        assert tally(race([spend, passing, passing, spend])) == {"done": 1, "stale_version": 3}
        roll = totals.ana.get(at(roll))
        spent = roll["actor"]["costs"]["hero_points"]
        assert roll["status"] == ("open" if spent else "settled")
        assert totals.ana.counters(totals.hero)["hero_points"] == 1 - spent


def test_a_reaction_that_races_a_settle_either_counts_or_costs_nothing(totals, race):
    for _ in range(6):
        rook = totals.npc(owner_id=totals.ben.id, counters={"hero_points": 1})
        roll = lift(totals, difficulty=1, intent="stun", target_id=rook["id"])
        reaction = side(rook, intent="prevent_action", ability="aim", hero_points=1, faces=[9] * 3)
        react = (totals.ben, "POST", at(roll, "reactions"), reaction)
        reacted, _ = race([react, (totals.gm, "POST", at(roll, "settle"), None)])
        in_time = reacted.get("code") != "wrong_state"
        roll, counters = totals.gm.get(at(roll)), totals.gm.counters(rook)
        assert (roll["status"], roll.get("prevented", False)) == ("settled", in_time)
        assert (counters["hero_points"], counters["stun"]) == ((0, 0) if in_time else (1, 1))
