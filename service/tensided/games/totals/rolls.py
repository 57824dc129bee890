"""A stored `totals` roll's life, from the parts in this folder."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from tensided.campaign import forms
from tensided.campaign.characters.access import sees_sheet_of
from tensided.campaign.game import RollRules
from tensided.campaign.log.records import EventRecord
from tensided.campaign.records import Reference, require
from tensided.campaign.rolls import throws, views
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.campaign.rolls.sides import Participant
from tensided.campaign.state import CampaignState
from tensided.core import limits
from tensided.games.totals import (
    advantages,
    deciding,
    drama_tokens,
    effects,
    holds,
    progression,
    reactions,
    spending,
    terms,
)
from tensided.games.totals.rules import RECOVERY_DICE, RECOVERY_DIFFICULTY
from tensided.games.totals.stored import RollExtras, SideExtras, extras_of, terms_of
from tensided.wire import rolls as wire
from tensided.wire.reading import Reader
from tensided.wire.roll_requests import NewRoll

_ROLL_EXTRAS, _SIDE_EXTRAS = Reader(RollExtras), Reader(SideExtras)


def _check_side(roll: RollRecord, side: Side) -> Iterator[Reference]:
    side.extras = dict(_SIDE_EXTRAS.read(side.extras))
    require(side.character_id or "loans" not in side.extras, "It lends to no character.")
    if side.role == reactions.ROLE:
        whole = side.throw and roll.actor.throw and side.character_id and "intent" in side.extras
        require(whole, f"`{side.key}` lacks a throw, a character or an intent.")
    else:
        require("struck_at" not in side.extras, f"`{side.key}` is struck, but is no reaction.")
    for use in extras_of(side).get("advantages_used", ()):
        yield "advantage", use["advantage_id"]


class TotalsRolls(RollRules):
    steps = (spending.SPEND, deciding.PASS)
    events = spending.EVENTS | deciding.EVENTS | reactions.EVENTS
    more_roles = {reactions.ROLE: limits.REACTIONS}  # noqa: RUF012
    can_reopen = True

    read_terms = staticmethod(terms.read)
    seen_changes = staticmethod(terms.seen_changes)
    offers = staticmethod(reactions.offers)
    check_settling = staticmethod(effects.check_room)
    apply_effects = staticmethod(effects.apply)
    undo_effects = staticmethod(advantages.withdraw_planned)

    def start(self, state: CampaignState, roll: RollRecord, body: NewRoll) -> None:
        terms_of(roll)["ties"] = state.campaign.settings.ties
        holds.note_terms(state, roll, body)

    def term_fields(self, state: CampaignState, roll: RollRecord) -> list[wire.FormField]:
        found = terms.fields(state)
        # A feint's intent cannot change while it has a real action.
        if "real_action" in roll.extras:
            return [forms.text("/real_action", "What they really do"), found[-1]]
        return found

    def after_correction(self, roll: RollRecord, changed: Iterable[str]) -> None:
        if "difficulty" in changed:
            spending.clear_passes(roll)

    def after_reopening(self, roll: RollRecord) -> None:
        terms_of(roll)["hold"] = True

    def may_join(self, state: CampaignState, roll: RollRecord) -> list[str]:
        return [character.id for character in reactions.may_join(state, roll)]

    def offers_for_character(self, who: Participant) -> Iterator[wire.Can]:
        if who.character and who.character.counters["stun"]:
            actor = {"character_id": who.character.id, "dice": RECOVERY_DICE}
            body = {"actor": actor, "difficulty": RECOVERY_DIFFICULTY, "intent": "recover"}
            faces = [forms.faces("/actor/faces", RECOVERY_DICE)] * throws.may_enter_faces(who.state)
            yield forms.entry("recover", "Recover", "/rolls", body, faces)

    def character_ids(self, roll: RollRecord) -> Iterator[str | None]:
        yield terms_of(roll).get("target_id")
        yield terms_of(roll).get("advantage", {}).get("holder_id")
        yield from (extras_of(side).get("protects_id") for side in roll.sides)

    def show(self, state: CampaignState, roll: RollRecord, shown: wire.Roll) -> None:
        terms.show(state, roll, shown)
        effects.add_takers(state, roll, shown)
        if stepped_in := roll.with_role(reactions.ROLE):
            shown["reactions"] = [reactions.show(state, roll, side) for side in stepped_in]
        if waited_for := deciding.sides_of(roll):
            shown["deciding"] = [
                cast(wire.Deciding, views.awaited(Participant(state, roll, side), "pass"))
                for side in waited_for
                if sees_sheet_of(state, side.character_id)
            ]

    def rewind(self, side: Side, event: EventRecord) -> Side:
        if extras_of(side).get("struck_at", 0) <= event.detail["moment"]["version"]:
            return side
        return replace(side, extras={k: v for k, v in side.extras.items() if k != "struck_at"})

    def deciding(self, roll: RollRecord) -> list[Side]:
        return deciding.sides_of(roll)

    def settles_itself(self, state: CampaignState, roll: RollRecord) -> bool:
        if terms_of(roll)["hold"]:
            return False
        deciding.update(state, roll)
        if terms_of(roll)["deciding"]:
            return False
        # With no room for its Advantage, it waits for a GM to make some.
        terms_of(roll)["hold"] = not forms.allowed(effects.check_room, state, roll)
        return not terms_of(roll)["hold"]

    def refund(self, who: Participant) -> None:
        advantages.return_uses(who)
        if character := who.character:
            for name in extras_of(who.side).pop("loans", []):
                progression.take_back(who.state, character, name)
            drama_tokens.withdraw(who)

    def check_imported(self, roll: RollRecord) -> Iterator[Reference]:
        roll.extras = dict(_ROLL_EXTRAS.read(roll.extras))
        require("hold" in roll.extras, "`extras.hold` is required.")
        is_feint = terms_of(roll).get("intent") == "hide_action"
        require(
            is_feint or "real_action" not in roll.extras, "`real_action` does not fit the intent."
        )
        yield "advantage", terms_of(roll).get("advantage_id")
        for side in roll.sides:
            yield from _check_side(roll, side)
