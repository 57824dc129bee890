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
from tensided.games.totals import powers, progression
from tensided.games.totals.rules import ORDINARY_RATING
from tensided.games.totals.stored import Power, Study, TotalsSheet, sheet_of
from tensided.wire import totals as words
from tensided.wire.reading import Reader
from tensided.wire.sheets import PowerEdit, Sheet, SheetEdit

_SHOWN = ("game", "abilities", "powers", "learning", "drama_traits", "defense", "defense_powers")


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
    takes_out = "stun"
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
            if len(edit.learning) > max(limits.ENTRIES, len(sheet["learning"])):
                raise Invalid(f"`learning` may have {limits.ENTRIES} entries at most.", "/learning")
            read = partial(_power, learning=True)
            new["learning"] = sheets.read_powers(edit.learning, "/learning", read)
        sheets.distinct([power["name"] for power in new["powers"] + new["learning"]], "/learning")
        if edit.drama_traits is not None:
            new["drama_traits"] = sheets.distinct(edit.drama_traits, "/drama_traits")
        if edit.defense:
            new["defense"] = edit.defense
        elif edit.defense == "":
            new.pop("defense", None)
        if edit.defense_powers is not None:
            named = [
                sheets.find_power(new["powers"], name, f"/defense_powers/{index}")["name"]
                for index, name in enumerate(edit.defense_powers)
            ]
            new["defense_powers"] = sheets.distinct(named, "/defense_powers")
        powers.drop_lost_defense_powers(new)
        return new

    def complete(
        self, state: CampaignState, character: CharacterRecord, kind: str, sheet: dict[str, Any]
    ) -> None:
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
        sheet = given["sheet"]
        # A void may send a Power back to a full `learning`, so its length is taken as it is.
        blank = {"game": "totals", **self.blank(), "learning": sheet["learning"]}
        character.sheet = self.edit(blank, _EDIT.read(sheet))
        require(character.sheet == sheet, "`sheet` is not a whole `totals` sheet.")
        character.progress = given["progress"]
        for study in given["progress"]:
            counts = [study.get("learned_at", 1), study.get("tokens_needed", study["tokens"])]
            in_range = all(1 <= each <= limits.COUNTER for each in counts)
            require(in_range, "A number in `progress` is out of range.")
