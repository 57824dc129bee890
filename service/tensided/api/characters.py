"""The routes for characters, and for what attaches to them: Advantages, Drama Tokens and luck."""

from typing import Annotated

from fastapi import Query

from tensided.api.callers import MemberCall
from tensided.api.routing import group, refuses
from tensided.api.showing import shown
from tensided.campaign.characters import access, changes, copies, counters, history, sync, views
from tensided.campaign.characters.views import show_character, show_list
from tensided.campaign.rolls import face_counts
from tensided.core.refusals import LimitReached, NotEnough, StaleVersion, WrongState
from tensided.games.totals import advantages, drama_tokens
from tensided.wire.advantages import (
    Advantage,
    AdvantageList,
    DramaToken,
    DramaTokenList,
    DramaTokenQuery,
    NewAdvantage,
)
from tensided.wire.base import Versioned
from tensided.wire.characters import (
    Adjustment,
    Character,
    CharacterEdit,
    CharacterList,
    CharacterQuery,
    CopyRequest,
    NewCharacter,
    SyncRequest,
)
from tensided.wire.history import FaceCounts, FaceQuery, History, HistoryQuery
from tensided.wire.paging import PageQuery

router = group("characters")


@router.post("/characters", status_code=201)
@refuses(LimitReached)
async def create_character(call: MemberCall, body: NewCharacter) -> Character:
    """Create a character. A player's is their own hero."""
    return await call.write(shown(changes.create, show_character), body)


@router.post("/characters/sync")
@refuses(StaleVersion, LimitReached)
async def sync_characters(call: MemberCall, body: SyncRequest) -> CharacterList:
    """Create or edit characters by their external ids, all or none (GM).

    A character that this does not change gets no new version and no event.
    """
    return await call.write(shown(sync.sync, show_list), body)


@router.get("/characters")
async def list_characters(
    call: MemberCall, query: Annotated[CharacterQuery, Query()]
) -> CharacterList:
    """List characters, oldest first."""
    return await call.read(views.search, query)


@router.get("/characters/{id}")
async def get_character(call: MemberCall, id: str) -> Character:
    """Get a character."""
    return await call.read(shown(access.find_character, show_character), id)


@router.patch("/characters/{id}")
@refuses(StaleVersion, LimitReached)
async def edit_character(call: MemberCall, id: str, body: CharacterEdit) -> Character:
    """Edit a character (its controller)."""
    return await call.write(shown(changes.edit, show_character), id, body)


@router.delete("/characters/{id}", status_code=204)
@refuses(StaleVersion)
async def archive_character(
    call: MemberCall, id: str, query: Annotated[Versioned, Query()]
) -> None:
    """Archive a character, which bars it from new rolls (its controller)."""
    await call.write(changes.archive, id, query)


@router.post("/characters/{id}/adjustments")
@refuses(StaleVersion, NotEnough, LimitReached)
async def adjust_counter(call: MemberCall, id: str, body: Adjustment) -> Character:
    """Move a counter (its controller).

    Only a GM raises Hero Points or Progression Tokens.
    """
    return await call.write(shown(counters.adjust, show_character), id, body)


@router.post("/characters/{id}/copies", status_code=201)
@refuses(StaleVersion, LimitReached)
async def copy_character(call: MemberCall, id: str, body: CopyRequest) -> CharacterList:
    """Make numbered copies of a character (GM).

    A copy has no owner, external id, Stun or Wounds.
    """
    return await call.write(shown(copies.copy, show_list), id, body)


@router.get("/characters/{id}/history")
async def get_history(
    call: MemberCall, id: str, query: Annotated[HistoryQuery, Query()]
) -> History:
    """List the changes to a character's counters, newest first."""
    return await call.read(history.read, id, query)


@router.get("/dice")
async def count_faces(call: MemberCall, query: Annotated[FaceQuery, Query()]) -> FaceCounts:
    """Count the faces thrown in the newest 500 rolls.

    It counts the throws that the caller sees, with their re-rolled faces, unless `dice_from` is
    `entered`.
    """
    return await call.read(face_counts.count, query)


@router.post("/advantages", status_code=201)
@refuses(LimitReached)
async def grant_advantage(call: MemberCall, body: NewAdvantage) -> Advantage:
    """Grant an Advantage, in `totals` (GM)."""
    return await call.write(advantages.grant, body)


@router.get("/advantages")
async def list_advantages(call: MemberCall, query: Annotated[PageQuery, Query()]) -> AdvantageList:
    """List the Advantages that have uses left."""
    return await call.read(advantages.search, query)


@router.delete("/advantages/{id}", status_code=204)
async def remove_advantage(call: MemberCall, id: str) -> None:
    """Withdraw an Advantage (GM)."""
    await call.write(advantages.remove, id)


@router.get("/drama-tokens")
async def list_drama_tokens(
    call: MemberCall, query: Annotated[DramaTokenQuery, Query()]
) -> DramaTokenList:
    """List the GM's Drama Tokens."""
    return await call.read(drama_tokens.search, query)


@router.post("/drama-tokens/{id}/spend")
@refuses(WrongState)
async def spend_drama_token(call: MemberCall, id: str) -> DramaToken:
    """Spend a Drama Token (GM)."""
    return await call.write(drama_tokens.spend, id)
