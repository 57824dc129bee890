"""One side of a stored roll: what it waits for, and who may act on it."""

from typing import NamedTuple

from tensided.campaign import access
from tensided.campaign.records import CharacterRecord, RollRecord, SideState
from tensided.campaign.state import Table
from tensided.core.refusals import AgainstRules, Forbidden, Invalid, WrongState
from tensided.wire.base import SideName
from tensided.wire.roll_requests import OnSide
from tensided.wire.rolls import Wait

_UNREADY = {
    "throw": "No throw is awaited from that side.",
    "setback": "No Setback on that side awaits the GM's answer.",
    "cost": "No cost has been offered to that side.",
}


class Seat(NamedTuple):
    """A side, with the roll and the table that it belongs to."""

    table: Table
    roll: RollRecord
    name: SideName

    @property
    def state(self) -> SideState:
        return self.roll.sides[self.name]

    @property
    def character(self) -> CharacterRecord | None:
        character_id = self.roll.character_id(self.name)
        return self.table.characters[character_id] if character_id else None

    def sheet_holder(self, needed_for: str, pointer: str) -> CharacterRecord:
        if self.character is None:
            raise AgainstRules(f"A side without a character has no {needed_for}.", pointer)
        return self.character

    def fixed(self, part: str, chosen: str | None) -> str:
        """The Attribute, Approach or Ability to throw, given what a GM's call has fixed."""
        called = self.state.get("fixed", {}).get(part)
        if called is not None and chosen not in (None, called):
            raise AgainstRules(f"The GM has fixed the {part.title()} as `{called}`.", f"/{part}")
        if not (named := chosen or called):
            raise Invalid(f"`{part}` is required: choose one from the sheet.", f"/{part}")
        return str(named)


def waits(roll: RollRecord) -> list[Wait]:
    if roll.status == "void":
        return []
    sides = roll.sides.items()
    found: list[Wait] = [{"side": name, "for": "throw"} for name, s in sides if "throw" not in s]
    if found:
        return found
    for name, side in sides:
        answer = side.get("setback_answer")
        if answer is None and side.get("answer_owed"):
            found.append({"side": name, "for": "setback"})
        elif answer is not None and "cost" in answer and "accepted" not in answer:
            found.append({"side": name, "for": "cost"})
    return found


def ready(table: Table, roll: RollRecord, to: str) -> list[SideName]:
    """The sides on which the caller can now `throw`, `spend`, or answer a `setback` or `cost`."""
    if to == "setback" and not table.is_gm:
        return []
    if to == "spend":
        due = list(roll.sides) if roll.status == "open" and table.game == "totals" else []
        # Only a character has anything to spend, so a left-out `side` means one that has.
        due.sort(key=lambda name: roll.character_id(name) is None)
    else:
        due = [name for name in roll.sides if {"side": name, "for": to} in waits(roll)]
    return [name for name in due if access.controls_side(table, roll, name)]


def take_seat(table: Table, roll_id: str, body: OnSide, to: str) -> Seat:
    """The side that a request acts on, if the caller may do that now."""
    roll = access.roll(table, roll_id)
    if to == "setback":
        table.require_gm("answer a Setback")
    if body.side is not None and body.side not in roll.sides:
        raise AgainstRules("This roll has no opponent.", "/side")
    asked = [body.side] if body.side else list(roll.sides)
    own = [name for name in asked if access.controls_side(table, roll, name)]
    if not own:
        raise Forbidden("Only that side's controller or a GM may do that.")
    if table.game != {"spend": "totals", "setback": "hits", "cost": "hits"}.get(to, table.game):
        raise WrongState(f"A {to} is not part of `{table.game}`.")
    access.check_version(roll, body)
    for name in ready(table, roll, to):
        if name in own:
            return Seat(table, roll, name)
    raise WrongState(_UNREADY.get(to, f"Spends need an open roll, and this one is {roll.status}."))


def check_gm_roll_waits_on_no_player(table: Table, roll: RollRecord) -> None:
    if roll.visibility != "gm":
        return
    awaited = {wait["side"] for wait in waits(roll) if wait["for"] != "setback"}
    if any(name in awaited and access.is_players(table, roll, name) for name in roll.sides):
        raise AgainstRules("A roll that only GMs see cannot wait on a player: make it `private`.")
