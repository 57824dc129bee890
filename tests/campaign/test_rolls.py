"""From the names on a sheet to a stored roll."""

from tests.support.shortcuts import at, lift, side, sneak, sources


def refused(caller, code, actor, **terms):
    problem = caller.refused(code, "POST", "/rolls", {"actor": actor, **terms})
    return problem | {"pointer": problem.get("errors", [{}])[0].get("pointer")}


def test_a_stored_roll_is_the_stateless_roll_and_its_record(totals):
    faces, terms = [5] * 9, {"difficulty": 25, "intent": "stun", "action": "Fire Blast"}
    smoke = [{"name": "smoke", "flat": -3}]
    actor = side(totals.hero, ability="Aim", powers=["touch-of-fire"], modifiers=smoke, faces=faces)
    answer = totals.ana.send("POST", "/rolls", {"actor": actor, **terms})
    roll = answer.json()
    assert (answer.status_code, answer.headers["location"]) == (201, at(roll))
    assert totals.ana.get(at(roll)) == roll

    pool = {
        "ability": {"name": "aim", "rating": 6},
        "powers": [{"name": "Touch of Fire", "dice": 2}, {"name": "Fire Mastery", "dice": 1}],
        "modifiers": smoke,
    }
    bare = totals.ana.post("/resolve", {"game": "totals", "pool": pool, "faces": faces, **terms})
    bare["actor"] |= {"name": "Firebike Mike", "character_id": totals.hero["id"]}
    assert (bare["actor"]["score"], bare["effect"]) == (42, {"kind": "stun", "amount": 2})
    bare["effect"] |= {"no_target": True}
    text = f"Firebike Mike: {bare['text']}".replace("2 Stun", "2 Stun, with nobody to take it")
    assert roll == roll | bare | {"text": text}
    assert (roll["version"], roll["status"], roll["waiting_for"]) == (1, "open", [])
    assert roll["author_id"] == totals.ana.id


def test_a_boost_counts_once_and_only_beside_a_power_of_its_family(totals):
    flare, cape = {"name": "Flare", "dice": 1, "tags": ["FIRE"]}, {"name": "Cape", "flat": 2}
    powers = [*totals.hero["sheet"]["powers"], flare, cape]
    totals.ana.patch(at(totals.hero), {"sheet": {"powers": powers}})

    def joined(*named):
        roll = totals.ana.post("/rolls", {"actor": side(totals.hero, ability="aim", powers=named)})
        return [name for _, name, _ in sources(roll["actor"])[1:]]

    assert joined() == []
    assert joined("Cape") == ["Cape"]
    assert joined("Touch of Fire", "Flare") == ["Touch of Fire", "Flare", "Fire Mastery"]
    assert joined("Fire Mastery", "Flare") == ["Fire Mastery", "Flare"]


def test_a_hits_pool_takes_any_gear_and_is_capped(hits):
    choice = {"attribute": "body", "approach": "force", "power": "iron skin"}
    actor = side(hits.hero, **choice, edges=["CROWBAR", "a borrowed jack"])
    roll = hits.ana.post("/rolls", {"actor": actor, "difficulty": 3})
    assert sources(roll["actor"]) == [
        ("attribute", "body", 4),
        ("approach", "force", 3),
        ("power", "Iron Skin", 2),
        ("edge", "crowbar", 2),
        ("edge", "a borrowed jack", 2),
    ]
    assert (len(roll["actor"]["dice"]), roll["actor"]["pool"]["automatic_hits"]) == (12, 0)
    assert roll["actor"]["dice_from"] == "server"


def test_a_hits_roll_settles_by_itself_once_it_has_an_outcome(hits):
    assert sneak(hits, 7, difficulty=2)["status"] == "settled"
    undecided = sneak(hits, 7)
    assert (undecided["status"], undecided.get("outcome")) == ("open", None)
    decided = hits.gm.patch(at(undecided), {"difficulty": 1})
    assert (decided["status"], decided["outcome"]) == ("settled", "success")


def test_a_totals_choice_that_does_not_fit_is_refused_at_its_place(totals):
    for code, pointer, choice in (
        ("invalid", "/actor/ability", {"ability": None, "powers": ["Touch of Fire"]}),
        ("invalid", "/actor/dice", {"dice": 3}),
        ("invalid", "/actor/edges", {"edges": ["crowbar"]}),
        ("invalid", "/actor/name", {"name": "Someone else"}),
        ("invalid", "/actor", {"modifiers": [{"dice": 195}]}),
        ("against_rules", "/actor/powers/0", {"powers": ["Fire Wall"]}),
        ("against_rules", "/actor", {"powers": ["Touch of Fire", "touch of fire"]}),
        ("against_rules", "/actor/faces", {"faces": [1]}),
        ("not_enough", "/actor/hero_points", {"hero_points": 3}),
    ):
        actor = side(totals.hero, **{"ability": "aim", **choice})
        assert refused(totals.ana, code, actor)["pointer"] == pointer
    misspelt = side(totals.hero, ability="aim", powers=["Touch of Fyre"])
    assert "'Touch of Fire'?" in refused(totals.ana, "against_rules", misspelt)["detail"]


def test_a_hits_choice_that_does_not_fit_is_refused_at_its_place(hits):
    for code, pointer, choice in (
        ("invalid", "/actor/approach", {"approach": None}),
        ("invalid", "/actor/dice", {"dice": 3}),
        ("invalid", "/actor/hero_points", {"hero_points": 1}),
        ("against_rules", "/actor/power", {"power": "Flight"}),
        ("against_rules", "/actor/edges", {"edges": ["a", "b", "c"]}),
        ("against_rules", "/actor/edges", {"edges": ["crowbar", "Crowbar"]}),
    ):
        actor = side(hits.hero, **{"attribute": "body", "approach": "force", **choice})
        assert refused(hits.ana, code, actor)["pointer"] == pointer
    assert refused(hits.ana, "invalid", {"dice": 2}, intent="stun")["pointer"] == "/intent"


def test_a_roll_takes_no_seed_and_only_one_thing_to_beat(totals):
    refused(totals.gm, "invalid", {"dice": 2}, seed="lucky")
    refused(totals.gm, "invalid", {"dice": 2}, difficulty=9, opponent={"dice": 2})


def test_a_side_without_a_character_is_a_name_and_dice(totals):
    actor, opponent = {"name": "Tide", "dice": 1, "faces": [0]}, {"dice": 1, "faces": [4]}
    roll = totals.ben.post("/rolls", {"actor": actor, "opponent": opponent})
    assert (roll["actor"]["name"], roll["margin"], roll["winner"]) == ("Tide", 6, "actor")
    assert "character_id" not in roll["actor"]
    refused(totals.ben, "invalid", {"name": "Tide"})
    refused(totals.ben, "against_rules", {"dice": 2, "hero_points": 1})


def test_a_player_chooses_only_for_their_own_character(totals):
    refused(totals.ben, "forbidden", side(totals.hero, ability="aim"))
    refused(totals.ben, "forbidden", side(totals.hero))
    refused(totals.ben, "forbidden", {"dice": 2}, opponent=side(totals.hero, ability="dodge"))


def test_by_default_only_a_gm_enters_faces_on_any_route(totals):
    thrown, called = lift(totals), totals.gm.post("/rolls", {"actor": side(totals.hero)})
    totals.gm.patch("/campaign", {"settings": {"players_enter_faces": False}})
    for path, body in (
        ("/rolls", {"actor": {"dice": 1, "faces": [10]}}),
        ("/rolls", {"actor": {"dice": 1}, "opponent": {"dice": 1, "faces": [1]}}),
        ("/rolls/command", {"command": "1d10", "faces": [10]}),
        (at(called, "throws"), {"ability": "strength", "faces": [10, 10]}),
        (at(thrown, "spends"), {"kind": "hero_point", "faces": [10]}),
    ):
        totals.ana.refused("forbidden", "POST", path, body)
        roll = totals.gm.post(path, body)
        assert roll.get("opponent", roll["actor"])["dice_from"] == "entered"


def test_later_edits_to_a_sheet_or_a_setting_never_change_a_roll(totals):
    opponent = {"dice": 1, "faces": [5]}
    roll = lift(totals, *[1] * 5, choice={"powers": ["Touch of Fire"]}, opponent=opponent)
    edit = {"name": "Mick", "sheet": {"abilities": {"strength": 9}, "powers": []}}
    totals.ana.patch(at(totals.hero), edit)
    totals.gm.patch("/campaign", {"settings": {"ties": "actor"}})
    assert totals.ana.get(at(roll)) == roll
    assert roll["winner"] == "opponent"
    assert lift(totals, *[1] * 9, opponent={"dice": 1, "faces": [9]})["winner"] == "actor"
