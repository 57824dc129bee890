"""A roll as one line for a chat log. It says only what the Roll that it is given holds."""

from tensided.core import names
from tensided.wire.rolls import Die, Roll, Throw

_NAMED_BY = ("attribute", "approach", "ability")
_WAITS = {"throw": "a throw", "setback": "the GM's answer", "cost": "a cost to be paid or declined"}


def counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


def _die(die: Die) -> str:
    if len(die) == 1:
        return str(die["face"])
    faces = "→".join(map(str, [*die.get("replaced", ()), die["face"]]))
    return f"+{faces}" if "added_by" in die else faces


def _throw(game: str, throw: Throw) -> str:
    who = throw.get("name")
    if "dice" not in throw:
        return who or "someone"
    pool = throw["pool"]
    used = [
        names.title(source["name"])
        for source in pool.get("sources", ())
        if source["kind"] in _NAMED_BY and "name" in source
    ]
    faces = ", ".join([_die(die) for die in throw["dice"]])
    if game == "hits":
        bonus = f" + {pool['automatic_hits']} automatic" if pool["automatic_hits"] else ""
        line = f"{pool['dice']}h [{faces}]{bonus} = {counted(throw['score'], 'hit', 'hits')}"
    else:
        bonus = f" {pool['flat']:+}" if pool["flat"] else ""
        line = f"{pool['dice']}d10 [{faces}]{bonus} = {throw['score']}"
    if used:
        line = f"{' + '.join(used)} {line}"
    return f"{who}: {line}" if who else line


def _verdict(roll: Roll) -> list[str]:
    parts = []
    if outcome := roll.get("outcome"):
        parts.append("Setback" if outcome == "setback" else outcome.replace("_at_", " at a "))
    if "opponent" in roll and roll["opponent"].get("setback"):
        parts.append("a Setback for the opponent")
    if additional := roll.get("additional_successes"):
        parts.append(counted(additional, "additional success", "additional successes"))
    if effect := roll.get("effect"):
        parts.append(f"{effect['amount']} {effect['kind'].title()}")
    if waits := roll.get("waiting_for"):
        parts.append(f"waiting for {_WAITS[waits[0]['for']]}")
    if roll.get("status") == "void":
        parts.append("void")
    return parts


def describe(roll: Roll) -> str:
    line = _throw(roll["game"], roll["actor"])
    if "opponent" in roll:
        line += f" vs {_throw(roll['game'], roll['opponent'])}"
    elif "difficulty" in roll:
        line += f" vs {roll['difficulty']}"
    if verdict := _verdict(roll):
        line += f": {', '.join(verdict)}"
    if "action" in roll:
        line += f" ({roll['action']})"
    return names.one_line(line)
