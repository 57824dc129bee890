"""Lists of rolls."""

from collections.abc import Iterator, Sequence

from tensided.campaign import paging
from tensided.campaign.characters.access import knows_of
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.rolls import views
from tensided.campaign.rolls.lifecycle import held_up_by
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.sides import Participant, awaited_player, waits
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import RollAction, RollSearch
from tensided.wire.roll_requests import RollList, RollQuery

# No index can answer `q` or `awaiting`. One call looks at this many rolls, and then gives `next`.
_MOST_ACTIONS = 500
_MOST_HELD_UP = 250


def _is_held_up_by_viewer(state: CampaignState, roll: RollRecord) -> bool:
    if held_up_by(state.game, roll) == "gm":
        return state.is_gm
    awaited = waits(state.game, roll) + [(each, "pass") for each in state.game.rolls.deciding(roll)]
    players = [awaited_player(Participant(state, roll, side), step) for side, step in awaited]
    return (None if state.is_gm else state.viewer_id) in players


def _look_at(state: CampaignState, searches: Sequence[RollSearch]) -> tuple[list[RollAction], int]:
    """The rolls that any of `searches` finds, newest first, and the position down to which none
    has been missed. That is 0 if there are no more."""
    found: list[RollAction] = []
    reached = 0
    for search in searches:
        found += (run := state.storage.find_actions(search))
        if len(run) == search.limit:
            reached = max(reached, run[-1].position)
    whole = [each for each in found if each.position >= reached]
    return sorted(whole, key=lambda each: -each.position), reached


def _load(state: CampaignState, found: Sequence[RollAction], batch: int) -> Iterator[RollRecord]:
    for start in range(0, len(found), batch):
        ids = [each.id for each in found[start : start + batch]]
        state.load(RollRecord, ids)
        yield from (state.rolls[each] for each in ids)


def _sift(state: CampaignState, query: RollQuery, wanted: RollSearch) -> RollList:
    searches = [wanted._replace(limit=_MOST_ACTIONS)]
    if query.awaiting:
        holders = ("sides", "gm") if state.is_gm else ("sides",)
        searches = [wanted._replace(limit=_MOST_HELD_UP, held_up_by=each) for each in holders]
    candidates, reached = _look_at(state, searches)
    text = (query.q or "").casefold()
    found = []
    matching = [each for each in candidates if text in (each.action or "").casefold()]
    for roll in _load(state, matching, max(wanted.limit, 50)):
        if not query.awaiting or _is_held_up_by_viewer(state, roll):
            found.append(roll)
            if len(found) == wanted.limit:
                break
    answer: RollList = paging.page(state, query, found, views.show_rolls)
    if reached:
        answer.setdefault("next", str(reached))
    return answer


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
        group_id=query.group_id,
        scene_id=query.scene_id,
    )
    if query.q or query.awaiting:
        return _sift(state, query, wanted)
    found = state.keep(state.storage.find_rolls(wanted))
    answer: RollList = paging.page(state, query, found, views.show_rolls)
    return answer
