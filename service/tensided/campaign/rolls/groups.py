"""Many rolls at once: an ordinary one for each of several actors, all or none."""

from collections.abc import Iterator

from tensided.campaign import forms
from tensided.campaign.characters.access import own_characters
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.rolls import creation, offers
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.campaign.state import CampaignState
from tensided.core import limits, names
from tensided.core.refusals import Fault, Refusal
from tensided.wire.roll_requests import NewGroupRoll, NewRoll, RollSide
from tensided.wire.rolls import Can, FormField, Option


def _pointer_in_group(pointer: str, index: int, actor: RollSide, shared: RollSide) -> str:
    """Where a fault of one of the rolls lies in the group's request."""
    _, top, *rest = f"{pointer}/".split("/")
    if top != "actor":
        return pointer
    from_each = rest[0] in shared.given() and rest[0] not in actor.given()
    return pointer.replace("/actor", "/each" if from_each else f"/actors/{index}", 1)


def create(state: CampaignState, body: NewGroupRoll) -> list[RollRecord]:
    shared, group_id, made = body.each or RollSide(), state.new_id(), []
    terms = {name: value for name, value in body.given().items() if name in NewRoll.model_fields}
    state.load(CharacterRecord, [actor.character_id for actor in body.actors])
    for index, actor in enumerate(body.actors):
        try:
            roll = creation.create(
                state, NewRoll(actor=shared.model_copy(update=actor.given()), **terms)
            )
        except Refusal as refusal:
            refusal.faults = [
                Fault(_pointer_in_group(at, index, actor, shared), detail)
                for at, detail in refusal.faults
            ]
            raise
        roll.group_id = group_id
        made.append(roll)
    return made


def _actors_field(state: CampaignState) -> FormField | None:
    if state.is_gm:
        return forms.characters("/actors", "Who rolls", limits.GROUP, required=True)
    own: list[Option] = [
        {"value": each.id, "label": names.one_line(each.name)} for each in own_characters(state)
    ]
    return {**forms.many("/actors", "Who rolls", own), "required": True, "min": 1} if own else None


def offers_for_member(state: CampaignState) -> Iterator[Can]:
    if state.viewer_id not in state.members or not (actors := _actors_field(state)):
        return
    roll = creation.blank_roll(state, [Side("actor")])
    terms = offers.new_roll_fields(state, roll, may_hide=state.is_gm, several=False)
    choice = state.game.choices.fields_for_anyone("/each")
    fields = [actors, *choice, forms.modifiers("/each/modifiers"), *terms]
    yield forms.entry("group", "Roll for a group", "/rolls/group", {}, fields)
    if state.is_gm:
        # A call may wait on a player, who must be able to see it.
        terms = offers.new_roll_fields(state, roll, may_hide=False, several=False)
        fields = [actors, *offers.optional(choice), *terms]
        yield forms.entry(
            "group", "Call for rolls", "/rolls/group", {"each": {"wait": True}}, fields
        )
