"""Who may see, and who controls, each record. What may not be seen is `not_found`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from tensided.campaign.records import (
    AdvantageRecord,
    CharacterRecord,
    DramaTokenRecord,
    MemberRecord,
    RollRecord,
)
from tensided.campaign.state import EVERYONE, Table
from tensided.core.refusals import Forbidden, NotFound, StaleVersion
from tensided.wire.base import SideName, Versioned


def controls(table: Table, character: CharacterRecord) -> bool:
    return character.owner_id == table.viewer_id or table.is_gm


def knows_of(table: Table, character: CharacterRecord) -> bool:
    return character.visibility != "gm" or controls(table, character)


def sees_sheet(table: Table, character: CharacterRecord) -> bool:
    return character.visibility == "table" or controls(table, character)


def sees_sheet_of(table: Table, character_id: str | None) -> bool:
    """Also true where there is no character, and so no sheet to keep secret."""
    return character_id is None or sees_sheet(table, table.characters[character_id])


def keeper_of(table: Table, roll: RollRecord, side: SideName) -> str | None:
    """The member, besides any GM, who controls a side."""
    character_id = roll.character_id(side)
    return table.characters[character_id].owner_id if character_id else roll.author_id


def controls_side(table: Table, roll: RollRecord, side: SideName) -> bool:
    return keeper_of(table, roll, side) == table.viewer_id or table.is_gm


def is_players(table: Table, roll: RollRecord, side: SideName) -> bool:
    return table.role_of(keeper_of(table, roll, side)) == "player"


def sees_roll(table: Table, roll: RollRecord) -> bool:
    if roll.visibility == "table" or table.is_gm:
        return True
    insiders = [roll.author_id, *(keeper_of(table, roll, side) for side in roll.sides)]
    return roll.visibility == "private" and table.viewer_id in insiders


def sees_difficulty(table: Table, roll: RollRecord) -> bool:
    return not roll.secret or table.is_gm


def sees_throw(table: Table, roll: RollRecord, side: SideName) -> bool:
    return not roll.secret or table.is_gm or is_players(table, roll, side)


def sees_margin(table: Table, roll: RollRecord) -> bool:
    """Whether the caller may know both numbers that decide the roll, and so its chances."""
    if roll.difficulty is not None and not sees_difficulty(table, roll):
        return False
    return all(sees_throw(table, roll, side) for side in roll.sides)


def sees_advantage(table: Table, advantage: AdvantageRecord) -> bool:
    return sees_sheet_of(table, advantage.holder_id)


def sees_drama_token(table: Table, token: DramaTokenRecord) -> bool:
    return sees_sheet_of(table, token.character_id)


def member(table: Table, member_id: str, pointer: str | None = None) -> MemberRecord:
    if member_id not in table.members:
        raise NotFound("This campaign has no member with that id.", pointer)
    return table.members[member_id]


def character(table: Table, character_id: str, pointer: str | None = None) -> CharacterRecord:
    found = table.characters.get(character_id)
    if found is None or not knows_of(table, found):
        raise NotFound("This campaign has no character with that id.", pointer)
    return found


def controlled(table: Table, character_id: str, pointer: str | None = None) -> CharacterRecord:
    found = character(table, character_id, pointer)
    if not controls(table, found):
        raise Forbidden("Only this character's owner or a GM may do that.", pointer)
    return found


def roll(table: Table, roll_id: str) -> RollRecord:
    found = table.rolls.get(roll_id)
    if found is None or not sees_roll(table, found):
        raise NotFound("This campaign has no roll with that id.")
    return found


def check_version(record: RollRecord | CharacterRecord, body: Versioned) -> None:
    if body.version not in (None, record.version):
        raise StaleVersion(
            f"It is now at version {record.version}, not {body.version}: read it again.", "/version"
        )


_SIGHTS: dict[str, Callable[[Table, Any], bool]] = {
    "character": knows_of,
    "roll": sees_roll,
    "advantage": sees_advantage,
    "drama_token": sees_drama_token,
}
HIDEABLE = tuple(_SIGHTS)


def sees(table: Table, kind: str, record_id: str) -> bool:
    return _SIGHTS[kind](table, table.shelf(kind)[record_id])


def _audiences(table: Table) -> dict[tuple[str, str], set[str]]:
    players = [each.id for each in table.members.values() if each.role == "player"]
    viewers = [replace(table, viewer_id=viewer_id) for viewer_id in (EVERYONE, *players)]
    return {
        (kind, record_id): {each.viewer_id for each in viewers if sees(each, kind, record_id)}
        for kind in HIDEABLE
        for record_id in table.shelf(kind)
    }


@contextmanager
def logging_what_hides(table: Table) -> Iterator[None]:
    """Tells those who could see a record before the block, and cannot after it, to drop it."""
    before = _audiences(table)
    yield
    after = _audiences(table)
    for (kind, record_id), audience in before.items():
        if lost := audience - after[kind, record_id]:
            table.log("hidden", {"subject": kind, "audience": sorted(lost)}, subject_id=record_id)
