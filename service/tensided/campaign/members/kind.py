"""Members as a kind of record, with their events."""

from tensided.campaign.log.records import EventRecord, shown_event
from tensided.campaign.members.records import MemberRecord
from tensided.campaign.records import EventKind, RecordKind
from tensided.campaign.state import CampaignState
from tensided.wire.events import Event


def _show(state: CampaignState, event: EventRecord) -> Event:
    changed = event.detail.get("changed", [])
    did = {
        "member.created": "started the campaign" if event.seq == 1 else "was invited",
        "member.changed": f"changed: {event.detail.get('summary') or ', '.join(changed)}",
        "member.removed": "was removed from the campaign",
    }
    text = f"{event.detail['name']} {did[event.kind]}"
    return shown_event(event, text, subject_member_id=event.subject_id, changed=changed)


MEMBER = RecordKind(
    record=MemberRecord,
    events=dict.fromkeys(
        ("member.created", "member.changed", "member.removed"), EventKind(_show, ("name",))
    ),
)
