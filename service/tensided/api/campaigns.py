"""The routes for a campaign and its members."""

from contextlib import suppress
from typing import Annotated

from fastapi import Query
from pydantic_core import to_json
from starlette.responses import Response

from tensided.api.callers import MemberCall, SignupCall, TokenCall
from tensided.api.routing import group, refuses
from tensided.campaign import me, settings
from tensided.campaign.members import changes as members
from tensided.campaign.members import views
from tensided.core.refusals import LimitReached, Unavailable, WrongState
from tensided.store import campaigns, cleanup
from tensided.wire.campaigns import (
    Campaign,
    CampaignEdit,
    CampaignToken,
    Confirmation,
    EnsuredMember,
    Me,
    Member,
    MemberEdit,
    MemberList,
    MemberQuery,
    MemberToken,
    NewCampaign,
    NewMember,
)

router = group("campaigns")


@router.post("/campaigns", status_code=201)
async def create_campaign(call: SignupCall, body: NewCampaign) -> CampaignToken:
    """Start a campaign, and get its GM's token."""
    database = call.services.store.database
    return await database.write(lambda connection: campaigns.create(connection, body))


@router.get("/me")
async def get_me(call: MemberCall) -> Me:
    """Get the token's member and campaign."""
    return await call.read(me.get)


@router.get("/campaign")
async def get_campaign(call: MemberCall) -> Campaign:
    """Get the campaign."""
    return await call.read(settings.get)


@router.patch("/campaign")
async def edit_campaign(call: MemberCall, body: CampaignEdit) -> Campaign:
    """Rename the campaign or change its settings (GM)."""
    return await call.write(settings.edit, body)


@router.delete("/campaign", status_code=204)
async def delete_campaign(call: MemberCall, query: Annotated[Confirmation, Query()]) -> None:
    """Erase the campaign and all that is in it (GM)."""
    await call.transact(lambda tx: campaigns.close(tx, query))
    # It is gone for everyone already; the next round of tidying would finish this.
    with suppress(Unavailable):
        await cleanup.erase(call.services.store.database, call.caller.campaign_id)


@router.post("/members", status_code=201)
@refuses(LimitReached)
async def add_member(call: TokenCall, body: NewMember) -> MemberToken:
    """Add a member, and get their token (GM)."""
    return await call.transact(lambda tx: campaigns.add_member(tx, body))


@router.post("/members/ensure", response_model=Member, responses={201: {"model": Member}})
@refuses(LimitReached)
async def ensure_member(call: MemberCall, body: EnsuredMember) -> Response:
    """Get the member with an external id, or add them as a player (GM).

    Calls that race get the same member. A new one has no token until they are given one.
    """
    member, is_new = await call.write(members.ensure, body)
    return Response(to_json(member), 201 if is_new else 200, media_type="application/json")


@router.get("/members")
async def list_members(call: MemberCall, query: Annotated[MemberQuery, Query()]) -> MemberList:
    """List the members."""
    return await call.read(views.search, query)


@router.patch("/members/{id}")
@refuses(WrongState)
async def edit_member(call: MemberCall, id: str, body: MemberEdit) -> Member:
    """Change a member's name, role or external id (GM)."""
    return await call.write(members.edit, id, body)


@router.delete("/members/{id}", status_code=204)
@refuses(WrongState)
async def remove_member(call: MemberCall, id: str) -> None:
    """Remove a member, whose characters become unowned (GM)."""
    await call.write(members.remove, id)


@router.post("/members/{id}/token")
async def replace_token(call: TokenCall, id: str) -> MemberToken:
    """Replace a member's token (GM or that member).

    The old one dies with its streams: at once, or, for one's own, when the new one is first used.
    """
    return await call.transact(lambda tx: campaigns.replace_token(tx, id))
