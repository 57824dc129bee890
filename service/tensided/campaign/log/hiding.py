"""The `hidden` event, which tells a viewer to stop showing something."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from tensided.campaign.log.audiences import members_named
from tensided.campaign.log.records import Detail, EventRecord, shown_event
from tensided.campaign.records import EventKind, Record
from tensided.campaign.state import EVERYONE, CampaignState
from tensided.wire.events import Event


def _audiences(
    state: CampaignState, records: Sequence[Record], viewers: Sequence[str] | None
) -> list[frozenset[str]]:
    """For each record, those of `viewers` who see it. By default they are all of the players."""
    seen_by = cache(state.seen_by)
    players = frozenset(each.id for each in state.members.values() if each.role == "player")
    whole_table = players | {EVERYONE}

    def audience(record: Record) -> frozenset[str]:
        state.checkpoint()
        asked: Iterable[str] | None = viewers
        if asked is None:
            if seen_by(EVERYONE).sees(record.KIND, record.id):
                return whole_table
            asked = players & members_named(state, [(record.KIND, record.id)])
        return frozenset(each for each in asked if seen_by(each).sees(record.KIND, record.id))

    return [audience(record) for record in records]


@contextmanager
def announcing_hidden(
    state: CampaignState, records: Sequence[Record], viewers: Sequence[str] | None = None
) -> Iterator[None]:
    """Tells those who could see one of `records` before the block, and cannot after it."""
    state.load_references(records)
    before = _audiences(state, records, viewers)
    yield
    for record, saw, see in zip(records, before, _audiences(state, records, viewers), strict=True):
        if lost := saw - see:
            detail: Detail = {"subject": record.KIND, "audience": sorted(lost)}
            state.log("hidden", detail, subject_id=record.id)


def _show(state: CampaignState, event: EventRecord) -> Event | None:
    kind, subject_id = event.subject_kind, event.subject_id or ""
    if state.viewer_id not in event.detail["audience"] or state.sees(kind, subject_id):
        return None
    return shown_event(event, "Something is no longer visible", **{f"{kind}_id": subject_id})


EVENTS = {"hidden": EventKind(_show, ("subject", "audience"))}
