"""The routes for stored rolls."""

from typing import Annotated

from fastapi import Query
from starlette.responses import Response

from tensided.api.callers import MemberCall
from tensided.api.routing import group, refuses
from tensided.api.showing import shown
from tensided.campaign.rolls import (
    access,
    creation,
    groups,
    previews,
    rulings,
    searching,
    throws,
)
from tensided.campaign.rolls.views import show_group, show_roll
from tensided.core.refusals import AgainstRules, LimitReached, NotEnough, StaleVersion, WrongState
from tensided.games.hits import setbacks
from tensided.games.totals import deciding, reactions, spending
from tensided.wire.base import Versioned
from tensided.wire.odds import Odds
from tensided.wire.roll_requests import (
    CostRequest,
    NewGroupRoll,
    NewRoll,
    OnSide,
    ReactionRequest,
    RollEdit,
    RollList,
    RollQuery,
    SetbackRequest,
    SpendRequest,
    StrikeRequest,
    ThrowRequest,
)
from tensided.wire.rolls import Roll

router = group("rolls")

_PAYING = (AgainstRules, NotEnough, LimitReached, WrongState)
_CHANGING = (StaleVersion, WrongState)


@router.post("/rolls", status_code=201)
@refuses(*_PAYING)
async def create_roll(call: MemberCall, body: NewRoll) -> Roll:
    """Roll from a sheet, or call for a roll."""
    return await call.write(shown(creation.create, show_roll), body)


@router.post("/rolls/group", status_code=201)
@refuses(*_PAYING)
async def create_group_roll(call: MemberCall, body: NewGroupRoll) -> RollList:
    """Make an ordinary roll for each of several actors, all or none."""
    return await call.write(shown(groups.create, show_group), body)


@router.post("/rolls/preview", response_model=Odds)
@refuses(*_PAYING)
async def preview_roll(call: MemberCall, body: NewRoll) -> Response:
    """Get the odds of a roll without making it."""
    return await call.answer_odds(await call.read(previews.of_roll, body))


@router.get("/rolls")
async def list_rolls(call: MemberCall, query: Annotated[RollQuery, Query()]) -> RollList:
    """List rolls, newest first."""
    return await call.read(searching.search, query)


@router.get("/rolls/{id}")
async def get_roll(call: MemberCall, id: str) -> Roll:
    """Get a roll."""
    return await call.read(shown(access.find_roll, show_roll), id)


@router.patch("/rolls/{id}")
@refuses(*_CHANGING, AgainstRules)
async def correct_roll(call: MemberCall, id: str, body: RollEdit) -> Roll:
    """Correct a roll, or give its Difficulty late (GM)."""
    return await call.write(shown(rulings.correct, show_roll), id, body)


@router.post("/rolls/{id}/preview", response_model=Odds)
@refuses(*_PAYING, StaleVersion)
async def preview_throw(call: MemberCall, id: str, body: ThrowRequest) -> Response:
    """Get the odds of a waiting side's throw without making it.

    The chances are those of the roll's outcomes, which are the actor's: an opponent wins on
    `failure`.
    """
    return await call.answer_odds(await call.read(previews.of_throw, id, body))


@router.post("/rolls/{id}/throws")
@refuses(*_PAYING, StaleVersion)
async def throw_side(call: MemberCall, id: str, body: ThrowRequest) -> Roll:
    """Throw for a waiting side (its controller)."""
    return await call.write(shown(throws.throw, show_roll), id, body)


@router.post("/rolls/{id}/spends")
@refuses(*_PAYING, StaleVersion)
async def spend(call: MemberCall, id: str, body: SpendRequest) -> Roll:
    """Spend on an open roll, in `totals` (the side's controller)."""
    return await call.write(shown(spending.spend, show_roll), id, body)


@router.post("/rolls/{id}/spends/preview", response_model=Odds)
@refuses(*_PAYING, StaleVersion)
async def preview_spend(call: MemberCall, id: str, body: SpendRequest) -> Response:
    """Get the odds of a spend, on any die, without making it."""
    return await call.answer_odds(await call.read(spending.preview, id, body))


@router.post("/rolls/{id}/reactions")
@refuses(*_PAYING, StaleVersion)
async def react(call: MemberCall, id: str, body: ReactionRequest) -> Roll:
    """Step in against the actor, in `totals` (the character's controller)."""
    return await call.write(shown(reactions.react, show_roll), id, body)


@router.post("/rolls/{id}/strike")
@refuses(*_CHANGING, AgainstRules)
async def strike_reaction(call: MemberCall, id: str, body: StrikeRequest) -> Roll:
    """Strike a reaction, and return what it cost (GM)."""
    return await call.write(shown(reactions.strike, show_roll), id, body)


@router.post("/rolls/{id}/pass")
@refuses(*_CHANGING, AgainstRules)
async def pass_side(call: MemberCall, id: str, body: OnSide) -> Roll:
    """Decline to spend, so that the roll can settle itself (the side's controller)."""
    return await call.write(shown(deciding.pass_side, show_roll), id, body)


@router.post("/rolls/{id}/setback")
@refuses(*_CHANGING, AgainstRules)
async def answer_setback(call: MemberCall, id: str, body: SetbackRequest) -> Roll:
    """Answer a Setback, in `hits` (GM)."""
    return await call.write(shown(setbacks.answer, show_roll), id, body)


@router.post("/rolls/{id}/cost")
@refuses(*_CHANGING, AgainstRules)
async def choose_cost(call: MemberCall, id: str, body: CostRequest) -> Roll:
    """Accept or decline a Setback's cost, in `hits` (the side's controller)."""
    return await call.write(shown(setbacks.choose_cost, show_roll), id, body)


@router.post("/rolls/{id}/settle")
@refuses(*_CHANGING, LimitReached)
async def settle_roll(call: MemberCall, id: str, body: Versioned) -> Roll:
    """End the spending and apply the effect (GM)."""
    return await call.write(shown(rulings.settle, show_roll), id, body)


@router.post("/rolls/{id}/reopen")
@refuses(*_CHANGING)
async def reopen_roll(call: MemberCall, id: str, body: Versioned) -> Roll:
    """Take a settled roll's effect back, in `totals` (GM)."""
    return await call.write(shown(rulings.reopen, show_roll), id, body)


@router.post("/rolls/{id}/void")
@refuses(*_CHANGING)
async def void_roll(call: MemberCall, id: str, body: Versioned) -> Roll:
    """Undo a roll, and return all that it cost (GM)."""
    return await call.write(shown(rulings.void, show_roll), id, body)
