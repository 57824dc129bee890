"""Notes: lines that members put in the log themselves."""

from collections.abc import Iterator

from tensided.campaign import forms
from tensided.campaign.log.records import Detail, EventRecord, shown_event
from tensided.campaign.records import EventKind
from tensided.campaign.state import CampaignState
from tensided.core.refusals import Forbidden
from tensided.wire.events import Event
from tensided.wire.rolls import Can
from tensided.wire.scenes import NOTE_VISIBILITIES, NewNote


def _shown(event: EventRecord) -> Event:
    visibility = "gm" if event.detail["gm_only"] else "table"
    return shown_event(event, event.detail["text"], visibility=visibility)


def add(state: CampaignState, body: NewNote) -> Event:
    detail: Detail = {"text": body.text.strip(), "gm_only": body.visibility == "gm"}
    if detail["gm_only"] and not state.is_gm:
        raise Forbidden("Only a GM may write a note that players do not see.", "/visibility")
    return _shown(state.log("note", detail))


def for_member(state: CampaignState) -> Iterator[Can]:
    fields = [forms.text("/text", "Note", required=True)]
    if state.is_gm:
        fields.append(forms.one("/visibility", "Seen by", forms.words(NOTE_VISIBILITIES)))
    yield forms.entry("note", "Write a note", "/notes", {}, fields)


def _show_event(state: CampaignState, event: EventRecord) -> Event | None:
    return _shown(event) if state.is_gm or not event.detail["gm_only"] else None


EVENTS = {"note": EventKind(_show_event, ("text", "gm_only"))}
