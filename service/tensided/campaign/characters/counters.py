"""The only code that moves a counter, so that the deltas in the log add up to it."""

from tensided.campaign.characters.access import find_controlled
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.edits import check_version
from tensided.campaign.log.records import Detail
from tensided.campaign.state import CampaignState
from tensided.core import limits, names
from tensided.core.refusals import Forbidden, Invalid, LimitReached, NotEnough
from tensided.wire.characters import Adjustment


def move(
    state: CampaignState, character: CharacterRecord, counter: str, delta: int, why: Detail
) -> int:
    """Moves a counter as far as its range allows, and says how far that was."""
    value = character.counters[counter]
    delta = max(-value, min(delta, limits.COUNTER - value))
    if delta:
        character.counters[counter] += delta
        state.mark_changed(character)
        detail: Detail = {"counter": counter, "delta": delta, **why}
        state.log("counter.changed", detail, character_id=character.id)
    return delta


def check_has(character: CharacterRecord, counter: str, needed: int, pointer: str) -> None:
    if (held := character.counters[counter]) < needed:
        who = names.quoted(character.name)
        raise NotEnough(f"{who} has {held:,} {names.title(counter)} and needs {needed:,}.", pointer)


def may_raise(state: CampaignState, counter: str) -> bool:
    return state.is_gm or counter not in state.game.sheets.granted_by_gm


def adjust(state: CampaignState, character_id: str, body: Adjustment) -> CharacterRecord:
    character = find_controlled(state, character_id)
    if body.counter not in character.counters:
        known = ", ".join(character.counters)
        raise Invalid(f"The counters of `{state.game.name}` are {known}.", "/counter")
    if body.delta > 0 and not may_raise(state, body.counter):
        raise Forbidden(f"Only a GM may give {names.title(body.counter)}.", "/delta")
    check_version(character.version, body)
    check_has(character, body.counter, -body.delta, "/delta")
    if character.counters[body.counter] + body.delta > limits.COUNTER:
        raise LimitReached(f"A counter holds {limits.COUNTER:,} at most.", "/delta")
    move(state, character, body.counter, body.delta, {"reason": body.reason or "adjusted"})
    return character
