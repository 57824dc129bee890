"""The terms that only a stored `totals` roll has: reading them, their form, and who sees them."""

from typing import Any

from tensided.campaign import forms
from tensided.campaign.characters.access import find_character, knows_of, sees_sheet_of
from tensided.campaign.rolls import access
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.results import verdict_of
from tensided.campaign.state import CampaignState
from tensided.core.refusals import Invalid
from tensided.games.totals.rules import ADVANTAGE_USES, EFFECTS
from tensided.games.totals.stored import terms_of
from tensided.wire import rolls as wire
from tensided.wire.roll_requests import NewRoll, RollEdit
from tensided.wire.totals import INTENTS

_FEINT = "hide_action"
_FIELDS = [
    forms.one("/intent", "Intent", forms.words(INTENTS)),
    *forms.when(
        "/intent",
        [intent for intent in EFFECTS if intent != "create_advantage"],
        forms.character("/target_id", "Target"),
    ),
    *forms.when(
        "/intent",
        ["create_advantage"],
        forms.name("/advantage/name", "Advantage"),
        forms.integer("/advantage/dice", "Its dice", min(ADVANTAGE_USES), max(ADVANTAGE_USES)),
        forms.character("/advantage/holder_id", "Held by"),
    ),
    *forms.when("/intent", [_FEINT], forms.text("/real_action", "What you really do")),
]
_HOLD = "Hold for the GM"


def fields(state: CampaignState) -> list[wire.FormField]:
    if state.is_gm:
        return [*_FIELDS, forms.boolean("/hold", _HOLD)]
    # A player may only turn it on, and that means something only where rolls settle themselves.
    only_on: list[wire.Option] = [{"value": "true", "label": _HOLD}]
    return [*_FIELDS, forms.one("/hold", _HOLD, only_on * state.campaign.settings.auto_settle)]


def _read_feint(roll: RollRecord, terms: dict[str, Any]) -> None:
    if terms.get("real_action"):
        terms["intent"] = _FEINT
    elif "real_action" in roll.extras and "real_action" in terms:
        # Without its real action, the intent would be public, and give the feint away.
        terms.setdefault("intent", None)
    elif "real_action" in roll.extras and terms.get("intent", _FEINT) != _FEINT:
        raise Invalid("To change a feint's intent, clear its `real_action` too.", "/intent")


def read(state: CampaignState, roll: RollRecord, body: NewRoll | RollEdit) -> dict[str, Any]:
    old = terms_of(roll)
    given = {"intent": body.intent, "target_id": body.target_id, "real_action": body.real_action}
    terms: dict[str, Any] = {name: each or None for name, each in given.items() if each is not None}
    if body.target_id:
        find_character(state, body.target_id, "/target_id")
    _read_feint(roll, terms)
    if body.advantage is not None:
        if body.advantage.holder_id:
            find_character(state, body.advantage.holder_id, "/advantage/holder_id")
        plan = {**old.get("advantage", {}), **body.advantage.given()}
        terms["advantage"] = {name: value for name, value in plan.items() if value} or None
    if body.hold is not None:
        if not body.hold:
            state.require_gm("let a roll settle itself, with `hold: false`")
        terms["hold"] = body.hold
    elif "made_up" in old and terms.get("intent") in EFFECTS and old.get("intent") not in EFFECTS:
        terms["hold"] = True
    return terms


def _sees_through_feint(state: CampaignState, roll: RollRecord) -> bool:
    if access.controls_side(state, roll, roll.actor):
        return True
    failed = roll.status == "settled" and verdict_of(state.game, roll).outcome != "success"
    return failed and "real_action" in roll.extras


def seen_changes(state: CampaignState, roll: RollRecord, changed: list[str]) -> list[str]:
    is_feint = "real_action" in roll.extras or "real_action" in changed
    if not (changed and is_feint) or _sees_through_feint(state, roll):
        return changed
    return [name for name in changed if name not in ("intent", "real_action")]


def show(state: CampaignState, roll: RollRecord, shown: wire.Roll) -> None:
    terms = terms_of(roll)
    if "real_action" not in terms or _sees_through_feint(state, roll):
        if "intent" in terms:
            shown["intent"] = terms["intent"]
        if "real_action" in terms:
            shown["real_action"] = terms["real_action"]
    if len(roll.sides) > 1:
        shown["ties"] = terms.get("ties", "opponent")
    shown["hold"] = terms["hold"]
    if "target_id" in terms and knows_of(state, state.characters[terms["target_id"]]):
        shown["target_id"] = terms["target_id"]
    plan = terms.get("advantage")
    if plan and sees_sheet_of(state, plan.get("holder_id", roll.actor.character_id)):
        shown["advantage"] = plan
