"""The rolls' part of `can`. An action is listed only if its own permission check passes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tensided.campaign import forms
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.rolls import creation, rulings
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.sides import Participant, check_gm_roll_waits_on_no_player
from tensided.campaign.rolls.throws import THROW, choice_fields
from tensided.campaign.state import CampaignState
from tensided.core import limits
from tensided.wire.rolls import Can, FormField, Option

_SEEN_BY = {"table": "Everyone", "private": "GM and those in it", "gm": "GM only"}
_DIFFICULTY = forms.integer("/difficulty", "Difficulty", 1, limits.DIFFICULTY)


def optional(fields: Iterable[FormField]) -> list[FormField]:
    return [{**field, "required": False} for field in fields]


def _term_fields(
    state: CampaignState, roll: RollRecord, may_hide: bool, against: Sequence[FormField]
) -> list[FormField]:
    fields = [forms.text("/action", "Action"), *against, *state.game.rolls.term_fields(state, roll)]
    options: list[Option] = [
        {"value": value, "label": label}
        for value, label in _SEEN_BY.items()
        if value != "gm" or may_hide
    ]
    fields.append(forms.one("/visibility", "Seen by", options))
    return fields + ([forms.boolean("/secret", "Secret")] if state.is_gm else [])


def new_roll_fields(
    state: CampaignState, roll: RollRecord, *, may_hide: bool, several: bool = True
) -> list[FormField]:
    """The terms of a roll that is yet to be made, with all that it can be against."""
    actor = [roll.actor.character_id]
    against = [_DIFFICULTY, forms.character("/opponent/character_id", "Opponent", exclude=actor)]
    if several:
        against.append(forms.characters("/opponents", "Opponents", limits.OPPONENTS, exclude=actor))
    return _term_fields(state, roll, may_hide, forms.alternatives(*against))


def _may_hide(state: CampaignState, roll: RollRecord) -> bool:
    return forms.allowed(check_gm_roll_waits_on_no_player, state, replace(roll, visibility="gm"))


def _rulings(state: CampaignState, roll: RollRecord) -> Iterator[Can]:
    path, body = f"/rolls/{roll.id}", {"version": roll.version}
    for ruling in ("settle", "reopen", "void"):
        if rulings.allows(state, roll, ruling) and (
            ruling != "settle" or forms.allowed(state.game.rolls.check_settling, state, roll)
        ):
            yield forms.entry(ruling, ruling.title(), f"{path}/{ruling}", body)
    against = [] if roll.opponents else [_DIFFICULTY]
    fields = [
        field
        for field in _term_fields(state, roll, _may_hide(state, roll), against)
        if rulings.correctable(state, roll, field["pointer"][1:])
    ]
    yield forms.entry("correct", "Correct", path, body, fields, method="PATCH")


def load_for(state: CampaignState, rolls: Iterable[RollRecord]) -> None:
    """Loads what `on_roll` will read for these rolls."""
    ids: list[str] = []
    for roll in rolls if state.wants_can else ():
        ids += [side.character_id or "" for side in THROW.open_to_viewer(state, roll)]
        ids += state.game.rolls.may_join(state, roll)
    state.game.choices.load_for_fields(state, list(set(ids)))


def on_roll(state: CampaignState, roll: RollRecord, with_chances: bool) -> list[Can]:
    found: list[Can] = []
    for step in (THROW, *state.game.rolls.steps):
        for side in step.open_to_viewer(state, roll):
            for offer in step.offers(Participant(state, roll, side), with_chances):
                state.checkpoint()
                found.append(offer)
    found += state.game.rolls.offers(state, roll)
    return [*found, *_rulings(state, roll)] if state.is_gm else found


def new_rolls(state: CampaignState, character: CharacterRecord) -> Iterator[Can]:
    """The rolls that can be made for a character that the viewer controls."""
    roll = creation.blank_roll(state, [creation.side_for(character, "actor")])
    who, actor = Participant(state, roll, roll.actor), {"character_id": character.id}
    choice = choice_fields(who, "/actor")
    terms = new_roll_fields(state, roll, may_hide=state.is_gm)
    yield forms.entry("roll", "Roll", "/rolls", {"actor": actor}, choice + terms)
    if state.is_gm:
        fixable = [f"/actor/{part}" for part in state.game.choices.fixable]
        fields = optional(field for field in choice if field["pointer"] in fixable)
        fields += terms if _may_hide(state, roll) else new_roll_fields(state, roll, may_hide=False)
        body = {"actor": {**actor, "wait": True}}
        yield forms.entry("roll", "Call for a roll", "/rolls", body, fields)
    yield from state.game.rolls.offers_for_character(who)
