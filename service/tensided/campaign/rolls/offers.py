"""The rolls' part of `can`. An action is listed only if its own permission check passes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tensided.campaign import forms
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.rolls import creation, rulings
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.sides import Participant, check_gm_roll_waits_on_no_player
from tensided.campaign.rolls.throws import THROW
from tensided.campaign.state import CampaignState
from tensided.core import limits
from tensided.wire.rolls import Can, FormField, Option

_SEEN_BY = {"table": "Everyone", "private": "GM and those in it", "gm": "GM only"}


def _term_fields(state: CampaignState, roll: RollRecord, may_hide: bool) -> list[FormField]:
    fields = [forms.text("/action", "Action")]
    if not roll.opponents:
        fields.append(forms.integer("/difficulty", "Difficulty", 1, limits.DIFFICULTY))
    fields += state.game.rolls.term_fields(state, roll)
    options: list[Option] = [
        {"value": value, "label": label}
        for value, label in _SEEN_BY.items()
        if value != "gm" or may_hide
    ]
    fields.append(forms.one("/visibility", "Seen by", options))
    return fields + ([forms.boolean("/secret", "Secret")] if state.is_gm else [])


def _may_hide(state: CampaignState, roll: RollRecord) -> bool:
    return forms.allowed(check_gm_roll_waits_on_no_player, state, replace(roll, visibility="gm"))


def _rulings(state: CampaignState, roll: RollRecord) -> Iterator[Can]:
    path, body = f"/rolls/{roll.id}", {"version": roll.version}
    for ruling in ("settle", "reopen", "void"):
        if rulings.allows(state, roll, ruling):
            yield forms.entry(ruling, ruling.title(), f"{path}/{ruling}", body)
    fields = [
        field
        for field in _term_fields(state, roll, _may_hide(state, roll))
        if rulings.correctable(state, roll, field["pointer"][1:])
    ]
    yield forms.entry("correct", "Correct", path, body, fields, method="PATCH")


def load_for(state: CampaignState, rolls: Iterable[RollRecord]) -> None:
    """Loads what `on_roll` will read for these rolls."""
    due = [side for roll in rolls for side in THROW.open_to_viewer(state, roll)]
    state.game.choices.load_for_fields(state, [side.character_id or "" for side in due])


def on_roll(state: CampaignState, roll: RollRecord, with_chances: bool) -> list[Can]:
    found = [
        offer
        for step in (THROW, *state.game.rolls.steps)
        for side in step.open_to_viewer(state, roll)
        for offer in step.offers(Participant(state, roll, side), with_chances)
    ]
    return [*found, *_rulings(state, roll)] if state.is_gm else found


def new_rolls(state: CampaignState, character: CharacterRecord) -> Iterator[Can]:
    """The rolls that can be made for a character that the viewer controls."""
    choices = state.game.choices
    roll = creation.blank_roll(state, [creation.side_for(character, "actor")])
    choice = choices.fields(Participant(state, roll, roll.actor), "/actor")
    actor = {"character_id": character.id}
    fields = choice + _term_fields(state, roll, state.is_gm)
    yield forms.entry("roll", "Roll", "/rolls", {"actor": actor}, fields)
    if state.is_gm:
        fields = [
            {**field, "required": False}
            for field in choice
            if field["pointer"].removeprefix("/actor/") in choices.fixable
        ]
        fields += _term_fields(state, roll, _may_hide(state, roll))
        body = {"actor": {**actor, "wait": True}}
        yield forms.entry("roll", "Call for a roll", "/rolls", body, fields)
