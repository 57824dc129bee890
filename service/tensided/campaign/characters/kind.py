"""Characters as a kind of record."""

from collections.abc import Iterator

from pydantic_core import to_json

from tensided.campaign.characters import sheets
from tensided.campaign.characters.access import knows_of
from tensided.campaign.characters.events import EVENTS
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.game import Game
from tensided.campaign.records import RecordKind, Reference, require
from tensided.core import limits


def _check(game: Game, character: CharacterRecord) -> Iterator[Reference]:
    blank = sheets.blank(game)
    whole = character.sheet.get("game") == game.name and set(character.sheet) >= set(blank)
    require(whole, f"`sheet` is not a whole `{game.name}` sheet.")
    game.sheets.check_imported(character)
    known = game.sheets.counters
    require(set(character.counters) == set(known), f"`counters` must be {', '.join(known)}.")
    # A tool may have sorted the file's keys, and front ends list counters as they come.
    character.counters = {name: character.counters[name] for name in known}
    # Play can take a character a little past the limit on an edit.
    require(len(to_json(character)) <= 2 * limits.CHARACTER_BYTES, "The character is too large.")
    yield "member", character.owner_id


CHARACTER = RecordKind(record=CharacterRecord, events=EVENTS, is_visible=knows_of, check=_check)
