"""A campaign's name, settings and members."""

from typing import cast

from tensided.campaign import access, characters
from tensided.campaign.edits import assign, cleared
from tensided.campaign.records import CampaignRecord, MemberRecord
from tensided.campaign.state import Table
from tensided.core import limits, names, totals
from tensided.core.refusals import Forbidden, Invalid, LimitReached, WrongState
from tensided.wire.campaigns import (
    Campaign,
    CampaignEdit,
    Confirmation,
    Member,
    MemberEdit,
    NewCampaign,
    NewMember,
    Settings,
    SettingsEdit,
)

_DEFAULTS: Settings = {
    "ties": "opponent",
    "tokens_needed": totals.TOKENS_NEEDED,
    "players_edit_sheets": True,
    "players_enter_faces": False,
}


def _settings(old: Settings, edit: SettingsEdit | None) -> Settings:
    return cast(Settings, {**old, **(edit.given() if edit else {})})


def found(body: NewCampaign, campaign_id: str, now: str) -> CampaignRecord:
    settings = _settings(_DEFAULTS, body.settings)
    return CampaignRecord(
        id=campaign_id, name=body.name, game=body.game, settings=settings, created_at=now
    )


def show_campaign(campaign: CampaignRecord) -> Campaign:
    return {
        "id": campaign.id,
        "name": campaign.name,
        "game": campaign.game,
        "settings": campaign.settings,
        "created_at": campaign.created_at,
        "imported": campaign.imported,
    }


def show_member(member: MemberRecord) -> Member:
    shown: Member = {"id": member.id, "name": member.name, "role": member.role}
    if member.external_id:
        shown["external_id"] = member.external_id
    return shown


def edit(table: Table, body: CampaignEdit) -> None:
    table.require_gm("change the campaign")
    campaign = table.campaign
    values = {
        "name": body.name or campaign.name,
        "settings": _settings(campaign.settings, body.settings),
    }
    if changed := assign(campaign, values):
        table.log("campaign.changed", {"changed": changed})


def check_deletion(table: Table, query: Confirmation) -> None:
    table.require_gm("delete the campaign")
    if names.key(query.confirm) != names.key(table.campaign.name):
        raise Invalid("To erase the campaign, `confirm` must be its name.", "/confirm")


def seat(table: Table, member_id: str, body: NewMember) -> MemberRecord:
    if len(table.members) >= limits.MEMBERS:
        raise LimitReached(f"A campaign has {limits.MEMBERS} members at most: remove one first.")
    member = MemberRecord(
        id=member_id,
        position=table.next_seq,
        name=body.name,
        role=body.role or "player",
        external_id=body.external_id or None,
    )
    table.log("member.created", {"name": member.name}, subject_id=member.id)
    return table.add(table.members, member)


def add_member(table: Table, body: NewMember) -> MemberRecord:
    table.require_gm("add a member")
    return seat(table, table.new_id(), body)


def _keep_a_gm(table: Table, leaving: MemberRecord) -> None:
    if not any(each.role == "gm" and each is not leaving for each in table.members.values()):
        raise WrongState("A campaign keeps at least one GM: make another member a GM first.")


def edit_member(table: Table, member_id: str, body: MemberEdit) -> MemberRecord:
    table.require_gm("change a member")
    member = access.member(table, member_id)
    if body.role == "player":
        _keep_a_gm(table, member)
    if changed := assign(member, cleared(body.given(), "external_id")):
        table.touch(member)
        table.log("member.changed", {"name": member.name, "changed": changed}, subject_id=member.id)
    return member


def remove_member(table: Table, member_id: str) -> None:
    table.require_gm("remove a member")
    member = access.member(table, member_id)
    _keep_a_gm(table, member)
    for character in table.characters.values():
        if character.owner_id == member.id:
            characters.revise(table, character, {"owner_id": None})
    table.log("member.removed", {"name": member.name}, subject_id=member.id)
    del table.members[member.id]


def token_holder(table: Table, member_id: str) -> MemberRecord:
    """The member whose token the caller may replace."""
    member = access.member(table, member_id)
    if member.id != table.viewer_id and not table.is_gm:
        raise Forbidden("Only that member or a GM may replace a token.")
    return member
