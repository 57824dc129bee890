"""What both games have at a table, behind one dispatch."""

from collections.abc import Sequence
from typing import Any, Protocol

from tensided.campaign import hits, totals
from tensided.campaign.sides import Seat
from tensided.core.dice import Source
from tensided.wire.roll_requests import Choice
from tensided.wire.rolls import FormField
from tensided.wire.sheets import Sheet


class Game(Protocol):
    @property
    def FIXABLE(self) -> tuple[str, ...]:
        """The parts of a choice that a GM's call may fix."""

    def sources(self, seat: Seat, choice: Choice) -> list[Source]:
        """Looks a choice up on the sheet and checks that it can be paid for. Changes nothing."""

    def record(self, seat: Seat, choice: Choice) -> None:
        """Books what a throw just made costs, or is owed."""

    def standing_choice(self, seat: Seat) -> Choice | None:
        """What a waiting side throws without being asked, if anything."""

    def fields(self, seat: Seat, sheet: Sheet, at: str) -> list[FormField]:
        """The form for a choice that lies at the pointer `at`."""

    def vocabulary(self, sheet: Sheet) -> list[str]:
        """The names that a command may use. Of two that match, the later wins."""

    def command_choice(self, sheet: Sheet, named: Sequence[str]) -> dict[str, Any]: ...


GAMES: dict[str, Game] = {"hits": hits, "totals": totals}
