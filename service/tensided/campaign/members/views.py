"""Finding and showing members. Every member may see every other."""

from tensided.campaign import paging
from tensided.campaign.members.records import MemberRecord
from tensided.campaign.state import CampaignState
from tensided.core.refusals import NotFound
from tensided.wire.campaigns import Member, MemberList, MemberQuery


def find_member(state: CampaignState, member_id: str, pointer: str | None = None) -> MemberRecord:
    if member_id not in state.members:
        raise NotFound("This campaign has no member with that id.", pointer)
    return state.members[member_id]


def show_member(member: MemberRecord) -> Member:
    shown: Member = {"id": member.id, "name": member.name, "role": member.role}
    if member.external_id:
        shown["external_id"] = member.external_id
    return shown


def search(state: CampaignState, query: MemberQuery) -> MemberList:
    found = [
        member
        for member in state.members.values()
        if member.position > (paging.cursor_of(query) or 0)
        and query.external_id in (None, member.external_id)
    ]
    answer: MemberList = paging.page(state, query, found, lambda _, page: [*map(show_member, page)])
    return answer
