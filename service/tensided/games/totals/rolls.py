"""A stored `totals` roll: its terms, what settling it does, and what a refund gives back."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

from tensided.campaign import forms
from tensided.campaign.characters.access import find_character, knows_of, sees_sheet_of
from tensided.campaign.edits import cleared
from tensided.campaign.game import RollRules
from tensided.campaign.records import Reference, require
from tensided.campaign.rolls import ledger
from tensided.campaign.rolls.records import Move, RollRecord
from tensided.campaign.rolls.results import verdict_of
from tensided.campaign.rolls.sides import Participant
from tensided.campaign.state import CampaignState
from tensided.games.totals import advantages, drama_tokens, progression, spending
from tensided.games.totals.stored import RollExtras, SideExtras, extras_of, terms_of
from tensided.wire import rolls as wire
from tensided.wire.reading import Reader
from tensided.wire.roll_requests import NewRoll, RollEdit
from tensided.wire.totals import INTENTS

_SIGN_OF_EFFECT = {"stun": 1, "structure": -1}
_ROLL_EXTRAS, _SIDE_EXTRAS = Reader(RollExtras), Reader(SideExtras)


class TotalsRolls(RollRules):
    steps = (spending.SPEND,)
    events = spending.EVENTS
    can_reopen = True

    def start(self, state: CampaignState, roll: RollRecord, body: NewRoll) -> None:
        terms_of(roll)["ties"] = state.campaign.settings.ties
        terms_of(roll)["hold"] = True

    def read_terms(
        self, state: CampaignState, roll: RollRecord, body: NewRoll | RollEdit
    ) -> dict[str, Any]:
        if body.target_id:
            find_character(state, body.target_id, "/target_id")
        given = {"intent": body.intent, "target_id": body.target_id}
        terms = cleared({name: each for name, each in given.items() if each is not None}, *given)
        if body.advantage is not None:
            if body.advantage.holder_id:
                find_character(state, body.advantage.holder_id, "/advantage/holder_id")
            plan = {**terms_of(roll).get("advantage", {}), **body.advantage.given()}
            terms["advantage"] = {name: value for name, value in plan.items() if value} or None
        return terms

    def term_fields(self, state: CampaignState, roll: RollRecord) -> list[wire.FormField]:
        return [forms.one("/intent", "Intent", forms.words(INTENTS))]

    def character_ids(self, roll: RollRecord) -> Iterable[str | None]:
        terms = terms_of(roll)
        return terms.get("target_id"), terms.get("advantage", {}).get("holder_id")

    def show(self, state: CampaignState, roll: RollRecord, shown: wire.Roll) -> None:
        terms = terms_of(roll)
        shown |= cast(wire.Roll, state.game.dice.show_terms(roll))
        if "target_id" in terms and knows_of(state, state.characters[terms["target_id"]]):
            shown["target_id"] = terms["target_id"]
        plan = terms.get("advantage")
        if plan and sees_sheet_of(state, plan.get("holder_id", roll.actor.character_id)):
            shown["advantage"] = plan

    def settles_itself(self, state: CampaignState, roll: RollRecord) -> bool:
        return False

    def apply_effects(self, state: CampaignState, roll: RollRecord) -> None:
        effect = verdict_of(state.game, roll).effect
        opponent_id = next((side.character_id for side in roll.opponents), None)
        target_id = terms_of(roll).get("target_id", opponent_id)
        if effect and effect.kind == "advantage":
            advantages.make_planned(state, roll)
        elif effect and effect.kind in _SIGN_OF_EFFECT and target_id:
            delta = _SIGN_OF_EFFECT[effect.kind] * effect.amount
            ledger.add_effect(state, roll, Move(target_id, effect.kind, delta))

    def undo_effects(self, state: CampaignState, roll: RollRecord) -> None:
        advantages.withdraw_planned(state, roll)

    def refund(self, who: Participant) -> None:
        advantages.return_uses(who)
        if character := who.character:
            for name in extras_of(who.side).pop("loans", []):
                progression.take_back(who.state, character, name)
            drama_tokens.withdraw(who)

    def check_imported(self, roll: RollRecord) -> Iterator[Reference]:
        roll.extras = dict(_ROLL_EXTRAS.read(roll.extras))
        yield "advantage", terms_of(roll).get("advantage_id")
        for side in roll.sides:
            side.extras = dict(_SIDE_EXTRAS.read(side.extras))
            require(side.character_id or "loans" not in side.extras, "It lends to no character.")
            for use in extras_of(side).get("advantages_used", ()):
                yield "advantage", use["advantage_id"]
