"""Short ways to make the stored rolls that many tests start from."""

from tests.support.callers import Caller
from tests.support.sample_campaigns import export

TABLE = {"Act-As": "table"}


def side(character, **choice):
    return {"character_id": character["id"], **choice}


def at(subject, step=""):
    """The address of a roll or a character, or of a step in its life."""
    collection = "rolls" if "actor" in subject else "characters"
    return f"/{collection}/{subject['id']}/{step}".removesuffix("/")


def lift(party, *faces, by=None, choice=None, **terms):
    """In `totals`, the hero throws Strength: two dice, unless `choice` adds more."""
    actor = side(party.hero, ability="strength", faces=list(faces or (3, 4)), **(choice or {}))
    return (by or party.ana).post("/rolls", {"actor": actor, **terms})


def sneak(party, face, by=None, **terms):
    """In `hits`, the hero throws a pool of one die."""
    actor = side(party.hero, attribute="mind", approach="fade", faces=[face])
    return (by or party.ana).post("/rolls", {"actor": actor, **terms})


def adjust(caller, character, counter, delta, **more):
    return caller.post(at(character, "adjustments"), {"counter": counter, "delta": delta, **more})


def last_seq(caller: Caller):
    return caller.get("/me")["last_seq"]


def ids(items):
    return [item["id"] for item in items]


def sources(throw):
    return [(each["kind"], each.get("name"), each["dice"]) for each in throw["pool"]["sources"]]


def offers(subject, action):
    return [can for can in subject["can"] if can["action"] == action]


def options(can, pointer):
    field = next(field for field in can["fields"] if field["pointer"] == pointer)
    return [option["value"] for option in field["options"]]


def stored_state(gm):
    """The whole export, to check that a call changed nothing."""
    return export(gm).decode()
