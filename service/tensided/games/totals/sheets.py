"""A `totals` sheet."""

from collections.abc import Mapping
from functools import partial
from typing import Any, cast

from tensided.campaign.characters import sheets
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.game import SheetRules
from tensided.campaign.records import Stored, require
from tensided.campaign.state import CampaignState
from tensided.core import limits
from tensided.core.refusals import Invalid
from tensided.games.totals import progression
from tensided.games.totals.rules import ORDINARY_RATING
from tensided.games.totals.stored import Power, Study, TotalsSheet, sheet_of
from tensided.wire import totals as words
from tensided.wire.reading import Reader
from tensided.wire.sheets import PowerEdit, Sheet, SheetEdit

_SHOWN = ("game", "abilities", "powers", "learning", "drama_traits", "defense")


class _Imported(Stored):
    sheet: TotalsSheet
    progress: list[Study]


_IMPORTED, _EDIT = Reader(_Imported), Reader(SheetEdit)


def _power(edit: PowerEdit, *, learning: bool = False) -> Power:
    edit.check_game("totals")
    if edit.tokens_needed and not learning:
        raise Invalid("Only a Power in `learning` has `tokens_needed`.", "/tokens_needed")
    sheets.distinct(edit.tags or [], "/tags")
    return cast(
        Power, {name: value for name, value in edit.given().items() if value not in ("", [])}
    )


class TotalsSheets(SheetRules):
    counters = words.COUNTERS
    granted_by_gm = ("hero_points", "progression_tokens")

    def blank(self) -> dict[str, Any]:
        return {
            "abilities": dict.fromkeys(words.ABILITIES, ORDINARY_RATING),
            "powers": [],
            "learning": [],
            "drama_traits": [],
        }

    def edit(self, sheet: Mapping[str, Any], edit: SheetEdit) -> dict[str, Any]:
        new = dict(sheet)
        if edit.abilities:
            new["abilities"] = sheet["abilities"] | edit.abilities.given()
        if edit.powers is not None:
            new["powers"] = sheets.read_powers(edit.powers, "/powers", _power)
        if edit.learning is not None:
            read = partial(_power, learning=True)
            new["learning"] = sheets.read_powers(edit.learning, "/learning", read)
        sheets.distinct([power["name"] for power in new["powers"] + new["learning"]], "/learning")
        if edit.drama_traits is not None:
            new["drama_traits"] = sheets.distinct(edit.drama_traits, "/drama_traits")
        if edit.defense:
            new["defense"] = edit.defense
        elif edit.defense == "":
            new.pop("defense", None)
        return new

    def complete(
        self, state: CampaignState, character: CharacterRecord, kind: str, sheet: dict[str, Any]
    ) -> None:
        if not state.is_gm:
            sheet["learning"] = progression.keep_tokens_needed(state, character, sheet["learning"])
        if kind == "object":
            sheet.setdefault("defense", "toughness")

    def show(self, sheet: Mapping[str, Any]) -> Sheet:
        return cast(Sheet, {part: sheet[part] for part in _SHOWN if part in sheet})

    def show_progress(self, character: CharacterRecord) -> dict[str, Any]:
        learning = sheet_of(character)["learning"] if character.progress else []
        return {
            "progress": [
                {"name": power["name"], "tokens": tokens}
                for power in learning
                if (tokens := progression.tokens_spent(character, power["name"]))
            ]
        }

    def check_imported(self, character: CharacterRecord) -> None:
        given = _IMPORTED.read({"sheet": character.sheet, "progress": character.progress})
        sheet, learning = given["sheet"], given["sheet"]["learning"]
        # A void in 0.1.0 could overfill `learning`, so it is checked a part at a time.
        for start in range(0, len(learning) or 1, limits.ENTRIES):
            part = {**sheet, "learning": learning[start : start + limits.ENTRIES]}
            edited = self.edit({"game": "totals", **self.blank()}, _EDIT.read(part))
            require(edited == part, "`sheet` is not a whole `totals` sheet.")
        for study in given["progress"]:
            counts = study["tokens"], study.get("learned_at", 1), study.get("tokens_needed", 1)
            in_range = all(1 <= each <= limits.COUNTER for each in counts)
            require(in_range, "A number in `progress` is out of range.")
        character.sheet, character.progress = edited | {"learning": learning}, given["progress"]
