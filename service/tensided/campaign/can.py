"""What the caller may do now. Every entry is offered on the word of the check that guards it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tensided.campaign import access, counters, forms, rulings, setbacks, sides, spends
from tensided.campaign.games import GAMES
from tensided.campaign.records import CharacterRecord, RollRecord
from tensided.campaign.sides import Seat
from tensided.campaign.state import Table
from tensided.campaign.totals import bonus_label
from tensided.core import hits, limits, names, totals
from tensided.core.refusals import Refusal
from tensided.wire import roll_requests
from tensided.wire.replay import replay
from tensided.wire.rolls import Can, FormField, Option

_SETBACK_LABELS = {
    "complication": "Add a complication",
    "fact": "Add a fact",
    "cost": "Offer a cost",
}


def _entry(seat: Seat, action: str, label: str, body: dict[str, Any], *fields: FormField) -> Can:
    route = {"throw": "throws", "spend": "spends"}.get(action, action)
    body = {"side": seat.name, **body, "version": seat.roll.version}
    return forms.entry(action, label, f"/rolls/{seat.roll.id}/{route}", body, fields)


def _throws(seat: Seat) -> Iterator[Can]:
    character = seat.sheet_holder("sheet", "")
    fixed = {**seat.state.get("fixed", {})}
    called = " + ".join(names.title(str(word)) for word in fixed.values())
    fields = GAMES[seat.table.game].fields(seat, character.sheet, "")
    yield _entry(seat, "throw", f"Throw {called}".strip(), fixed, *fields)


def _candidates(character: CharacterRecord) -> Iterator[totals.Spend]:
    yield totals.Spend("hero_point")
    for trait in character.sheet["drama_traits"]:
        yield totals.Spend("drama_trait", trait)
    if character.counters["progression_tokens"]:
        for power in character.sheet["learning"]:
            yield totals.Spend("progression", power["name"])


def _spend_label(spend: totals.Spend) -> str:
    if spend.kind == "progression":
        return f"Borrow {bonus_label(spend.name or '', spend.dice, spend.flat)}"
    return "Spend a Hero Point" if spend.kind == "hero_point" else f"Play {spend.name}"


def _spends(seat: Seat, with_chances: bool) -> Iterator[Can]:
    if (character := seat.character) is None:
        return
    thrown = replay(seat.state["throw"])
    die = forms.integer("/die", "Die", 0, len(thrown.dice) - 1)
    for candidate in _candidates(character):
        try:
            spend = spends.plan(seat, thrown, candidate).spend
        except Refusal:
            continue
        body = {"kind": spend.kind} | ({"name": spend.name} if spend.name else {})
        can = _entry(seat, "spend", _spend_label(spend), body, *[die] * spend.rerolls)
        if with_chances and (chance := spends.chance(seat, thrown, spend)) is not None:
            can["chance"] = chance
        yield can


def _setbacks(seat: Seat) -> Iterator[Can]:
    for kind, label in _SETBACK_LABELS.items():
        fields = [forms.text("/text", "What happens", required=True)]
        body: dict[str, Any] = {"kind": kind}
        if kind == "cost":
            if not forms.allowed(setbacks.check_cost_can_be_offered, seat):
                continue
            body["cost"] = {"amount": 1}
            fields += [
                forms.one("/cost/kind", "Cost", forms.words(hits.COST_KINDS), required=True),
                forms.integer("/cost/amount", "Amount", 1, limits.COUNTER),
            ]
        yield _entry(seat, "setback", label, body, *fields)


def _costs(seat: Seat) -> Iterator[Can]:
    yield _entry(seat, "cost", "Accept the cost", {"accept": True})
    yield _entry(seat, "cost", "Decline the cost", {"accept": False})


def _term_fields(table: Table, roll: RollRecord, visibilities: list[str]) -> list[FormField]:
    fields = [forms.text("/action", "Action")]
    if roll.opponent is None:
        fields.append(forms.integer("/difficulty", "Difficulty", 1, limits.DIFFICULTY))
    if table.game == "totals":
        fields.append(forms.one("/intent", "Intent", forms.words(totals.INTENTS)))
    seen_by = {"table": "Everyone", "private": "GM and those in it", "gm": "GM only"}
    options: list[Option] = [{"value": each, "label": seen_by[each]} for each in visibilities]
    fields.append(forms.one("/visibility", "Seen by", options))
    return fields + ([forms.boolean("/secret", "Secret")] if table.is_gm else [])


def _visibilities(table: Table, roll: RollRecord) -> list[str]:
    hidden = replace(roll, visibility="gm")
    hideable = table.is_gm and forms.allowed(sides.check_gm_roll_waits_on_no_player, table, hidden)
    return [each for each in roll_requests.VISIBILITIES if each != "gm" or hideable]


def _rulings(table: Table, roll: RollRecord) -> Iterator[Can]:
    path = f"/rolls/{roll.id}"
    for action in ("settle", "reopen", "void"):
        if rulings.allows(table, roll, action):
            yield forms.entry(action, action.title(), f"{path}/{action}", {"version": roll.version})
    fields = [
        field
        for field in _term_fields(table, roll, _visibilities(table, roll))
        if rulings.correctable(table, roll, field["pointer"][1:])
    ]
    yield forms.entry("correct", "Correct", path, {"version": roll.version}, fields)


def on_roll(table: Table, roll: RollRecord, with_chances: bool) -> list[Can]:
    found: list[Can] = []
    if roll.status == "waiting":
        for to, offers in (("throw", _throws), ("setback", _setbacks), ("cost", _costs)):
            for name in sides.ready(table, roll, to):
                found += offers(Seat(table, roll, name))
    for name in sides.ready(table, roll, "spend"):
        found += _spends(Seat(table, roll, name), with_chances)
    if table.is_gm:
        found += _rulings(table, roll)
    return found


def _new_rolls(table: Table, character: CharacterRecord) -> Iterator[Can]:
    game = GAMES[table.game]
    roll = RollRecord(
        id="", position=0, author_id="", created_at="", actor_id=character.id, actor={}, ledger={}
    )
    choice = game.fields(Seat(table, roll, "actor"), character.sheet, "/actor")
    at_once = [each for each in roll_requests.VISIBILITIES if each != "gm" or table.is_gm]
    actor = {"character_id": character.id}
    yield forms.entry(
        "roll", "Roll", "/rolls", {"actor": actor}, choice + _term_fields(table, roll, at_once)
    )
    if table.is_gm:
        fixable: list[FormField] = [
            {**field, "required": False}
            for field in choice
            if field["pointer"].removeprefix("/actor/") in game.FIXABLE
        ]
        fields = fixable + _term_fields(table, roll, _visibilities(table, roll))
        yield forms.entry(
            "roll", "Call for a roll", "/rolls", {"actor": {**actor, "wait": True}}, fields
        )


def _adjustments(table: Table, character: CharacterRecord) -> Iterator[Can]:
    for counter, value in character.counters.items():
        room = limits.COUNTER - value if counters.may_raise(table, counter) else 0
        if value or room:
            fields = [
                forms.integer("/delta", "Change", -value or 1, room or -1, required=True),
                forms.text("/reason", "Reason"),
            ]
            path = f"/characters/{character.id}/adjustments"
            label = f"Adjust {names.title(counter)}"
            yield forms.entry("adjust", label, path, {"counter": counter}, fields)


def on_character(table: Table, character: CharacterRecord) -> list[Can]:
    if not access.controls(table, character):
        return []
    rolls = [] if character.archived else _new_rolls(table, character)
    return [*rolls, *_adjustments(table, character)]
