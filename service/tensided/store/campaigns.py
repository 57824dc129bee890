"""The changes that need more than a campaign's state: starting it, ending it, and giving tokens."""

from sqlalchemy import Connection, insert

from tensided.campaign import settings
from tensided.campaign.members import changes as members
from tensided.campaign.members.records import MemberRecord
from tensided.campaign.members.views import show_member
from tensided.campaign.records import CampaignRecord
from tensided.games.registry import GAMES
from tensided.store import tables, tokens
from tensided.store.cleanup import ERASING
from tensided.store.transaction import OpenCampaign, Transaction, new_id, now
from tensided.wire.campaigns import (
    CampaignToken,
    Confirmation,
    MemberToken,
    NewCampaign,
    NewMember,
)


def first_token(
    connection: Connection, campaign: CampaignRecord, gm: MemberRecord
) -> CampaignToken:
    token = tokens.issue(connection, gm.id)
    return {
        "campaign": settings.show_campaign(GAMES[campaign.game], campaign),
        "member": show_member(gm),
        "token": token,
    }


def create(connection: Connection, body: NewCampaign) -> CampaignToken:
    campaign = settings.new_campaign(GAMES[body.game], body, new_id(), now())
    connection.execute(insert(tables.campaigns), vars(campaign) | {"revision": 0})
    state = OpenCampaign(connection, campaign, 0, {}, {}).state_for(new_id())
    tx = Transaction(connection, state, state.viewer_id, 0)
    gm = members.add_first_gm(state, body.gm_name)
    tx.save()
    return first_token(connection, campaign, gm)


def close(tx: Transaction, query: Confirmation) -> None:
    """Ends the campaign for everyone at once. Its rows are then erased at leisure."""
    settings.check_deletion(tx.state, query)
    tx.bump_revision(closed_at=ERASING)


def add_member(tx: Transaction, body: NewMember) -> MemberToken:
    member = members.add(tx.state, body)
    tx.save()
    return {"member": show_member(member), "token": tokens.issue(tx.connection, member.id)}


def replace_token(tx: Transaction, member_id: str) -> MemberToken:
    member = members.token_holder(tx.state, member_id)
    # If the answer with one's own new token were lost, the old one would be the only way back in.
    token = tokens.issue(tx.connection, member.id, at_first_use=member.id == tx.bearer_id)
    tx.bump_revision()
    return {"member": show_member(member), "token": token}
