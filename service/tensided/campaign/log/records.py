"""An event as it is stored."""

from dataclasses import dataclass
from typing import NotRequired, cast

from tensided.campaign.records import Reference, Stored, no_other_fields
from tensided.core import limits, names
from tensided.wire.base import Time
from tensided.wire.events import Event, Seq


class RollSnapshot(Stored):
    """Enough to tell how a roll stood at one of its events."""

    version: int
    difficulty: NotRequired[int]
    # How many spends each side had made, by `Side.key`. A side that had not thrown is left out.
    spends: dict[str, int]


class EditedTurn(Stored):
    """What an edit of a scene did to one character's entry."""

    character_id: str
    verb: NotRequired[str]
    # Given for all who stayed, if their order changed.
    old_place: NotRequired[int]


class Detail(Stored, total=False):
    moment: RollSnapshot
    # The `Side.key` of the side that a step was taken on.
    side: str
    changed: list[str]
    counter: str
    delta: int
    reason: str
    # The roll that moved a counter.
    cause_id: str
    # What changed to what, in words.
    summary: str
    # A member's name, which outlives the member.
    name: str
    # What happened to the subject, such as "used".
    verb: str
    # For `hidden`: the kind of subject, and the members (or "table") who lost sight of it.
    subject: str
    audience: list[str]
    # A member's own words: a note, or the action of a turn.
    text: str
    gm_only: bool
    # For a scene: whose turn it was afterwards, and at what time. The event's own `character_id`
    # says whose it was before.
    current_id: str
    time: int
    turns: list[EditedTurn]
    undone: bool


@no_other_fields
@dataclass(kw_only=True)
class EventRecord:
    seq: Seq
    at: Time
    kind: str
    member_id: str | None = None
    # Set only on `roll.*` events, which are as visible as their roll.
    roll_id: str | None = None
    character_id: str | None = None
    # The record of any other kind that the event is about, or that has been hidden.
    subject_id: str | None = None
    detail: Detail

    @property
    def subject_kind(self) -> str:
        return self.detail.get("subject") or self.kind.partition(".")[0]

    def references(self) -> list[Reference]:
        """The records that are needed to show this event."""
        found = [
            ("roll", self.roll_id),
            ("roll", self.detail.get("cause_id")),
            ("character", self.character_id),
            ("character", self.detail.get("current_id")),
            *(("character", each["character_id"]) for each in self.detail.get("turns", ())),
        ]
        # A member may have been removed since, so the event holds their name itself.
        if self.subject_kind != "member":
            found.append((self.subject_kind, self.subject_id))
        return found


def shown_event(event: EventRecord, text: str, **fields: object) -> Event:
    """The answer for an event. Those of `fields` that are empty are left out."""
    line = (
        names.one_line(text) if len(text) <= limits.TEXT else names.shortened(text, limits.TEXT - 1)
    )
    shown = {"seq": event.seq, "at": event.at, "kind": event.kind, "text": line}
    if event.member_id and event.kind != "hidden":
        shown["member_id"] = event.member_id
    return cast(Event, shown | {name: value for name, value in fields.items() if value})
