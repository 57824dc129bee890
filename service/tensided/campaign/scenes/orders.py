"""The ways in which a scene can count time. Every game has rounds, and may add its own."""

from abc import ABC, abstractmethod

from tensided.campaign.characters.records import CharacterRecord
from tensided.core.refusals import Invalid
from tensided.wire.rolls import FormField
from tensided.wire.scenes import TurnEnd


class TurnOrder(ABC):
    name: str
    label: str

    @abstractmethod
    def length(self, body: TurnEnd) -> int:
        """What a turn adds to `time`. Refuses a request that does not fit this order."""

    def delay(self, character: CharacterRecord) -> int:
        """What each of this character's turns adds besides."""
        return 0

    def fields(self) -> list[FormField]:
        """The form for what `length` reads."""
        return []

    def round_at(self, time: int) -> int | None:
        return None


class Rounds(TurnOrder):
    name, label = "rounds", "Rounds"

    def length(self, body: TurnEnd) -> int:
        for name in body.given():
            if name not in ("version", "action"):
                raise Invalid(f"Turns in `rounds` are all alike: leave out `{name}`.", f"/{name}")
        return 1

    def round_at(self, time: int) -> int:
        return time + 1


ROUNDS = Rounds()
