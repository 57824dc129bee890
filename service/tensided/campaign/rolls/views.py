"""A stored roll as the viewer may see it. Routes, events and `text` all use this."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, cast

from tensided.campaign import paging
from tensided.campaign.characters.access import sees_sheet_of
from tensided.campaign.rolls import access, offers
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.results import show_result
from tensided.campaign.rolls.sides import Participant, awaited_player, waits
from tensided.campaign.rolls.text import describe
from tensided.campaign.state import CampaignState
from tensided.wire.roll_requests import RollList
from tensided.wire.rolls import Roll, Wait


def awaited(who: Participant, step: str) -> dict[str, Any]:
    """Names a side, and the player whom it awaits if the viewer may know its owner."""
    named, player = who.roll.address(who.side), awaited_player(who, step)
    knows_owner = sees_sheet_of(who.state, who.side.character_id)
    return named | {"member_id": player} if player and knows_owner else named


def show_terms_and_result(state: CampaignState, roll: RollRecord) -> Roll:
    sight_of = partial(access.sight_of, state, roll)
    shown = show_result(state.game, roll, sight_of, access.sees_difficulty(state, roll))
    state.game.rolls.show(state, roll, shown)
    return shown


def show_loaded(state: CampaignState, roll: RollRecord, *, with_chances: bool = False) -> Roll:
    """Call `offers.load_for` first."""
    shown = show_terms_and_result(state, roll)
    shown["id"] = roll.id
    shown["version"] = roll.version
    shown["status"] = roll.status
    shown["waiting_for"] = [
        cast(Wait, {**awaited(Participant(state, roll, side), step), "for": step})
        for side, step in waits(state.game, roll)
    ]
    if roll.group_id:
        shown["group_id"] = roll.group_id
    if roll.scene_id:
        shown["scene_id"] = roll.scene_id
    shown["author_id"] = roll.author_id
    shown["created_at"] = roll.created_at
    shown["visibility"] = roll.visibility
    shown["secret"] = roll.secret
    shown["text"] = describe(state.game, shown)
    if state.wants_can:
        shown["can"] = offers.on_roll(state, roll, with_chances)
    return shown


def show_roll(state: CampaignState, roll: RollRecord) -> Roll:
    offers.load_for(state, [roll])
    return show_loaded(state, roll, with_chances=True)


def show_rolls(state: CampaignState, rolls: Sequence[RollRecord]) -> Iterator[Roll]:
    offers.load_for(state, rolls)
    return (show_loaded(state, roll) for roll in rolls if access.sees_roll(state, roll))


def show_group(state: CampaignState, rolls: Sequence[RollRecord]) -> RollList:
    return {"items": paging.all_items(state, show_rolls(state, rolls))}
