"""Characters as a kind of record."""

from collections.abc import Iterator

from pydantic_core import to_json

from tensided.campaign.characters import sheets
from tensided.campaign.characters.access import knows_of
from tensided.campaign.characters.events import EVENTS
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.game import Game
from tensided.campaign.records import RecordKind, Reference, require
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import Search
from tensided.core import limits, names
from tensided.wire.reading import Reader
from tensided.wire.sheets import SheetEdit

_EDIT = Reader(SheetEdit)


def _check(game: Game, character: CharacterRecord) -> Iterator[Reference]:
    blank = sheets.blank(game)
    whole = character.sheet.get("game") == game.name and set(character.sheet) >= set(blank)
    require(whole, f"`sheet` is not a whole `{game.name}` sheet.")
    given = _EDIT.read({"counters": character.sheet.pop("counters", [])}).counters
    named = sheets.own_counter_names(game, given or [])
    game.sheets.check_imported(character)
    sheets.set_list(character.sheet, "counters", named)
    require(set(character.own_counters) == set(named), "`own_counters` does not fit the sheet.")
    character.own_counters = {name: character.own_counters[name] for name in named}
    known = game.sheets.counters
    require(set(character.counters) == set(known), f"`counters` must be {', '.join(known)}.")
    # A tool may have sorted the file's keys, and front ends list counters as they come.
    character.counters = {name: character.counters[name] for name in known}
    # Play can take a character a little past the limit on an edit.
    require(len(to_json(character)) <= 2 * limits.CHARACTER_BYTES, "The character is too large.")
    yield "member", character.owner_id


def _hideable(state: CampaignState, character_id: str | None) -> list[CharacterRecord]:
    hidden = Search({"archived": False, "visibility": "gm"})
    return [] if character_id else state.find(CharacterRecord, hidden)


CHARACTER = RecordKind(
    record=CharacterRecord,
    events=EVENTS,
    derived={"name_key": lambda game, character: names.index_key(character.name)},
    is_visible=knows_of,
    may_be_hidden=_hideable,
    check=_check,
)
