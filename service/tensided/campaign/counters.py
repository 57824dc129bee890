"""The only code that moves a counter, so that the deltas in the log add up to it."""

from tensided.campaign import access
from tensided.campaign.records import CharacterRecord, Delta, Detail, RollRecord
from tensided.campaign.state import Table
from tensided.core import hits, limits, names, totals
from tensided.core.refusals import Forbidden, Invalid, LimitReached, NotEnough
from tensided.wire.characters import Adjustment

OF_GAME = {"hits": hits.COUNTERS, "totals": totals.COUNTERS}
_GRANTED_BY_GM = ("hero_points", "progression_tokens")


def move(table: Table, character: CharacterRecord, counter: str, delta: int, why: Detail) -> int:
    """Moves a counter as far as its range allows, and says how far that was."""
    value = character.counters[counter]
    delta = max(-value, min(delta, limits.COUNTER - value))
    if delta:
        character.counters[counter] += delta
        table.touch(character)
        detail: Detail = {"counter": counter, "delta": delta, **why}
        table.log("counter.changed", detail, character_id=character.id)
    return delta


def move_for(table: Table, roll: RollRecord, character_id: str, counter: str, delta: int) -> Delta:
    moved = move(table, table.characters[character_id], counter, delta, {"cause_id": roll.id})
    return {"character_id": character_id, "counter": counter, "delta": moved}


def reverse(table: Table, roll: RollRecord, delta: Delta) -> None:
    move_for(table, roll, delta["character_id"], delta["counter"], -delta["delta"])


def charge(table: Table, roll: RollRecord, character_id: str, counter: str, delta: int) -> None:
    """Moves a counter as a price of the roll, which a void gives back."""
    if delta:
        paid = move_for(table, roll, character_id, counter, delta)
        roll.ledger.setdefault("payments", []).append(paid)


def check_has(character: CharacterRecord, counter: str, needed: int, pointer: str) -> None:
    if (held := character.counters[counter]) < needed:
        who = names.quoted(character.name)
        raise NotEnough(f"{who} has {held:,} {names.title(counter)} and needs {needed:,}.", pointer)


def may_raise(table: Table, counter: str) -> bool:
    return table.is_gm or counter not in _GRANTED_BY_GM


def adjust(table: Table, character_id: str, body: Adjustment) -> CharacterRecord:
    character = access.controlled(table, character_id)
    if body.counter not in character.counters:
        known = ", ".join(character.counters)
        raise Invalid(f"The counters of `{table.game}` are {known}.", "/counter")
    if body.delta > 0 and not may_raise(table, body.counter):
        raise Forbidden(f"Only a GM may give {names.title(body.counter)}.", "/delta")
    access.check_version(character, body)
    check_has(character, body.counter, -body.delta, "/delta")
    if character.counters[body.counter] + body.delta > limits.COUNTER:
        raise LimitReached(f"A counter holds {limits.COUNTER:,} at most.", "/delta")
    move(table, character, body.counter, body.delta, {"reason": body.reason or "adjusted"})
    return character
