"""The only code that moves a counter, so that the deltas in the log add up to it."""

from tensided.campaign.characters.access import find_controlled
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.edits import check_version
from tensided.campaign.log.records import Detail
from tensided.campaign.state import CampaignState
from tensided.core import limits, names
from tensided.core.refusals import Forbidden, Invalid, LimitReached, NotEnough
from tensided.wire.characters import Adjustment


def label(character: CharacterRecord, counter: str) -> str:
    """A counter's name as people write it."""
    return names.title(counter) if counter in character.counters else counter


def is_out(state: CampaignState, character: CharacterRecord) -> bool:
    return 0 < character.out_at <= character.counters.get(state.game.sheets.takes_out or "", 0)


def log_if_out_changed(state: CampaignState, character: CharacterRecord, was_out: bool) -> None:
    """Those who see only its name cannot see the counter move, but they can see this."""
    if is_out(state, character) != was_out:
        detail: Detail = {"changed": ["out"], "verb": "is back in" if was_out else "is out"}
        state.log("character.changed", detail, character_id=character.id)


def move(
    state: CampaignState, character: CharacterRecord, counter: str, delta: int, why: Detail
) -> int:
    """Moves a counter as far as its range allows, and says how far that was."""
    values = character.counters if counter in character.counters else character.own_counters
    delta = max(-values[counter], min(delta, limits.COUNTER - values[counter]))
    if delta:
        was_out = is_out(state, character)
        values[counter] += delta
        state.mark_changed(character)
        detail: Detail = {"counter": counter, "delta": delta, **why}
        state.log("counter.changed", detail, character_id=character.id)
        log_if_out_changed(state, character, was_out)
    return delta


def follow_sheet(state: CampaignState, character: CharacterRecord) -> None:
    """Gives a character just the own counters that its sheet names."""
    old, named = dict(character.own_counters), character.sheet.get("counters", [])
    character.own_counters = old | {name: old.get(name, 0) for name in named}
    for name, value in old.items():
        if name not in named:
            # One that is only spelt differently keeps its value.
            respelt = names.find(name, [each for each in named if each not in old])
            why: Detail = {"reason": "renamed" if respelt else "removed from the sheet"}
            move(state, character, name, -value, why)
            if respelt:
                move(state, character, respelt, value, why)
    character.own_counters = {name: character.own_counters[name] for name in named}


def find_counter(character: CharacterRecord, name: str, pointer: str) -> str:
    if found := names.find(name, character.all_counters):
        return found
    known = ", ".join(map(names.shortened, character.all_counters))
    raise Invalid(f"The counters of {names.quoted(character.name)} are {known}.", pointer)


def check_has(character: CharacterRecord, counter: str, needed: int, pointer: str) -> None:
    if (held := character.all_counters[counter]) < needed:
        who, what = names.quoted(character.name), names.shortened(label(character, counter))
        raise NotEnough(f"{who} has {held:,} {what} and needs {needed:,}.", pointer)


def may_raise(state: CampaignState, counter: str) -> bool:
    return state.is_gm or counter not in state.game.sheets.granted_by_gm


def adjust(state: CampaignState, character_id: str, body: Adjustment) -> CharacterRecord:
    if (body.delta is None) == (body.to is None):
        raise Invalid("Send either `delta` or `to`.", "/delta")
    character = find_controlled(state, character_id)
    counter = find_counter(character, body.counter, "/counter")
    value = character.all_counters[counter]
    delta, at = (body.delta or 0, "/delta") if body.to is None else (body.to - value, "/to")
    if delta > 0 and not may_raise(state, counter):
        raise Forbidden(f"Only a GM may give {names.title(counter)}.", at)
    check_version(character.version, body)
    check_has(character, counter, -delta, at)
    if value + delta > limits.COUNTER:
        raise LimitReached(f"A counter holds {limits.COUNTER:,} at most.", at)
    move(state, character, counter, delta, {"reason": body.reason or "adjusted"})
    return character
