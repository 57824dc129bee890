"""One request's view of a campaign: the records it was given, and what it has changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tensided.campaign.records import (
    AdvantageRecord,
    CampaignRecord,
    CharacterRecord,
    Detail,
    DramaTokenRecord,
    EventRecord,
    MemberRecord,
    Record,
    RollRecord,
)
from tensided.core.dice import Dice
from tensided.core.refusals import Forbidden

R = TypeVar("R", bound=Record)

# Stands for the viewer who sees only what every player may see.
EVERYONE = "table"


@dataclass
class Table:
    campaign: CampaignRecord
    members: dict[str, MemberRecord]
    viewer_id: str
    now: str
    dice: Dice
    new_id: Callable[[], str]

    characters: dict[str, CharacterRecord] = field(default_factory=dict)
    advantages: dict[str, AdvantageRecord] = field(default_factory=dict)
    drama_tokens: dict[str, DramaTokenRecord] = field(default_factory=dict)
    rolls: dict[str, RollRecord] = field(default_factory=dict)

    added: dict[str, Record] = field(default_factory=dict)
    changed: dict[str, Record] = field(default_factory=dict)
    events: list[EventRecord] = field(default_factory=list)

    @property
    def game(self) -> str:
        return self.campaign.game

    @property
    def is_gm(self) -> bool:
        return self.role_of(self.viewer_id) == "gm"

    @property
    def next_seq(self) -> int:
        return self.campaign.last_seq + 1

    def role_of(self, member_id: str | None) -> str | None:
        member = self.members.get(member_id or "")
        return member.role if member else None

    def require_gm(self, to_do: str) -> None:
        if not self.is_gm:
            raise Forbidden(f"Only a GM may {to_do}.")

    def shelf(self, kind: str) -> dict[str, Any]:
        """The records of one kind, such as `roll`, by id."""
        records: dict[str, Any] = getattr(self, f"{kind}s")
        return records

    def add(self, shelf: dict[str, R], record: R) -> R:
        shelf[record.id] = self.added[record.id] = record
        return record

    def touch(self, record: Record) -> None:
        if record.id not in self.added:
            self.changed[record.id] = record

    def log(
        self,
        kind: str,
        detail: Detail | None = None,
        *,
        roll_id: str | None = None,
        character_id: str | None = None,
        subject_id: str | None = None,
    ) -> None:
        self.campaign.last_seq += 1
        self.events.append(
            EventRecord(
                seq=self.campaign.last_seq,
                at=self.now,
                kind=kind,
                member_id=self.viewer_id if self.viewer_id != EVERYONE else None,
                roll_id=roll_id,
                character_id=character_id,
                subject_id=subject_id,
                detail=detail or {},
            )
        )

    @contextmanager
    def logging_first(self) -> Iterator[None]:
        """Puts the block's last event before its others: a throw, then what was paid for it."""
        start, seq = len(self.events), self.next_seq
        yield
        self.events.insert(start, self.events.pop())
        for offset, event in enumerate(self.events[start:]):
            event.seq = seq + offset
