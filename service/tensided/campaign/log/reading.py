"""Reading the log, with each event as the viewer may see it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tensided.campaign.kinds import event_kinds
from tensided.campaign.log.records import EventRecord
from tensided.campaign.rolls import offers, views
from tensided.campaign.rolls.text import shown_sides
from tensided.campaign.state import CampaignState
from tensided.wire.events import Event
from tensided.wire.rolls import Roll

# One call looks at no more events than this, however few of them the viewer may see.
WINDOW = 2_000
_LEAST_BATCH = 50


class EventPage(NamedTuple):
    items: list[Event]
    # How far it looked, and whether the log goes on past that.
    last_seq: int
    more: bool


def _concerns(event: Event, character_id: str) -> bool:
    """Judged from what the viewer is shown, so that a filter gives nothing away."""
    if event["kind"] == "hidden":
        # It does not say whose roll or Advantage it was, and the listener may still be showing it.
        return event.get("character_id", character_id) == character_id
    sides = shown_sides(event["roll"]) if "roll" in event else []
    return any(each.get("character_id") == character_id for each in [event, *sides])


def show_events(state: CampaignState, records: Sequence[EventRecord]) -> Iterator[Event]:
    """Those that the viewer may see. A roll is worked out once, however many events it has."""
    state.load_all(reference for record in records for reference in record.references())
    offers.load_for(state, [state.rolls[record.roll_id] for record in records if record.roll_id])
    kinds = event_kinds(state.game)
    rolls: dict[str, Roll] = {}
    for record in records:
        if event := kinds[record.kind].show(state, record):
            if record.roll_id:
                if record.roll_id not in rolls:
                    rolls[record.roll_id] = views.show_loaded(state, state.rolls[record.roll_id])
                event["roll"] = rolls[record.roll_id]
            yield event


def read(
    state: CampaignState, after: int | None, limit: int, character_id: str | None
) -> EventPage:
    """The events past `after` that the viewer may see. With no `after`, it starts from now."""
    head = state.campaign.last_seq
    looked = head if after is None else min(after, head)
    until, most = min(looked + WINDOW, head), max(limit, _LEAST_BATCH)
    items: list[Event] = []
    while looked < until:
        records = state.storage.events(looked, until, most, character_id)
        for event in show_events(state, records):
            if character_id is None or _concerns(event, character_id):
                items.append(event)
                if len(items) == limit:
                    return EventPage(items, event["seq"], event["seq"] < head)
        looked = records[-1].seq if len(records) == most else until
    return EventPage(items, looked, looked < head)
