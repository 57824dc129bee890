"""The routes for characters, and for the Advantages and Drama Tokens that attach to them."""

from typing import Annotated

from fastapi import Query

from tensided.api.callers import MemberCall
from tensided.api.routing import group, refuses
from tensided.core.refusals import LimitReached, NotEnough, StaleVersion, WrongState
from tensided.store import characters, holdings
from tensided.wire.base import Versioned
from tensided.wire.characters import (
    Adjustment,
    Character,
    CharacterEdit,
    CharacterList,
    CharacterQuery,
    NewCharacter,
)
from tensided.wire.holdings import (
    Advantage,
    AdvantageList,
    DramaToken,
    DramaTokenList,
    DramaTokenQuery,
    NewAdvantage,
)
from tensided.wire.paging import PageQuery

router = group("characters")


@router.post("/characters", status_code=201)
@refuses(LimitReached)
async def create_character(call: MemberCall, body: NewCharacter) -> Character:
    """Create a character. A player's is their own hero."""
    return await call.write(characters.create, body)


@router.get("/characters")
async def list_characters(
    call: MemberCall, query: Annotated[CharacterQuery, Query()]
) -> CharacterList:
    """List characters, oldest first."""
    return await call.read(characters.search, query)


@router.get("/characters/{id}")
async def get_character(call: MemberCall, id: str) -> Character:
    """Get a character."""
    return await call.read(characters.get, id)


@router.patch("/characters/{id}")
@refuses(StaleVersion, LimitReached)
async def edit_character(call: MemberCall, id: str, body: CharacterEdit) -> Character:
    """Edit a character (its controller)."""
    return await call.write(characters.edit, id, body)


@router.delete("/characters/{id}", status_code=204)
@refuses(StaleVersion)
async def archive_character(
    call: MemberCall, id: str, query: Annotated[Versioned, Query()]
) -> None:
    """Archive a character, which bars it from new rolls (its controller)."""
    await call.write(characters.archive, id, query)


@router.post("/characters/{id}/adjustments")
@refuses(StaleVersion, NotEnough, LimitReached)
async def adjust_counter(call: MemberCall, id: str, body: Adjustment) -> Character:
    """Move a counter (its controller).

    Only a GM raises Hero Points or Progression Tokens.
    """
    return await call.write(characters.adjust, id, body)


@router.post("/advantages", status_code=201)
async def grant_advantage(call: MemberCall, body: NewAdvantage) -> Advantage:
    """Grant an Advantage, in `totals` (GM)."""
    return await call.write(holdings.grant_advantage, body)


@router.get("/advantages")
async def list_advantages(call: MemberCall, query: Annotated[PageQuery, Query()]) -> AdvantageList:
    """List the Advantages that have uses left."""
    return await call.read(holdings.list_advantages, query)


@router.delete("/advantages/{id}", status_code=204)
async def remove_advantage(call: MemberCall, id: str) -> None:
    """Withdraw an Advantage (GM)."""
    await call.write(holdings.remove_advantage, id)


@router.get("/drama-tokens")
async def list_drama_tokens(
    call: MemberCall, query: Annotated[DramaTokenQuery, Query()]
) -> DramaTokenList:
    """List the GM's Drama Tokens."""
    return await call.read(holdings.list_drama_tokens, query)


@router.post("/drama-tokens/{id}/spend")
@refuses(WrongState)
async def spend_drama_token(call: MemberCall, id: str) -> DramaToken:
    """Spend a Drama Token (GM)."""
    return await call.write(holdings.spend_drama_token, id)
