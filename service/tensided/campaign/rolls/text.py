"""A roll as one line for a chat log. It says only what the Roll that it is given holds."""

from typing import TYPE_CHECKING

from tensided.core import names
from tensided.wire.rolls import Die, Roll, Throw

if TYPE_CHECKING:
    from tensided.campaign.game import Game

_WAITS = {"throw": "a throw", "setback": "the GM's answer", "cost": "a cost to be paid or declined"}


def counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


def _die(die: Die) -> str:
    if len(die) == 1:
        return str(die["face"])
    faces = "→".join(map(str, [*die.get("replaced", ()), die["face"]]))
    return f"+{faces}" if "added_by" in die else faces


def _throw(game: "Game", throw: Throw) -> str:
    who = throw.get("name")
    if "dice" not in throw:
        return who or "someone"
    used = [
        names.title(source["name"])
        for source in throw["pool"].get("sources", ())
        if source["kind"] in game.choices.fixable and "name" in source
    ]
    line = game.dice.describe(throw, ", ".join([_die(die) for die in throw["dice"]]))
    if used:
        line = f"{' + '.join(used)} {line}"
    return f"{who}: {line}" if who else line


def shown_sides(roll: Roll) -> list[Throw]:
    """A Roll's sides, in the order of its record's."""
    return [roll["actor"], roll["opponent"]] if "opponent" in roll else [roll["actor"]]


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


def describe(game: "Game", roll: Roll, note: str = "") -> str:
    line = _throw(game, roll["actor"])
    if "opponent" in roll:
        line += f" vs {_throw(game, roll['opponent'])}"
    elif "difficulty" in roll:
        line += f" vs {roll['difficulty']}"
    if verdict := _verdict(roll):
        line += f": {', '.join(verdict)}"
    if "action" in roll:
        line += f" ({roll['action']})"
    return names.one_line(f"{line}. {note}" if note else line)
