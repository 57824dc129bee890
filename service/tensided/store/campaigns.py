"""Campaigns and members in the database."""

from sqlalchemy import Connection, delete, insert

from tensided.campaign import campaigns
from tensided.campaign.campaigns import show_campaign, show_member
from tensided.campaign.records import CampaignRecord, MemberRecord
from tensided.campaign.state import Table
from tensided.store import tables, tokens
from tensided.store.cleanup import ERASING
from tensided.store.transaction import Transaction, new_id, now
from tensided.wire.campaigns import (
    Campaign,
    CampaignEdit,
    CampaignToken,
    Confirmation,
    Me,
    Member,
    MemberEdit,
    MemberList,
    MemberQuery,
    MemberToken,
    NewCampaign,
    NewMember,
)
from tensided.wire.paging import listed
from tensided.wire.referee import SERVER_DICE


def welcome(connection: Connection, campaign: CampaignRecord, gm: MemberRecord) -> CampaignToken:
    token = tokens.issue(connection, gm.id)
    return {"campaign": show_campaign(campaign), "member": show_member(gm), "token": token}


def create(connection: Connection, body: NewCampaign) -> CampaignToken:
    campaign, gm_id = campaigns.found(body, new_id(), now()), new_id()
    connection.execute(insert(tables.campaigns), vars(campaign) | {"revision": 0})
    table = Table(campaign, {}, gm_id, campaign.created_at, SERVER_DICE, new_id)
    gm = campaigns.seat(table, gm_id, NewMember(name=body.gm_name, role="gm"))
    Transaction(connection, table, gm_id, 0).save()
    return welcome(connection, campaign, gm)


def me(tx: Transaction) -> Me:
    table = tx.table
    shown: Me = {"campaign": show_campaign(table.campaign), "last_seq": table.campaign.last_seq}
    if table.viewer_id in table.members:
        shown["member"] = show_member(table.members[table.viewer_id])
    return shown


def get(tx: Transaction) -> Campaign:
    return show_campaign(tx.table.campaign)


def edit(tx: Transaction, body: CampaignEdit) -> Campaign:
    campaigns.edit(tx.table, body)
    return get(tx)


def close(tx: Transaction, query: Confirmation) -> None:
    """Ends the campaign for everyone at once. Its rows are then erased at leisure."""
    campaigns.check_deletion(tx.table, query)
    tx.bump_revision(closed_at=ERASING)


def add_member(tx: Transaction, body: NewMember) -> MemberToken:
    member = campaigns.add_member(tx.table, body)
    tx.save()
    return {"member": show_member(member), "token": tokens.issue(tx.connection, member.id)}


def list_members(tx: Transaction, query: MemberQuery) -> MemberList:
    page, cursor = query.cut(
        [
            member
            for member in tx.table.members.values()
            if member.position > int(query.cursor or 0)
            and query.external_id in (None, member.external_id)
        ]
    )
    found: MemberList = listed([show_member(member) for member in page], cursor)
    return found


def edit_member(tx: Transaction, member_id: str, body: MemberEdit) -> Member:
    return show_member(campaigns.edit_member(tx.table, member_id, body))


def remove_member(tx: Transaction, member_id: str) -> None:
    tx.fetch_where("character", tables.characters.c.owner_id == member_id)
    campaigns.remove_member(tx.table, member_id)
    tx.connection.execute(delete(tables.members).where(tables.members.c.id == member_id))


def replace_token(tx: Transaction, member_id: str) -> MemberToken:
    member = campaigns.token_holder(tx.table, member_id)
    # If the answer with one's own new token were lost, the old one would be the only way back in.
    token = tokens.issue(tx.connection, member.id, at_first_use=member.id == tx.bearer_id)
    tx.bump_revision()
    return {"member": show_member(member), "token": token}
