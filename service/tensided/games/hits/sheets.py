"""A `hits` sheet."""

from collections.abc import Mapping
from typing import Any

from tensided.campaign.characters import sheets
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.game import SheetRules
from tensided.campaign.records import require
from tensided.games.hits.stored import HitsSheet, RatedPower
from tensided.wire import hits as words
from tensided.wire.reading import Reader
from tensided.wire.sheets import PowerEdit, Sheet, SheetEdit

_STORED, _EDIT = Reader(HitsSheet), Reader(SheetEdit)


def _power(edit: PowerEdit) -> RatedPower:
    edit.check_game("hits")
    return {"name": edit.name, "rating": edit.rating or 0}


class HitsSheets(SheetRules):
    counters = words.COUNTERS
    takes_out = "wounds"

    def blank(self) -> dict[str, Any]:
        return {
            "attributes": dict.fromkeys(words.ATTRIBUTES, words.LOWEST_ATTRIBUTE),
            "approaches": dict.fromkeys(words.APPROACHES, 0),
            "powers": [],
            "edges": [],
        }

    def edit(self, sheet: Mapping[str, Any], edit: SheetEdit) -> dict[str, Any]:
        new = dict(sheet)
        if edit.attributes:
            new["attributes"] = sheet["attributes"] | edit.attributes.given()
        if edit.approaches:
            new["approaches"] = sheet["approaches"] | edit.approaches.given()
        if edit.edges is not None:
            new["edges"] = sheets.distinct(edit.edges, "/edges")
        if edit.powers is not None:
            new["powers"] = sheets.read_powers(edit.powers, "/powers", _power)
        return new

    def show(self, sheet: Mapping[str, Any]) -> Sheet:
        return {
            "game": sheet["game"],
            "attributes": sheet["attributes"],
            "approaches": sheet["approaches"],
            "powers": sheet["powers"],
            "edges": sheet["edges"],
        }

    def check_imported(self, character: CharacterRecord) -> None:
        given = _STORED.read(character.sheet)
        character.sheet = self.edit({"game": "hits", **self.blank()}, _EDIT.read(given))
        require(character.sheet == given, "`sheet` is not a whole `hits` sheet.")
        require(not character.progress, "`progress` is not part of `hits`.")
