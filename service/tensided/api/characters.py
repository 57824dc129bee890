"""The routes for characters, and for the Advantages and Drama Tokens that attach to them."""

from typing import Annotated

from fastapi import Query

from tensided.api.callers import MemberCall
from tensided.api.routing import group, refuses
from tensided.api.showing import shown
from tensided.campaign.characters import access, changes, counters, views
from tensided.campaign.characters.views import show_character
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
    NewCharacter,
)
from tensided.wire.paging import PageQuery

router = group("characters")


@router.post("/characters", status_code=201)
@refuses(LimitReached)
async def create_character(call: MemberCall, body: NewCharacter) -> Character:
    """Create a character. A player's is their own hero."""
    return await call.write(shown(changes.create, show_character), body)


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


@router.post("/advantages", status_code=201)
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
