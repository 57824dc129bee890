"""A `totals` choice: from the names on a sheet to a pool's sources, and what they cost."""

from collections.abc import Iterable, Sequence
from typing import Any

from tensided.campaign import access, counters, forms, holdings, progression, sheets
from tensided.campaign.records import CharacterRecord
from tensided.campaign.sides import Seat
from tensided.core import limits, names, totals
from tensided.core.dice import Source
from tensided.core.refusals import AgainstRules, Invalid, within
from tensided.wire import sources as wire_sources
from tensided.wire.roll_requests import Choice
from tensided.wire.rolls import FormField, Option
from tensided.wire.sheets import Power, Sheet
from tensided.wire.text import counted
from tensided.wire.totals import bonuses

FIXABLE = ("ability",)


def _source(kind: str, power: Power) -> Source:
    return Source(kind, power["name"], power.get("dice", 0), power.get("flat", 0))


def boosts(sheet: Sheet, used: Sequence[Power], counted_already: Iterable[str]) -> list[Power]:
    """The Powers that join by themselves because of the tags on those `used`."""
    tags = {names.key(tag) for power in used for tag in power.get("tags", ())}
    skipped = {names.key(name) for name in counted_already}
    return [
        power
        for power in sheet["powers"]
        if "boosts" in power
        and names.key(power["boosts"]) in tags
        and names.key(power["name"]) not in skipped
    ]


def _is_shot_at(seat: Seat) -> bool:
    actor = seat.roll.actor
    if seat.name != "opponent" or "ability" in seat.state.get("fixed", {}):
        return False
    if "throw" in actor:
        return totals.is_shot(wire_sources.of(actor["throw"]))
    return actor.get("fixed", {}).get("ability") == "aim"


def _may_shoot(seat: Seat) -> bool:
    """False once a player who threw first has chosen what is no answer to Aim."""
    opponent = seat.roll.opponent or {}
    if seat.name != "actor" or seat.roll.opponent_id is None or "throw" not in opponent:
        return True
    # A GM's early throw is the GM's ruling, and refusing Aim would give its Ability away.
    if not access.is_players(seat.table, seat.roll, "opponent"):
        return True
    base = wire_sources.of(opponent["throw"])[0]
    return base.name in totals.DEFENSES or "ability" in opponent.get("fixed", {})


def _base(seat: Seat, choice: Choice) -> Source:
    must_defend = seat.character is not None and _is_shot_at(seat)
    if choice.dice is not None:
        if choice.ability:
            raise Invalid("`dice` replaces `ability`: send one of them.", "/dice")
        if must_defend or seat.state.get("fixed"):
            raise AgainstRules("This side must throw an Ability: leave `dice` out.", "/dice")
        return Source("dice", None, choice.dice)
    sheet = seat.sheet_holder("sheet", "/dice").sheet
    default = sheet.get("defense") if must_defend else None
    ability = seat.fixed("ability", choice.ability or default)
    if must_defend and ability not in totals.DEFENSES:
        raise AgainstRules(
            "Aim is answered with `dodge` or `toughness`, unless a GM fixes another Ability "
            "with `wait`.",
            "/ability",
        )
    if ability == "aim" and not _may_shoot(seat):
        raise AgainstRules(
            "The opponent has thrown neither `dodge` nor `toughness`, so this roll is no shot: "
            "choose another Ability, or start a new roll.",
            "/ability",
        )
    return Source("ability", ability, sheet["abilities"][ability])


def _lent(seat: Seat, choice: Choice) -> list[Power]:
    lent = []
    for index, given in enumerate(choice.progression or ()):
        character = seat.sheet_holder("Progression Tokens", "/progression")
        with within(f"/progression/{index}"):
            power = progression.lendable(seat.table, character, given.name, given.dice, given.flat)
        lent.append(power)
        counters.check_has(character, "progression_tokens", len(lent), "/progression")
    return lent


def _advantages(seat: Seat, ids: Sequence[str]) -> list[Source]:
    if len(set(ids)) < len(ids):
        raise AgainstRules("An Advantage counts once per throw: name it once.", "/advantages")
    holder_id = seat.roll.character_id(seat.name)
    usable = [
        holdings.usable_advantage(seat.table, advantage_id, holder_id, f"/advantages/{index}")
        for index, advantage_id in enumerate(ids)
    ]
    return [Source("advantage", advantage.name, advantage.dice) for advantage in usable]


def sources(seat: Seat, choice: Choice) -> list[Source]:
    found = [_base(seat, choice)]
    lent = _lent(seat, choice)
    if choice.powers or lent:
        sheet = seat.sheet_holder("Powers", "/powers").sheet
        powers = [
            sheets.power(sheet, name, f"/powers/{index}")
            for index, name in enumerate(choice.powers or ())
        ]
        powers += boosts(sheet, powers + lent, choice.powers or ())
        found += [_source("power", power) for power in powers]
    found += bonuses("modifier", choice.modifiers or ())
    found += _advantages(seat, choice.advantages or ())
    if choice.hero_points:
        character = seat.sheet_holder("Hero Points", "/hero_points")
        counters.check_has(character, "hero_points", choice.hero_points, "/hero_points")
        found += [totals.HERO_POINT] * choice.hero_points
    return found + [_source("progression", power) for power in lent]


def record(seat: Seat, choice: Choice) -> None:
    table, roll, character = seat.table, seat.roll, seat.character
    for advantage_id in choice.advantages or ():
        holdings.use_advantage(table, roll, table.advantages[advantage_id])
    if character is not None:
        counters.charge(table, roll, character.id, "hero_points", -(choice.hero_points or 0))
        for power in _lent(seat, choice):
            progression.lend(table, roll, character, power)


def standing_choice(seat: Seat) -> Choice | None:
    """A sheet's `defense` answers Aim, unless a GM has called for the throw."""
    character = seat.character
    if character and "defense" in character.sheet and "fixed" not in seat.state:
        return Choice() if _is_shot_at(seat) else None
    return None


def bonus_label(name: str, dice: int, flat: int) -> str:
    parts = [f"+{counted(dice, 'die', 'dice')}"] if dice else []
    parts += [f"{flat:+}"] if flat else []
    return f"{name} ({', '.join(parts)})" if parts else name


def _options(powers: Iterable[Power]) -> list[Option]:
    return [
        {"value": p["name"], "label": bonus_label(p["name"], p.get("dice", 0), p.get("flat", 0))}
        for p in powers
    ]


def _spend_fields(seat: Seat, character: CharacterRecord, at: str) -> list[FormField]:
    table = seat.table
    advantages: list[Option] = [
        {"value": advantage.id, "label": bonus_label(advantage.name, advantage.dice, 0)}
        for advantage in sorted(table.advantages.values(), key=lambda each: each.position)
        if forms.allowed(holdings.usable_advantage, table, advantage.id, character.id)
    ]
    found = [forms.many(f"{at}/advantages", "Advantages", advantages)]
    if points := min(character.counters["hero_points"], limits.SPENDS):
        found.append(forms.integer(f"{at}/hero_points", "Hero Points", 0, points))
    if tokens := character.counters["progression_tokens"]:
        lendable = _options(
            power
            for power in character.sheet["learning"]
            if forms.allowed(progression.lendable, table, character, power["name"], 0, 0)
        )
        found.append(forms.many(f"{at}/progression", "Progression Tokens", lendable, tokens))
    return found


def fields(seat: Seat, sheet: Sheet, at: str) -> list[FormField]:
    found = []
    if "ability" not in seat.state.get("fixed", {}):
        abilities = [*(totals.DEFENSES if _is_shot_at(seat) else totals.ABILITIES)]
        if not _may_shoot(seat):
            abilities.remove("aim")
        options = forms.rated(abilities, sheet["abilities"])
        found.append(forms.one(f"{at}/ability", "Ability", options, required=True))
    found.append(forms.many(f"{at}/powers", "Powers", _options(sheet["powers"])))
    return found + _spend_fields(seat, seat.sheet_holder("sheet", at), at)


def vocabulary(sheet: Sheet) -> list[str]:
    return [*(power["name"] for power in sheet["powers"]), *totals.ABILITIES]


def command_choice(sheet: Sheet, named: Sequence[str]) -> dict[str, Any]:
    abilities = [name for name in named if name in totals.ABILITIES]
    if len(abilities) > 1:
        raise AgainstRules(
            f"A pool takes one Ability, not {' and '.join(abilities[:2])}.", "/command"
        )
    powers = [name for name in named if name not in abilities]
    return {"ability": abilities[0] if abilities else None, "powers": powers}
