"""A scene as it is stored."""

from dataclasses import dataclass
from typing import Literal

from tensided.campaign.records import Record, Reference, Version, no_other_fields
from tensided.wire.base import Label, Name, Text
from tensided.wire.scenes import TurnTime


@no_other_fields
@dataclass(frozen=True, kw_only=True)
class Turn:
    character_id: str
    time: TurnTime
    group: Label = ""
    action: Text = ""


@no_other_fields
@dataclass(frozen=True, kw_only=True)
class Lineup:
    """All that ending a turn changes."""

    current_id: str | None = None
    turns: list[Turn]


@dataclass(kw_only=True)
class SceneRecord(Record):
    KIND = "scene"

    version: Version = 1
    name: Name
    order: str
    status: Literal["running", "ended"] = "running"
    current_id: str | None = None
    turns: list[Turn]
    # Kept for an undo, until anything else changes.
    before_last_turn: Lineup | None = None

    @property
    def current(self) -> Turn | None:
        return next((turn for turn in self.turns if turn.character_id == self.current_id), None)

    @property
    def character_ids(self) -> list[str]:
        return [turn.character_id for turn in self.turns]

    def characters(self) -> list[Reference]:
        return [("character", each) for each in self.character_ids]

    @property
    def lineup(self) -> Lineup:
        return Lineup(current_id=self.current_id, turns=self.turns)
