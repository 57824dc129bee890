"""A stored roll as the viewer may see it. Routes, events and `text` all use this."""

from collections.abc import Iterator, Sequence
from functools import partial

from tensided.campaign import paging
from tensided.campaign.characters.access import knows_of
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.rolls import access, offers
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.results import show_result
from tensided.campaign.rolls.sides import waits
from tensided.campaign.rolls.text import describe
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import RollSearch
from tensided.wire.roll_requests import RollList, RollQuery
from tensided.wire.rolls import Roll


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
        {"side": side.role, "for": step} for side, step in waits(state.game, roll)
    ]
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


def search(state: CampaignState, query: RollQuery) -> RollList:
    if query.character_id is not None:
        character = state.get(CharacterRecord, query.character_id)
        if character is None or not knows_of(state, character):
            return {"items": []}
    wanted = RollSearch(
        query.limit + 1,
        paging.cursor_of(query),
        status=query.status,
        character_id=query.character_id,
    )
    found = state.keep(state.storage.find_rolls(wanted))
    answer: RollList = paging.page(state, query, found, show_rolls)
    return answer
