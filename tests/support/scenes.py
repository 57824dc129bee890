"""Short ways to start, play and read a scene."""


def fight(party, *turns, **more):
    """Each of `turns` is a character or an entry."""
    entries = [each.get("id", each) for each in turns]
    return party.gm.post("/scenes", {"name": "Fight", "turns": entries, **more})


def here(scene, step=""):
    return f"/scenes/{scene['id']}/{step}".removesuffix("/")


def end_turn(caller, scene, **body):
    return caller.post(here(scene, "turns"), body)


def up(scene):
    """The name of the character whose turn it is, if the scene tells."""
    names = {turn["character_id"]: turn["name"] for turn in scene["turns"]}
    return names[scene["current_id"]] if "current_id" in scene else None


def clock(scene):
    return {turn["name"]: turn["time"] for turn in scene["turns"]}
