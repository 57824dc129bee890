"""Creating, editing and archiving characters."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import to_json

from tensided.campaign.characters import counters, sheets
from tensided.campaign.characters.access import find_controlled
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.edits import assign, check_version, cleared, differences
from tensided.campaign.log.hiding import announcing_hidden
from tensided.campaign.log.records import Detail
from tensided.campaign.log.summaries import describe_changes, summarise
from tensided.campaign.members.views import find_member
from tensided.campaign.records import Record
from tensided.campaign.state import CampaignState
from tensided.core import limits
from tensided.core.refusals import Forbidden, LimitReached, TooLarge, within
from tensided.wire.base import Versioned
from tensided.wire.characters import CharacterFields, CharacterPatch, Counters, NewCharacter

_GM_ONLY = ("owner_id", "kind", "visibility", "out_at")
_EDITABLE = ("name", "archived", "external_id", "notes", "metadata", *_GM_ONLY)
# Keys of `state.memo`: how many unarchived characters are stored, and how many it has gained.
_STORED, _GAINED = "characters stored", "characters gained"


def may_edit_sheets(state: CampaignState) -> bool:
    return state.is_gm or state.campaign.settings.players_edit_sheets


def size_of(character: CharacterRecord) -> int:
    """Its bytes as JSON, which play can take a little past the limit."""
    uncounted = ("own_counters", "out_at")
    return len(to_json({k: v for k, v in vars(character).items() if k not in uncounted}))


def check_size(character: CharacterRecord, size_before: int = 0) -> None:
    if size_of(character) > max(limits.CHARACTER_BYTES, size_before):
        raise TooLarge(
            f"A character may take {limits.CHARACTER_BYTES // 1024} KiB at most: "
            "shorten its notes, metadata or lists."
        )


def room(state: CampaignState) -> int:
    """How many more unarchived characters the campaign may have. It is counted once a request."""
    if _STORED not in state.memo:
        state.memo[_STORED] = state.storage.count(CharacterRecord.KIND, {"archived": False})
    return int(limits.CHARACTERS - state.memo[_STORED] - state.memo.get(_GAINED, 0))


def _gain(state: CampaignState, unarchived: int) -> None:
    state.memo[_GAINED] = state.memo.get(_GAINED, 0) + unarchived


def check_room(state: CampaignState, more: int = 1) -> None:
    """Refuses to take the campaign past its limit of unarchived characters."""
    if more > room(state):
        raise LimitReached(
            f"A campaign has {limits.CHARACTERS:,} characters at most: archive one first."
        )


def _sheet(state: CampaignState, character: CharacterRecord, body: CharacterFields) -> Any:
    sheet = dict(character.sheet)
    if body.sheet is not None:
        with within("/sheet"):
            sheet = sheets.edited(state.game, sheet, body.sheet)
    state.game.sheets.complete(state, character, body.kind or character.kind, sheet)
    if sheet != character.sheet and not may_edit_sheets(state):
        raise Forbidden("In this campaign only a GM may edit sheets.", "/sheet")
    return sheet


def _values(
    state: CampaignState, character: CharacterRecord, body: CharacterFields
) -> dict[str, Any]:
    """The fields as `body` would have them, if the caller may."""
    given = {name: value for name, value in body.given().items() if name in _EDITABLE}
    values = cleared(given, "owner_id", "external_id")
    for name in differences(character, values):
        if name in _GM_ONLY and not state.is_gm:
            raise Forbidden(f"Only a GM may set `{name}`.", f"/{name}")
    if body.owner_id:
        find_member(state, body.owner_id, "/owner_id")
    return values | {"sheet": _sheet(state, character, body)}


def add(
    state: CampaignState, character: CharacterRecord, starting: Mapping[str, int]
) -> CharacterRecord:
    """Adds a character that has been allowed, and whose counters are all 0."""
    check_room(state)
    _gain(state, not character.archived)
    state.add(character)
    state.log("character.created", character_id=character.id)
    for counter, value in starting.items():
        counters.move(state, character, counter, value, {"reason": "starting value"})
    return character


def create(state: CampaignState, body: NewCharacter) -> CharacterRecord:
    return create_named(state, body.name, body, body.counters)


def create_named(
    state: CampaignState, name: str, body: CharacterFields, given: Counters | None
) -> CharacterRecord:
    character = CharacterRecord(
        id=state.new_id(),
        position=state.next_seq,
        name=name,
        kind="hero",
        owner_id=None if state.is_gm else state.viewer_id,
        visibility="table" if body.kind in (None, "hero") else "name",
        sheet=sheets.blank(state.game),
        counters=dict.fromkeys(state.game.sheets.counters, 0),
    )
    assign(character, _values(state, character, body))
    starting = {}
    if given is not None:
        with within("/counters"):
            given.check_game(state.game.name)
        starting = given.given()
    if any(starting.values()) and not state.is_gm:
        raise Forbidden("Only a GM may give starting counters.", "/counters")
    counters.follow_sheet(state, character)
    check_size(character)
    return add(state, character, starting)


def _in_words(state: CampaignState, character: CharacterRecord) -> dict[str, object]:
    owner = state.members.get(character.owner_id or "")
    plain = {name: getattr(character, name) for name in ("name", "kind", "visibility", "out_at")}
    return {**plain, "owner": owner.name if owner else None, "sheet": character.sheet}


def revise(
    state: CampaignState, character: CharacterRecord, values: dict[str, Any], summary: str = ""
) -> None:
    """Makes an edit that has been allowed. If anything changes, that is a new version."""
    before, was_out = _in_words(state, character), counters.is_out(state, character)
    if not (changed := assign(character, values)):
        return
    character.version += 1
    state.mark_changed(character)
    phrases = list(describe_changes(before, _in_words(state, character)))
    phrases += [name for name in changed if name in ("external_id", "notes", "metadata")]
    detail: Detail = {"changed": changed, "summary": summary or summarise(phrases)}
    if "archived" in changed:
        detail["verb"] = "was archived" if character.archived else "was brought back"
        _gain(state, -1 if character.archived else 1)
    state.log("character.changed", detail, character_id=character.id)
    counters.follow_sheet(state, character)
    counters.log_if_out_changed(state, character, was_out)


def edit(state: CampaignState, character_id: str, body: CharacterPatch) -> CharacterRecord:
    character = find_controlled(state, character_id)
    check_version(character.version, body)
    values, size_before = _values(state, character, body), size_of(character)
    if character.archived and body.archived is False:
        check_room(state)
    at_risk: list[Record] = []
    changed = differences(character, values)
    if "visibility" in changed or ("owner_id" in changed and character.owner_id):
        at_risk = [character, *state.may_be_hidden(character.id)]
    with announcing_hidden(state, at_risk):
        revise(state, character, values)
    check_size(character, size_before)
    return character


def archive(state: CampaignState, character_id: str, query: Versioned) -> None:
    character = find_controlled(state, character_id)
    check_version(character.version, query)
    revise(state, character, {"archived": True})
