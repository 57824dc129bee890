"""The `hidden` event, which tells a viewer to stop showing something."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tensided.campaign.log.records import Detail, EventRecord, shown_event
from tensided.campaign.records import EventKind, Record
from tensided.campaign.state import EVERYONE, CampaignState
from tensided.wire.events import Event


def _audiences(state: CampaignState, records: Sequence[Record]) -> list[set[str]]:
    players = [each.id for each in state.members.values() if each.role == "player"]
    viewers = [state.seen_by(viewer_id) for viewer_id in (EVERYONE, *players)] if records else []
    return [
        {viewer.viewer_id for viewer in viewers if viewer.sees(record.KIND, record.id)}
        for record in records
    ]


@contextmanager
def announcing_hidden(state: CampaignState, records: Sequence[Record]) -> Iterator[None]:
    """Tells those who could see one of `records` before the block, and cannot after it."""
    state.load_references(records)
    before = _audiences(state, records)
    yield
    for record, saw, see in zip(records, before, _audiences(state, records), strict=True):
        if lost := saw - see:
            detail: Detail = {"subject": record.KIND, "audience": sorted(lost)}
            state.log("hidden", detail, subject_id=record.id)


def _show(state: CampaignState, event: EventRecord) -> Event | None:
    kind, subject_id = event.subject_kind, event.subject_id or ""
    if state.viewer_id not in event.detail["audience"] or state.sees(kind, subject_id):
        return None
    return shown_event(event, "Something is no longer visible", **{f"{kind}_id": subject_id})


EVENTS = {"hidden": EventKind(_show, ("subject", "audience"))}
