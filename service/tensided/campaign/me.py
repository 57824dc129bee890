"""What a member needs first: who they are, how the campaign stands, and what they can start."""

from collections.abc import Iterator

from tensided.campaign import forms
from tensided.campaign.characters.changes import check_room
from tensided.campaign.log import notes
from tensided.campaign.members.views import show_member
from tensided.campaign.rolls import groups
from tensided.campaign.scenes import offers as scene_offers
from tensided.campaign.scenes.changes import find_scene
from tensided.campaign.scenes.views import show_scene
from tensided.campaign.settings import show_campaign
from tensided.campaign.state import CampaignState
from tensided.core import limits
from tensided.wire.campaigns import Me
from tensided.wire.characters import KINDS, VISIBILITIES
from tensided.wire.rolls import Can, Option


def _new_character(state: CampaignState) -> Can:
    fields = [forms.name("/name", "Name", required=True)]
    if state.is_gm:
        owners: list[Option] = [{"value": id, "label": m.name} for id, m in state.members.items()]
        fields += [
            forms.one("/kind", "Kind", forms.words(KINDS)),
            forms.one("/owner_id", "Played by", owners),
            forms.one("/visibility", "Others see", forms.words(VISIBILITIES)),
            forms.integer("/out_at", "Out at", 0, limits.COUNTER),
        ]
    return forms.entry("character", "Make a character", "/characters", {}, fields)


def _offers(state: CampaignState) -> Iterator[Can]:
    if forms.allowed(check_room, state):
        yield _new_character(state)
    yield from scene_offers.for_member(state)
    yield from notes.for_member(state)
    yield from groups.offers_for_member(state)
    yield from state.game.offers_for_member(state)


def get(state: CampaignState) -> Me:
    shown: Me = {
        "campaign": show_campaign(state.game, state.campaign),
        "last_seq": state.campaign.last_seq,
    }
    if member := state.members.get(state.viewer_id):
        shown["member"] = show_member(member)
    if scene_id := state.campaign.scene_id:
        shown["scene"] = show_scene(state, find_scene(state, scene_id))
    shown["can"] = list(_offers(state)) if member else []
    return shown
