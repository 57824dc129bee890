"""Chat commands as stored rolls."""

from tests.support.shortcuts import at, sources


def typed(party, command, **more):
    return {"command": command, "character_id": party.hero["id"], **more}


def test_a_hits_command_names_things_from_the_sheet(hits):
    body = typed(hits, "Body + FORCE + iron skin + crowbar vs 3 # Kick the DOOR", faces=[7] * 11)
    answer = hits.ana.send("POST", "/rolls/command", body)
    roll = answer.json()
    assert (answer.status_code, answer.headers["location"]) == (201, at(roll))
    named = [name for _, name, _ in sources(roll["actor"])]
    assert named == ["body", "force", "Iron Skin", "crowbar"]
    assert (roll["action"], roll["margin"], roll["status"]) == ("Kick the DOOR", 8, "settled")


def test_a_totals_command_brings_boosts_and_can_be_spent_on(totals):
    body = typed(totals, "aim + touch of fire + 1d10 - 2 vs 25", faces=[3] * 10, intent="stun")
    roll = totals.ana.post("/rolls/command", body)
    assert ("power", "Fire Mastery", 1) in sources(roll["actor"])
    assert (roll["actor"]["score"], roll["effect"]["kind"]) == (28, "stun")
    spent = totals.ana.post(at(roll, "spends"), {"kind": "hero_point", "faces": [10]})
    assert spent["actor"]["score"] == 35


def test_faces_are_the_actors_and_then_the_opponents(totals):
    body = typed(totals, "strength vs 1d10+1", faces=[1, 2, 9], visibility="private")
    roll = totals.ana.post("/rolls/command", body)
    assert (roll["actor"]["score"], roll["opponent"]["score"]) == (3, 10)
    assert roll["visibility"] == "private"
    short = totals.ana.refused("against_rules", "POST", "/rolls/command", body | {"faces": [1]})
    assert short["faces_needed"] == 3


def test_a_command_needs_no_character_and_then_knows_no_names(hits):
    roll = hits.ben.post("/rolls/command", {"command": "14h", "faces": [1] * 12})
    assert (roll["actor"]["score"], roll["author_id"]) == (1, hits.ben.id)
    hits.ben.refused("invalid", "POST", "/rolls/command", {"command": "body + force"})


def test_a_faulty_command_is_refused_as_a_fault_in_the_command(totals, hits):
    for party, code, command in (
        (totals, "invalid", "7h vs 3"),
        (totals, "invalid", "touch of fire vs 9"),
        (totals, "invalid", "aim + fire wall"),
        (totals, "invalid", "aim + 200d10"),
        (totals, "against_rules", "aim + dodge"),
        (totals, "against_rules", "aim + touch of fire + touch of fire"),
        (hits, "invalid", "body vs 2"),
        (hits, "invalid", "body + force + 2h"),
        (hits, "against_rules", "body + mind + force"),
        (hits, "against_rules", "body + force + crowbar + crowbar"),
    ):
        problem = party.ana.refused(code, "POST", "/rolls/command", typed(party, command))
        assert problem["errors"][0]["pointer"] == "/command", command
    misspelt = hits.ana.refused("invalid", "POST", "/rolls/command", typed(hits, "body + crowbr"))
    assert "'crowbar'?" in misspelt["detail"]
