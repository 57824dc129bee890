"""Creating, editing and archiving characters."""

from contextlib import nullcontext
from typing import Any

from pydantic_core import to_json

from tensided.campaign import access, counters, sheets
from tensided.campaign.edits import assign, cleared, differences
from tensided.campaign.records import CharacterRecord
from tensided.campaign.state import Table
from tensided.core import limits
from tensided.core.refusals import Forbidden, LimitReached, TooLarge, within
from tensided.wire.base import Versioned
from tensided.wire.characters import CharacterEdit, CharacterFields, NewCharacter
from tensided.wire.sheets import Sheet

_GM_ONLY = ("owner_id", "kind", "visibility")
_EDITABLE = ("name", "archived", "external_id", "notes", "metadata", *_GM_ONLY)


def may_edit_sheets(table: Table) -> bool:
    return table.is_gm or table.campaign.settings["players_edit_sheets"]


def check_size(character: CharacterRecord) -> None:
    if len(to_json(character)) > limits.CHARACTER_BYTES:
        raise TooLarge(
            f"A character may take {limits.CHARACTER_BYTES // 1024} KiB at most: "
            "shorten its notes, metadata or lists."
        )


def _check_room(unarchived: int) -> None:
    if unarchived >= limits.CHARACTERS:
        raise LimitReached(
            f"A campaign has {limits.CHARACTERS:,} characters at most: archive one first."
        )


def _keep_tokens_needed(table: Table, old: Sheet, new: Sheet) -> None:
    """A player's edit keeps what the GM set, and sets nothing."""
    default = table.campaign.settings["tokens_needed"]
    for index, power in enumerate(new.get("learning", ())):
        before = sheets.find(old["learning"], power["name"])
        needed = before.get("tokens_needed") if before else None
        if power.pop("tokens_needed", None) not in (None, needed or default):
            pointer = f"/sheet/learning/{index}/tokens_needed"
            raise Forbidden("Only a GM may change `tokens_needed`.", pointer)
        if needed:
            power["tokens_needed"] = needed


def _sheet(table: Table, character: CharacterRecord, body: CharacterFields) -> Sheet:
    sheet = character.sheet
    if body.sheet is not None:
        with within("/sheet"):
            sheet = sheets.edited(sheet, body.sheet)
        if not table.is_gm:
            _keep_tokens_needed(table, character.sheet, sheet)
    if table.game == "totals" and (body.kind or character.kind) == "object":
        sheet = {**sheet, "defense": sheet.get("defense", "toughness")}
    if sheet != character.sheet and not may_edit_sheets(table):
        raise Forbidden("In this campaign only a GM may edit sheets.", "/sheet")
    return sheet


def _values(table: Table, character: CharacterRecord, body: CharacterFields) -> dict[str, Any]:
    """The fields as `body` would have them, if the caller may."""
    given = {name: value for name, value in body.given().items() if name in _EDITABLE}
    values = cleared(given, "owner_id", "external_id")
    for name in differences(character, values):
        if name in _GM_ONLY and not table.is_gm:
            raise Forbidden(f"Only a GM may set `{name}`.", f"/{name}")
    if body.owner_id:
        access.member(table, body.owner_id, "/owner_id")
    return values | {"sheet": _sheet(table, character, body)}


def create(table: Table, body: NewCharacter, unarchived: int) -> CharacterRecord:
    character = CharacterRecord(
        id=table.new_id(),
        position=table.next_seq,
        name=body.name,
        kind="hero",
        owner_id=None if table.is_gm else table.viewer_id,
        visibility="table" if body.kind in (None, "hero") else "name",
        sheet=sheets.blank(table.game),
        counters=dict.fromkeys(counters.OF_GAME[table.game], 0),
    )
    assign(character, _values(table, character, body))
    starting = {}
    if body.counters is not None:
        with within("/counters"):
            body.counters.check_game(table.game)
        starting = body.counters.given()
    if any(starting.values()) and not table.is_gm:
        raise Forbidden("Only a GM may give starting counters.", "/counters")
    check_size(character)
    _check_room(unarchived)
    table.add(table.characters, character)
    table.log("character.created", character_id=character.id)
    for counter, value in starting.items():
        counters.move(table, character, counter, value, {"reason": "starting value"})
    return character


def revise(table: Table, character: CharacterRecord, values: dict[str, Any]) -> None:
    """Makes an edit that has been allowed: a new version, if anything changes."""
    if changed := assign(character, values):
        character.version += 1
        table.touch(character)
        table.log("character.changed", {"changed": changed}, character_id=character.id)


def edit(table: Table, character_id: str, body: CharacterEdit, unarchived: int) -> CharacterRecord:
    character = access.controlled(table, character_id)
    access.check_version(character, body)
    values = _values(table, character, body)
    if character.archived and body.archived is False:
        _check_room(unarchived)
    narrows = {"owner_id", "visibility"} & set(differences(character, values))
    with access.logging_what_hides(table) if narrows else nullcontext():
        revise(table, character, values)
    check_size(character)
    return character


def archive(table: Table, character_id: str, query: Versioned) -> None:
    character = access.controlled(table, character_id)
    access.check_version(character, query)
    revise(table, character, {"archived": True})
