"""A roll as it is stored. Its outcome is not, since that follows from the throws."""

from dataclasses import dataclass, field
from typing import Any

from tensided.campaign.records import Record, Version
from tensided.core.throws import Throw
from tensided.wire.base import Difficulty, Text, Time
from tensided.wire.roll_requests import Status, Visibility


@dataclass(slots=True)
class Move:
    """How far a roll really moved a counter, so that it can be taken back."""

    character_id: str
    counter: str
    delta: int


@dataclass(slots=True)
class Side:
    # "actor", "opponent", or a role that the game adds.
    role: str
    # Its place among the sides of that role.
    index: int = 0
    character_id: str | None = None
    name: str | None = None
    # What a GM's call has fixed. It is empty, not None, if they called and fixed nothing.
    fixed: dict[str, str] | None = None
    throw: Throw | None = None
    payments: list[Move] = field(default_factory=list)
    # What only this game keeps about a side.
    extras: dict[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> str:
        """Names the side in stored events, such as `actor` or `opponent/2`."""
        return f"{self.role}/{self.index}" if self.index else self.role


@dataclass(kw_only=True)
class BareRoll:
    """All that decides a roll's result. A stateless roll is only this."""

    action: Text | None = None
    difficulty: Difficulty | None = None
    # Every house rule, so that the result stands when a default changes.
    rules: dict[str, Any]
    # The actor, then the opponents, then any others.
    sides: list[Side]
    # Whether its opponents were given as a list, which may hold just one.
    lists_opponents: bool = False
    # What only this game keeps about a roll.
    extras: dict[str, Any] = field(default_factory=dict)

    @property
    def actor(self) -> Side:
        return self.sides[0]

    @property
    def opponents(self) -> list[Side]:
        return self.with_role("opponent") if len(self.sides) > 1 else []

    def address(self, side: Side) -> dict[str, Any]:
        """How requests and answers name a side: with an `index`, if it lies in a list."""
        alone = side.role == "actor" or (side.role == "opponent" and not self.lists_opponents)
        return {"side": side.role} if alone else {"side": side.role, "index": side.index}

    def add_side(self) -> Side:
        """The first side is the actor, and each later one an opponent."""
        side = Side("opponent", len(self.sides) - 1) if self.sides else Side("actor")
        self.sides.append(side)
        return side

    def count_dice(self) -> int:
        return sum([side.throw.count_dice() for side in self.sides if side.throw])

    def with_role(self, role: str) -> list[Side]:
        return [side for side in self.sides if side.role == role]


@dataclass(kw_only=True)
class RollRecord(BareRoll, Record):
    KIND = "roll"

    version: Version = 1
    status: Status = "waiting"
    author_id: str
    created_at: Time
    visibility: Visibility = "table"
    secret: bool = False
    group_id: str | None = None
    scene_id: str | None = None
    # What settling it did to counters.
    effects: list[Move] = field(default_factory=list)
