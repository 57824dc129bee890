"""Each event as the caller may see it, if they may see it at all."""

from collections.abc import Callable
from typing import cast

from tensided.campaign import access, story, views
from tensided.campaign.records import EventRecord
from tensided.campaign.state import Table
from tensided.core import names
from tensided.wire.events import Event

# What a player who knows only a character's name can notice.
_OUTWARD = ("name", "kind", "visibility", "archived")


def _event(record: EventRecord, text: str, **subject: object) -> Event:
    shown = {"seq": record.seq, "at": record.at, "kind": record.kind, "text": names.one_line(text)}
    if record.member_id and record.kind != "hidden":
        shown["member_id"] = record.member_id
    return cast(Event, shown | {name: value for name, value in subject.items() if value})


def _roll(table: Table, record: EventRecord) -> Event | None:
    roll = table.rolls[record.roll_id or ""]
    if not access.sees_roll(table, roll):
        return None
    return _event(
        record,
        story.tell(table, roll, record),
        roll_id=roll.id,
        roll=views.show_roll(table, roll),
        changed=record.detail.get("changed"),
    )


def _character(table: Table, record: EventRecord) -> Event | None:
    character = table.characters[record.character_id or ""]
    if not access.knows_of(table, character):
        return None
    if record.kind == "character.created":
        return _event(record, f"{character.name} joined the story", character_id=character.id)
    changed = record.detail["changed"]
    if not access.sees_sheet(table, character):
        changed = [name for name in changed if name in _OUTWARD]
    text = f"{character.name} changed: {', '.join(changed)}"
    return _event(record, text, character_id=character.id, changed=changed) if changed else None


def _counter(table: Table, record: EventRecord) -> Event | None:
    character, detail = table.characters[record.character_id or ""], record.detail
    if not access.sees_sheet(table, character):
        return None
    roll_id, reason = detail.get("cause_id"), detail.get("reason")
    if roll_id and not access.sees(table, "roll", roll_id):
        roll_id, reason = None, "a hidden roll"
    text = f"{character.name}: {names.title(detail['counter'])} {detail['delta']:+}"
    return _event(
        record,
        f"{text} ({reason})" if reason else text,
        character_id=character.id,
        counter=detail["counter"],
        delta=detail["delta"],
        reason=reason,
        roll_id=roll_id,
    )


def _advantage(table: Table, record: EventRecord) -> Event | None:
    advantage = table.advantages[record.subject_id or ""]
    if not access.sees_advantage(table, advantage):
        return None
    text = f"The Advantage {advantage.name} was {record.detail['verb']}"
    return _event(record, text, advantage_id=advantage.id, character_id=advantage.holder_id)


def _drama_token(table: Table, record: EventRecord) -> Event | None:
    token = table.drama_tokens[record.subject_id or ""]
    if not access.sees_drama_token(table, token):
        return None
    hero = table.characters[token.character_id]
    text = f"The GM {record.detail['verb']} a Drama Token on {hero.name} ({token.trait})"
    return _event(record, text, drama_token_id=token.id, character_id=hero.id)


def _member(table: Table, record: EventRecord) -> Event | None:
    changed = record.detail.get("changed", [])
    did = {"member.created": "joined the campaign", "member.removed": "left the campaign"}
    text = f"{record.detail['name']} {did.get(record.kind) or 'changed: ' + ', '.join(changed)}"
    return _event(record, text, subject_member_id=record.subject_id, changed=changed)


def _campaign(table: Table, record: EventRecord) -> Event | None:
    changed = record.detail["changed"]
    return _event(record, f"The campaign changed: {', '.join(changed)}", changed=changed)


def _hidden(table: Table, record: EventRecord) -> Event | None:
    subject, subject_id = record.detail["subject"], record.subject_id or ""
    if table.viewer_id not in record.detail["audience"] or access.sees(table, subject, subject_id):
        return None
    text = "Something is no longer visible"
    return _event(record, text, **{f"{subject}_id": subject_id})


_TELLERS: dict[str, Callable[[Table, EventRecord], Event | None]] = {
    "roll": _roll,
    "character": _character,
    "counter": _counter,
    "advantage": _advantage,
    "drama_token": _drama_token,
    "member": _member,
    "campaign": _campaign,
    "hidden": _hidden,
}


def show_event(table: Table, record: EventRecord) -> Event | None:
    return _TELLERS[record.kind.partition(".")[0]](table, record)


def concerns(event: Event, character_id: str) -> bool:
    """Judged from what the caller is shown, so that a filter gives nothing away."""
    if event["kind"] == "hidden":
        # It does not say whose roll or Advantage it was, and the listener may still be showing it.
        return event.get("character_id", character_id) == character_id
    roll = event.get("roll")
    named = [event.get("character_id")]
    if roll is not None:
        named += [roll["actor"].get("character_id"), roll.get("opponent", {}).get("character_id")]
    return character_id in named
