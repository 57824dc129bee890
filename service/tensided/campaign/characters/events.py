"""The events of characters and counters, as the viewer may see them."""

from tensided.campaign.characters.access import knows_of, sees_sheet
from tensided.campaign.characters.counters import label
from tensided.campaign.log.records import EventRecord, shown_event
from tensided.campaign.records import EventKind
from tensided.campaign.state import CampaignState
from tensided.wire.events import Event

# What a player who knows only a character's name can notice.
_SEEN_WITH_NAME = ("name", "kind", "visibility", "archived", "out")


def _show_creation(state: CampaignState, event: EventRecord) -> Event | None:
    character = state.characters[event.character_id or ""]
    if not knows_of(state, character):
        return None
    return shown_event(event, f"{character.name} joined the story", character_id=character.id)


def _show_change(state: CampaignState, event: EventRecord) -> Event | None:
    character, changed = state.characters[event.character_id or ""], event.detail["changed"]
    summary, verb = event.detail.get("summary"), event.detail.get("verb")
    if not sees_sheet(state, character):
        changed, summary = [name for name in changed if name in _SEEN_WITH_NAME], None
    if not (changed and knows_of(state, character)):
        return None
    said = [verb] if verb else []
    if len(changed) > len(said):
        said.append(f"changed: {summary or ', '.join(changed)}")
    text = f"{character.name} {' and '.join(said)}"
    return shown_event(event, text, character_id=character.id, changed=changed)


def cause_of(state: CampaignState, event: EventRecord) -> tuple[str | None, str | None]:
    """The roll that moved a counter, and the reason, as far as the viewer may know them."""
    roll_id = event.detail.get("cause_id")
    if roll_id and not state.sees("roll", roll_id):
        return None, "a hidden roll"
    return roll_id, event.detail.get("reason")


def _show_counter(state: CampaignState, event: EventRecord) -> Event | None:
    character, detail = state.characters[event.character_id or ""], event.detail
    if not sees_sheet(state, character):
        return None
    roll_id, reason = cause_of(state, event)
    text = f"{character.name}: {label(character, detail['counter'])} {detail['delta']:+}"
    return shown_event(
        event,
        f"{text} ({reason})" if reason else text,
        character_id=character.id,
        counter=detail["counter"],
        delta=detail["delta"],
        reason=reason,
        roll_id=roll_id,
    )


EVENTS = {
    "character.created": EventKind(_show_creation),
    "character.changed": EventKind(_show_change, ("changed",)),
    "counter.changed": EventKind(_show_counter, ("counter", "delta")),
}
