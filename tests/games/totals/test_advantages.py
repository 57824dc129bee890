"""Advantages: granted or won, used up, and taken back."""

import pytest

from tests.support.shortcuts import at, lift, side, sources

pytestmark = pytest.mark.databases


def using(character, *advantages):
    named = [advantage["id"] for advantage in advantages]
    return {"actor": side(character, ability="strength", advantages=named)}


def won(party, **terms):
    """A settled roll that has created an Advantage."""
    roll = lift(party, 9, 9, difficulty=5, intent="create_advantage", **terms)
    return party.gm.post(at(roll, "settle"))


def uses(party):
    return [advantage["uses"] for advantage in party.gm.all("/advantages")]


@pytest.mark.parametrize(("dice", "count"), [(2, 1), (1, 3)])
def test_an_advantage_is_two_dice_once_or_one_die_three_times(totals, dice, count):
    cover = totals.gm.post("/advantages", {"name": "Cover", "dice": dice})
    [remove] = cover.pop("can")
    assert (remove["action"], remove["method"]) == ("remove", "DELETE")
    assert cover == {"id": cover["id"], "name": "Cover", "dice": dice, "uses": count}
    for left in range(count, 0, -1):
        assert uses(totals) == [left]
        roll = totals.ana.post("/rolls", using(totals.hero, cover))
        assert sources(roll["actor"])[-1] == ("advantage", "Cover", dice)
    assert uses(totals) == []
    totals.ana.refused("not_enough", "POST", "/rolls", using(totals.hero, cover))


def test_a_held_advantage_is_its_holders_and_an_unheld_one_is_anyones(totals):
    ally = totals.ben.post("/characters", {"name": "Ally"})
    held = totals.gm.post("/advantages", {"name": "Perch", "dice": 1, "holder_id": ally["id"]})
    free = totals.gm.post("/advantages", {"name": "Smoke", "dice": 1})
    totals.ana.refused("against_rules", "POST", "/rolls", using(totals.hero, free, held))
    totals.ana.refused("against_rules", "POST", "/rolls", using(totals.hero, free, free))
    totals.ben.post("/rolls", using(ally, held, free))
    totals.ana.post("/rolls", {"actor": {"dice": 2, "advantages": [free["id"]]}})
    assert uses(totals) == [2, 1]


def test_both_sides_cannot_share_one_last_use(totals):
    smoke = totals.gm.post("/advantages", {"name": "Smoke", "dice": 2})
    both = using(totals.hero, smoke) | {"opponent": using(totals.npc(), smoke)["actor"]}
    totals.gm.refused("not_enough", "POST", "/rolls", both)
    assert uses(totals) == [1]


def test_a_withdrawn_advantage_is_gone_even_if_a_void_returns_its_use(totals):
    cover = totals.gm.post("/advantages", {"name": "Cover", "dice": 1})
    roll = totals.ana.post("/rolls", using(totals.hero, cover))
    totals.gm.delete(f"/advantages/{cover['id']}")
    totals.gm.post(at(roll, "void"))
    assert uses(totals) == []
    totals.gm.refused("not_found", "DELETE", f"/advantages/{cover['id']}")
    totals.ana.refused("not_found", "POST", "/rolls", using(totals.hero, cover))


def test_an_advantage_has_1_or_2_dice_and_only_in_totals(totals, hits):
    totals.gm.refused("invalid", "POST", "/advantages", {"name": "Cover", "dice": 3})
    hits.gm.refused("invalid", "POST", "/advantages", {"name": "Cover", "dice": 2})


def test_a_success_creates_two_dice_for_the_actor_once_it_is_settled(totals):
    missed = lift(totals, 1, 1, difficulty=5, intent="create_advantage")
    totals.gm.post(at(missed, "settle"))
    lift(totals, 9, 9, difficulty=5, intent="create_advantage")
    assert uses(totals) == []
    roll = won(totals)
    [made] = totals.ben.all("/advantages")
    assert (made["dice"], made["holder_id"], made["roll_id"]) == (2, totals.hero["id"], roll["id"])


def test_a_success_may_create_it_for_an_ally(totals):
    ally = totals.ben.post("/characters", {"name": "Ally"})
    plan = {"name": "Distraction", "dice": 1, "holder_id": ally["id"]}
    assert won(totals, advantage=plan)["advantage"] == plan
    [made] = totals.ben.all("/advantages")
    assert made.items() >= (plan | {"uses": 3}).items()


def test_settling_again_does_not_restore_spent_uses(totals):
    roll = won(totals, advantage={"dice": 1})
    [made] = totals.gm.all("/advantages")
    totals.ana.post("/rolls", using(totals.hero, made))
    totals.gm.post(at(roll, "reopen"))
    assert uses(totals) == []
    totals.gm.post(at(roll, "settle"))
    assert totals.gm.all("/advantages") == [made | {"uses": 2}]


def test_correcting_its_dice_does_not_refill_an_advantage(totals):
    roll = won(totals)
    totals.ana.post("/rolls", using(totals.hero, *totals.gm.all("/advantages")))
    totals.gm.post(at(roll, "reopen"))
    totals.gm.patch(at(roll), {"advantage": {"dice": 1}})
    totals.gm.post(at(roll, "settle"))
    assert uses(totals) == []


def test_a_void_withdraws_what_is_left_and_the_rolls_that_used_it_stand(totals):
    roll = won(totals, advantage={"dice": 1})
    helped = totals.ana.post("/rolls", using(totals.hero, *totals.gm.all("/advantages")))
    totals.gm.post(at(roll, "void"))
    assert uses(totals) == []
    assert totals.ana.get(at(helped)) == helped
