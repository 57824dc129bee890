"""A Power on a sheet: the boosts that it brings, and its label."""

from collections.abc import Iterable, Sequence
from typing import Any

from tensided.campaign.characters import sheets
from tensided.campaign.rolls.text import counted
from tensided.core import names
from tensided.core.throws import Source
from tensided.games.totals.stored import Power, TotalsSheet
from tensided.wire.rolls import Option


def as_source(kind: str, power: Power) -> Source:
    return Source(kind, power["name"], power.get("dice", 0), power.get("flat", 0))


def boosts(
    sheet: TotalsSheet, used: Sequence[Power], counted_already: Iterable[str]
) -> list[Power]:
    """The Powers that join by themselves because of the tags on those `used`."""
    tags = {names.loose_key(tag) for power in used for tag in power.get("tags", ())}
    if not tags:
        return []
    skipped = {names.key(name) for name in counted_already}
    return [
        power
        for power in sheet["powers"]
        if "boosts" in power
        and names.loose_key(power["boosts"]) in tags
        and names.key(power["name"]) not in skipped
    ]


def bonus_label(name: str, dice: int, flat: int = 0) -> str:
    parts = [f"+{counted(dice, 'die', 'dice')}"] if dice else []
    parts += [f"{flat:+}"] if flat else []
    return f"{name} ({', '.join(parts)})" if parts else name


def options(powers: Iterable[Power]) -> list[Option]:
    return [
        {"value": p["name"], "label": bonus_label(p["name"], p.get("dice", 0), p.get("flat", 0))}
        for p in powers
    ]


def drop_lost_defense_powers(sheet: dict[str, Any]) -> None:
    """Keeps `defense_powers` to the Powers that are on the sheet, as they are spelt there."""
    found = [sheets.find(sheet["powers"], name) for name in sheet.get("defense_powers", ())]
    kept = dict.fromkeys(power["name"] for power in found if power)
    sheets.set_list(sheet, "defense_powers", list(kept))
