"""A character as it is stored."""

from dataclasses import dataclass, field
from typing import Any

from tensided.campaign.records import Record, Version
from tensided.wire.base import Count, Name, Opaque
from tensided.wire.characters import Kind, Metadata, Notes, Visibility


@dataclass(kw_only=True)
class CharacterRecord(Record):
    KIND = "character"

    version: Version = 1
    name: Name
    kind: Kind
    owner_id: str | None = None
    visibility: Visibility
    external_id: Opaque | None = None
    archived: bool = False
    # Each game gives `sheet` and `progress` their shapes. No edit reaches `progress`.
    sheet: dict[str, Any]
    counters: dict[str, Count]
    # The values of the counters that the sheet names.
    own_counters: dict[Name, Count] = field(default_factory=dict)
    # The Stun or Wounds at which it is out of a fight; 0 for never.
    out_at: Count = 0
    progress: list[Any] = field(default_factory=list)
    notes: Notes = ""
    metadata: Metadata = field(default_factory=dict)

    @property
    def all_counters(self) -> dict[str, int]:
        return self.counters | self.own_counters
