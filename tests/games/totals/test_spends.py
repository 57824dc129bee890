"""Hero Points, Drama Traits and the Drama Tokens that they give the GM."""

from tests.support.shortcuts import adjust, at, lift, side, sneak

POINT, TRAIT = {"kind": "hero_point"}, {"kind": "drama_trait", "name": "hot headed"}


def test_a_hero_point_adds_a_die_before_and_rerolls_the_first_lowest_after(totals):
    roll = lift(totals, 6, 2, 2, choice={"hero_points": 1}, difficulty=15)
    roll = totals.ana.post(at(roll, "spends"), POINT | {"faces": [9]})
    assert roll["actor"]["dice"] == [{"face": 6}, {"face": 9, "replaced": [2]}, {"face": 2}]
    assert (roll["outcome"], roll["actor"]["costs"]["hero_points"]) == ("success", 2)
    assert totals.ana.counters(totals.hero)["hero_points"] == 0
    totals.ana.refused("not_enough", "POST", at(roll, "spends"), POINT)


def test_a_named_die_keeps_a_worse_face_and_may_be_rerolled_again(totals):
    roll = lift(totals, 3, 8)
    for face in (5, 1):
        roll = totals.ana.post(at(roll, "spends"), POINT | {"die": 1, "faces": [face]})
    assert roll["actor"]["dice"] == [{"face": 3}, {"face": 1, "replaced": [8, 5]}]


def test_a_spend_that_is_refused_costs_nothing(totals):
    roll = lift(totals)
    for code, spend in (
        ("against_rules", POINT | {"die": 2}),
        ("against_rules", POINT | {"faces": [1, 2]}),
        ("against_rules", TRAIT | {"name": "Shy"}),
        ("invalid", POINT | {"name": "Hot-headed"}),
        ("invalid", {"kind": "drama_trait"}),
        ("invalid", {"kind": "advantage"}),
        ("stale_version", POINT | {"version": 0}),
    ):
        totals.ana.refused(code, "POST", at(roll, "spends"), spend)
    assert totals.ana.get(at(roll)) == roll
    assert totals.ana.counters(totals.hero) == totals.hero["counters"]


def test_a_drama_trait_rerolls_adds_a_die_and_works_once_per_roll(totals):
    roll = totals.ana.post(at(lift(totals, 2, 8), "spends"), TRAIT | {"faces": [9, 1]})
    assert roll["actor"]["dice"] == [
        {"face": 9, "replaced": [2]},
        {"face": 8},
        {"face": 1, "added_by": "drama_trait"},
    ]
    totals.ana.refused("against_rules", "POST", at(roll, "spends"), TRAIT)
    totals.ana.post(at(lift(totals), "spends"), TRAIT)
    assert totals.ana.counters(totals.hero) == totals.hero["counters"]
    assert len(totals.ana.all("/drama-tokens")) == 2


def test_the_gm_spends_a_drama_token_once(totals):
    roll = totals.ana.post(at(lift(totals), "spends"), TRAIT)
    [token] = totals.ben.all("/drama-tokens")
    about = {"character_id": totals.hero["id"], "trait": "Hot-headed", "roll_id": roll["id"]}
    assert token == {"id": token["id"], **about, "spent": False, "can": []}
    path = f"/drama-tokens/{token['id']}/spend"
    assert [can["path"] for can in totals.gm.all("/drama-tokens")[0]["can"]] == [path]
    assert totals.gm.post(path) == token | {"spent": True}
    totals.gm.refused("wrong_state", "POST", path)
    assert totals.ben.all("/drama-tokens") == []
    assert totals.ben.all("/drama-tokens", spent="true") == [token | {"spent": True}]


def test_once_both_have_thrown_either_side_spends_in_any_order(totals):
    robot = totals.npc(counters={"hero_points": 1})
    roll = lift(totals, 3, 4, opponent=side(robot))
    totals.ana.refused("wrong_state", "POST", at(roll, "spends"), POINT)
    totals.gm.post(at(roll, "throws"), {"ability": "strength", "faces": [4, 4]})
    totals.ana.refused("forbidden", "POST", at(roll, "spends"), POINT | {"side": "opponent"})
    for caller, spend, margin in (
        (totals.ana, {"faces": [6]}, 2),
        (totals.gm, {"side": "opponent", "faces": [9]}, -3),
        (totals.ana, {"faces": [10]}, 3),
    ):
        assert caller.post(at(roll, "spends"), POINT | spend)["margin"] == margin
    assert totals.gm.counters(robot)["hero_points"] == 0


def test_a_left_out_side_is_one_that_has_a_character_to_pay(totals):
    opponent = side(totals.hero, ability="dodge")
    roll = totals.gm.post("/rolls", {"actor": {"dice": 3}, "opponent": opponent})
    assert totals.gm.post(at(roll, "spends"), POINT)["opponent"]["costs"]["hero_points"] == 1
    totals.gm.refused("against_rules", "POST", at(roll, "spends"), POINT | {"side": "actor"})


def test_a_throw_takes_100_spends_and_200_dice(totals):
    adjust(totals.gm, totals.hero, "hero_points", 200)
    roll = lift(totals, *[1] * 101, choice={"hero_points": 99})
    assert totals.ana.post(at(roll, "spends"), POINT)["can"] == []
    totals.ana.refused("limit_reached", "POST", at(roll, "spends"), POINT)
    full = lift(totals, *[1] * 200, choice={"modifiers": [{"dice": 198}]})
    assert [can["body"]["kind"] for can in full["can"]] == ["hero_point"]
    totals.ana.refused("limit_reached", "POST", at(full, "spends"), TRAIT)


def test_neither_game_has_the_others_steps(totals, hits):
    hits.ana.refused("wrong_state", "POST", at(sneak(hits, 7), "spends"), POINT)
    roll = lift(totals)
    totals.gm.refused("wrong_state", "POST", at(roll, "setback"), {"kind": "fact", "text": "Rain"})
    totals.ana.refused("wrong_state", "POST", at(roll, "cost"), {"accept": True})
