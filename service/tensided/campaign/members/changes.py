"""Adding, changing and removing members."""

from tensided.campaign.characters.changes import revise
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.edits import assign, cleared
from tensided.campaign.log.hiding import announcing_hidden
from tensided.campaign.log.records import Detail
from tensided.campaign.log.summaries import describe_changes, summarise
from tensided.campaign.members.records import MemberRecord
from tensided.campaign.members.views import find_member, show_member
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import Search
from tensided.core import limits
from tensided.core.refusals import Forbidden, LimitReached, WrongState
from tensided.wire.campaigns import EnsuredMember, Member, MemberEdit, NewMember


def _create(state: CampaignState, member_id: str, body: NewMember) -> MemberRecord:
    if len(state.members) >= limits.MEMBERS:
        raise LimitReached(f"A campaign has {limits.MEMBERS} members at most: remove one first.")
    member = MemberRecord(
        id=member_id,
        position=state.next_seq,
        name=body.name,
        role=body.role or "player",
        external_id=body.external_id or None,
    )
    state.log("member.created", {"name": member.name}, subject_id=member.id)
    return state.add(member)


def add_first_gm(state: CampaignState, name: str) -> MemberRecord:
    """Makes the viewer the GM of a campaign that has no members yet."""
    return _create(state, state.viewer_id, NewMember(name=name, role="gm"))


def add(state: CampaignState, body: NewMember) -> MemberRecord:
    state.require_gm("add a member")
    return _create(state, state.new_id(), body)


def ensure(state: CampaignState, body: EnsuredMember) -> tuple[Member, bool]:
    """The oldest member with that external id or a new player, and whether they are new."""
    state.require_gm("add a member")
    known = [each for each in state.members.values() if each.external_id == body.external_id]
    if known:
        return show_member(min(known, key=lambda each: each.position)), False
    return show_member(add(state, NewMember(name=body.name, external_id=body.external_id))), True


def _check_another_gm(state: CampaignState, leaving: MemberRecord) -> None:
    if not any(each.role == "gm" and each is not leaving for each in state.members.values()):
        raise WrongState("A campaign keeps at least one GM: make another member a GM first.")


def edit(state: CampaignState, member_id: str, body: MemberEdit) -> Member:
    state.require_gm("change a member")
    member = find_member(state, member_id)
    if body.role == "player":
        _check_another_gm(state, member)
    before, values = dict(vars(member)), cleared(body.given(), "external_id")
    steps_down = member.role == "gm" and body.role == "player"
    with announcing_hidden(state, state.may_be_hidden(None) if steps_down else [], [member.id]):
        if changed := assign(member, values):
            state.mark_changed(member)
            summary = summarise(describe_changes(before, vars(member)))
            detail: Detail = {"name": member.name, "changed": changed, "summary": summary}
            state.log("member.changed", detail, subject_id=member.id)
    return show_member(member)


def remove(state: CampaignState, member_id: str) -> None:
    state.require_gm("remove a member")
    member = find_member(state, member_id)
    _check_another_gm(state, member)
    for character in state.find(CharacterRecord, Search({"owner_id": member.id})):
        revise(state, character, {"owner_id": None})
    state.log("member.removed", {"name": member.name}, subject_id=member.id)
    state.remove(member)


def token_holder(state: CampaignState, member_id: str) -> MemberRecord:
    """The member whose token the caller asks to replace, if they may."""
    member = find_member(state, member_id)
    if member.id != state.viewer_id and not state.is_gm:
        raise Forbidden("Only that member or a GM may replace a token.")
    return member
