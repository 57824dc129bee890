"""The one way out: each record as the caller may see it. Routes, events and `text` all use this."""

from typing import cast

from tensided.campaign import access, can, progression, sides, standing
from tensided.campaign.records import AdvantageRecord, CharacterRecord, DramaTokenRecord, RollRecord
from tensided.campaign.sides import Seat
from tensided.campaign.state import Table
from tensided.wire.characters import Character
from tensided.wire.holdings import Advantage, DramaToken
from tensided.wire.rolls import CountedPool, Roll, SpendMade, Throw
from tensided.wire.text import describe


def _without_sheet(throw: Throw) -> Throw:
    throw = throw.copy()
    if "pool" in throw:
        throw["pool"] = cast(CountedPool, {**throw["pool"]})
        del throw["pool"]["sources"]
    if "spends" in throw:
        throw["spends"] = [
            cast(SpendMade, {name: value for name, value in spend.items() if name != "name"})
            for spend in throw["spends"]
        ]
    return throw


def show_side(seat: Seat, throw: Throw) -> Throw:
    table, state, character = seat.table, seat.state, seat.character
    shown: Throw = {}
    if "name" in state and (character is None or access.knows_of(table, character)):
        shown["name"] = state["name"]
        if character is not None:
            shown["character_id"] = character.id
    if not access.sees_throw(*seat):
        return shown
    if character is not None and not access.sees_sheet(table, character):
        return {**shown, **_without_sheet(throw)}
    if state.get("fixed"):
        shown["fixed"] = state["fixed"]
    return {**shown, **throw}


def outline_roll(table: Table, roll: RollRecord) -> Roll:
    """The part of a roll that a stateless one has too, without its `text`."""
    shown = standing.verdict(table.game, roll)
    for name in roll.sides:
        shown[name] = show_side(Seat(table, roll, name), shown[name])
    if not access.sees_difficulty(table, roll):
        shown.pop("difficulty", None)
        shown.pop("difficulty_label", None)
    if not access.sees_margin(table, roll):
        shown.pop("margin", None)
    return shown


def show_roll(table: Table, roll: RollRecord, *, with_chances: bool = False) -> Roll:
    shown = outline_roll(table, roll)
    shown["id"] = roll.id
    shown["version"] = roll.version
    shown["status"] = roll.status
    shown["waiting_for"] = sides.waits(roll)
    shown["author_id"] = roll.author_id
    shown["created_at"] = roll.created_at
    shown["visibility"] = roll.visibility
    shown["secret"] = roll.secret
    if roll.target_id and access.knows_of(table, table.characters[roll.target_id]):
        shown["target_id"] = roll.target_id
    if roll.advantage and access.sees_sheet_of(
        table, roll.advantage.get("holder_id", roll.actor_id)
    ):
        shown["advantage"] = roll.advantage
    shown["text"] = describe(shown)
    shown["can"] = can.on_roll(table, roll, with_chances)
    return shown


def show_character(table: Table, character: CharacterRecord) -> Character:
    shown: Character = {"id": character.id, "name": character.name, "kind": character.kind}
    if not access.sees_sheet(table, character):
        return shown
    if character.owner_id:
        shown["owner_id"] = character.owner_id
    if character.external_id:
        shown["external_id"] = character.external_id
    shown["version"] = character.version
    shown["visibility"] = character.visibility
    shown["archived"] = character.archived
    shown["sheet"] = character.sheet
    shown["counters"] = character.counters
    if "learning" in character.sheet:
        shown["progress"] = [
            {"name": power["name"], "tokens": tokens}
            for power in character.sheet["learning"]
            if (tokens := progression.tokens_spent(character, power["name"]))
        ]
    shown["notes"] = character.notes
    shown["metadata"] = character.metadata
    shown["can"] = can.on_character(table, character)
    return shown


def show_advantage(table: Table, advantage: AdvantageRecord) -> Advantage:
    shown: Advantage = {
        "id": advantage.id,
        "name": advantage.name,
        "dice": advantage.dice,
        "uses": advantage.uses,
    }
    if advantage.holder_id:
        shown["holder_id"] = advantage.holder_id
    if advantage.roll_id and access.sees(table, "roll", advantage.roll_id):
        shown["roll_id"] = advantage.roll_id
    return shown


def show_drama_token(table: Table, token: DramaTokenRecord) -> DramaToken:
    shown: DramaToken = {
        "id": token.id,
        "character_id": token.character_id,
        "trait": token.trait,
        "spent": token.spent,
    }
    if access.sees(table, "roll", token.roll_id):
        shown["roll_id"] = token.roll_id
    return shown
