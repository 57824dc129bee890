"""Stepping in: a character who is not a side throws against the actor, to prevent what they do."""

from collections.abc import Iterator
from typing import Any

from tensided.campaign import forms
from tensided.campaign.characters.access import find_controlled, knows_of, own_characters
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.edits import check_version
from tensided.campaign.rolls import access, creation, ledger, lifecycle, rulings, throws, verdicts
from tensided.campaign.rolls.events import Telling, roll_event
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.campaign.rolls.results import add_verdict, show_side
from tensided.campaign.rolls.sides import Participant, sides_meant
from tensided.campaign.rolls.verdicts import Verdict
from tensided.campaign.state import CampaignState
from tensided.core import limits, names
from tensided.core.refusals import AgainstRules, Invalid, LimitReached, WrongState
from tensided.core.throws import check_dice_in_roll
from tensided.games.totals import judging, spending
from tensided.games.totals.stored import extras_of, terms_of
from tensided.wire.roll_requests import ReactionRequest, StrikeRequest
from tensided.wire.rolls import Can, FormField, Option, Throw

ROLE = "reaction"
_IN_PLAY = ("waiting", "open")


def _check_in_play(state: CampaignState, roll: RollRecord) -> None:
    if ROLE not in state.game.rolls.more_roles:
        raise WrongState(f"A reaction is not part of `{state.game.name}`.")
    if roll.status not in _IN_PLAY:
        raise WrongState(
            f"Reactions need a roll that is waiting or open, and this is {roll.status}."
        )


def _check_can_react(state: CampaignState, roll: RollRecord) -> None:
    _check_in_play(state, roll)
    if not roll.actor.throw:
        raise WrongState("The actor has not thrown yet, so there is nothing to react to.")
    if len(roll.with_role(ROLE)) >= limits.REACTIONS:
        raise LimitReached(f"A roll takes {limits.REACTIONS} reactions at most.")
    check_dice_in_roll(roll.count_dice() + 1)


def _in_roll(roll: RollRecord) -> list[str]:
    """The characters who are sides already. One whose reaction was struck may step in again."""
    return [
        each.character_id
        for each in roll.sides
        if each.character_id and not judging.is_struck(each)
    ]


def _protectable(roll: RollRecord) -> list[str | None]:
    """Who `prevent_damage` may protect. None stands for an opponent that has no character."""
    terms = terms_of(roll)
    if terms.get("intent") not in judging.HARMFUL:
        return []
    return (
        [terms["target_id"]] if "target_id" in terms else [s.character_id for s in roll.opponents]
    )


def _knows(state: CampaignState, character_id: str | None) -> bool:
    return character_id is not None and knows_of(state, state.characters[character_id])


def _protected(state: CampaignState, roll: RollRecord, body: ReactionRequest) -> str | None:
    protectable = _protectable(roll)
    if body.intent == "prevent_damage" and not protectable:
        raise AgainstRules(
            "`prevent_damage` answers a roll that would stun, damage or move its target or an "
            "opponent, and this is not one.",
            "/intent",
        )
    if body.protects_id:
        if not (body.protects_id in protectable and _knows(state, body.protects_id)):
            raise AgainstRules(
                "A reaction protects the roll's target or, if it has none, an opponent.",
                "/protects_id",
            )
    elif body.intent == "prevent_damage" and len(protectable) > 1:
        raise Invalid("Say which opponent is protected, with `protects_id`.", "/protects_id")
    return body.protects_id or protectable[0] if body.intent == "prevent_damage" else None


def react(state: CampaignState, roll_id: str, body: ReactionRequest) -> RollRecord:
    roll = access.find_roll(state, roll_id)
    character = find_controlled(state, body.character_id, "/character_id")
    check_version(roll.version, body)
    _check_can_react(state, roll)
    if character.id in _in_roll(roll):
        raise AgainstRules(
            f"{names.quoted(character.name)} is in this roll already.", "/character_id"
        )
    side = creation.side_for(character, ROLE, len(roll.with_role(ROLE)))
    extras_of(side)["intent"] = body.intent
    if protects_id := _protected(state, roll, body):
        extras_of(side)["protects_id"] = protects_id
    roll.sides.append(side)
    # A roll from 0.1.0 has `ties` only if it was opposed.
    terms_of(roll).setdefault("ties", state.campaign.settings.ties)
    who = Participant(state, roll, side)
    with state.last_event_first():
        throws.throw_side(who, body)
        lifecycle.record_step(who, "reacted")
    spending.clear_passes(roll)
    lifecycle.update_status(state, roll)
    return roll


def strike(state: CampaignState, roll_id: str, body: StrikeRequest) -> RollRecord:
    roll = rulings.find_for_gm(state, roll_id, body, "strike a reaction")
    _check_in_play(state, roll)
    [side] = sides_meant(roll, ROLE, body.index)
    if judging.is_struck(side):
        raise WrongState("That reaction has been struck already.")
    lifecycle.record_change(state, roll, "struck", {"side": side.key})
    extras_of(side)["struck_at"] = roll.version
    ledger.refund(Participant(state, roll, side))
    lifecycle.update_status(state, roll)
    return roll


def show(state: CampaignState, roll: RollRecord, side: Side) -> Throw:
    sight, own = access.sight_of(state, roll, side), extras_of(side)
    shown = show_side(state.game, roll.rules, side, sight)
    shown["intent"] = own["intent"]
    if _knows(state, own.get("protects_id")):
        shown["protects_id"] = own["protects_id"]
    if judging.is_struck(side):
        shown["struck"] = True
    elif roll.actor.throw:
        winner = ROLE if judging.reaction_wins(roll, side) else "actor"
        verdict = Verdict(winner=winner, margin=verdicts.margin(roll, side))
        add_verdict(shown, verdict, sight.throw and access.sees_throw(state, roll, roll.actor))
    return shown


def may_join(state: CampaignState, roll: RollRecord) -> list[CharacterRecord]:
    """The characters with which a player can step in now."""
    if state.role_of(state.viewer_id) != "player" or not forms.allowed(
        _check_can_react, state, roll
    ):
        return []
    return [each for each in own_characters(state) if each.id not in _in_roll(roll)]


def _intent_fields(state: CampaignState, roll: RollRecord) -> list[FormField]:
    protectable = _protectable(roll)
    options: list[Option] = [
        {"value": side.character_id, "label": names.one_line(side.name or "")}
        for side in roll.opponents
        if side.character_id and len(protectable) > 1 and _knows(state, side.character_id)
    ]
    intents = ["prevent_action"] + ["prevent_damage"] * (len(protectable) == 1 or bool(options))
    protects = forms.one("/protects_id", "Protecting", options, required=True)
    return [
        forms.one("/intent", "Intent", forms.words(intents), required=True),
        *forms.when("/intent", ["prevent_damage"], protects),
    ]


def offers(state: CampaignState, roll: RollRecord) -> Iterator[Can]:
    path, version = f"/rolls/{roll.id}", {"version": roll.version}

    def entry(label: str, body: dict[str, Any], *fields: FormField) -> Can:
        return forms.entry("react", label, f"{path}/reactions", body | version, fields)

    for character in may_join(state, roll):
        who = Participant(state, roll, creation.side_for(character, ROLE))
        fields = _intent_fields(state, roll) + throws.choice_fields(who, "")
        yield entry(f"Step in with {character.name}", {"character_id": character.id}, *fields)
    if not (state.is_gm and roll.status in _IN_PLAY):
        return
    if forms.allowed(_check_can_react, state, roll):
        whom = forms.character(
            "/character_id", "Who steps in", required=True, exclude=_in_roll(roll)
        )
        choice = state.game.choices.fields_for_anyone("") + throws.common_fields(state, "")
        yield entry("Step in", {}, whom, *_intent_fields(state, roll), *choice)
    for side in roll.with_role(ROLE):
        if not judging.is_struck(side):
            label = f"Strike the reaction of {side.name}"
            can = forms.entry("strike", label, f"{path}/strike", {"index": side.index} | version)
            yield {**can, "side": ROLE}


def _tell_reaction(told: Telling) -> str:
    stepped_in = f"stepped in to {told.side.get('intent', 'act').replace('_', ' ')}"
    return f"{told.did(stepped_in)}. {told.result}"


EVENTS = {
    "roll.reacted": roll_event(_tell_reaction),
    "roll.struck": roll_event(lambda told: f"The reaction of {told.who} was struck. {told.result}"),
}
