"""What each event did to a roll, in words. They come from the viewer's view of the roll."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tensided.campaign.log.records import EventRecord, shown_event
from tensided.campaign.records import EventKind
from tensided.campaign.rolls import access, views
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.campaign.rolls.text import describe, shown_sides
from tensided.campaign.state import CampaignState
from tensided.wire.events import Event
from tensided.wire.rolls import Roll, Throw

# Leaves room, within the length of a `text`, for the sentence that comes before a roll's result.
_LONGEST_RESULT = 1_300


class Telling(NamedTuple):
    """A roll as it stood just after an event, as the viewer may see it."""

    state: CampaignState
    event: EventRecord
    roll: Roll
    # The side that the event is about, or else the actor.
    side: Throw
    # The terms that a correction changed.
    changed: list[str]

    @property
    def who(self) -> str:
        return self.side.get("name", "Someone")

    @property
    def result(self) -> str:
        return describe(self.state.game, self.roll, longest=_LONGEST_RESULT)

    def did(self, what: str) -> str:
        """Says who did something on the side: its character, or a GM for its player."""
        gm = self.event.detail.get("name")
        return f"{gm} {what} for {self.who}" if gm else f"{self.who} {what}"


def _sides_as_they_were(
    state: CampaignState, roll: RollRecord, event: EventRecord
) -> Iterator[Side]:
    for side in roll.sides:
        spends, throw = event.detail["moment"]["spends"].get(side.key), None
        if side.throw and spends is not None:
            throw = state.game.dice.rewind(side.throw, spends, roll.rules)
        # A side of any other role joins a roll by throwing.
        if throw or side.role in ("actor", "opponent"):
            yield state.game.rolls.rewind(replace(side, throw=throw), event)


def _telling(state: CampaignState, roll: RollRecord, event: EventRecord) -> Telling:
    sides = list(_sides_as_they_were(state, roll, event))
    difficulty = event.detail["moment"].get("difficulty")
    # As an open roll, it tells neither what was applied later nor a feint that failed later.
    is_latest_settling = (
        event.kind == "roll.settled" and event.detail["moment"]["version"] == roll.version
    )
    status = roll.status if is_latest_settling else "open"
    then = replace(roll, difficulty=difficulty, sides=sides, status=status)
    shown = views.show_terms_and_result(state, then)
    by_key = {side.key: each for side, each in zip(sides, shown_sides(shown), strict=True)}
    changed = state.game.rolls.seen_changes(state, roll, event.detail.get("changed", []))
    return Telling(state, event, shown, by_key.get(event.detail.get("side", "actor"), {}), changed)


def roll_event(tell: Callable[[Telling], str]) -> EventKind:
    """A kind of `roll.*` event, whose `text` comes from `tell`."""

    def show(state: CampaignState, event: EventRecord) -> Event | None:
        roll = state.rolls[event.roll_id or ""]
        if not access.sees_roll(state, roll):
            return None
        told = _telling(state, roll, event)
        return shown_event(event, tell(told), roll_id=roll.id, changed=told.changed)

    return EventKind(show, ("moment",))


def _created(told: Telling) -> str:
    thrown = "actor" in told.event.detail["moment"]["spends"]
    return told.result if thrown else f"Called for a roll. {told.result}"


def _thrown(told: Telling) -> str:
    return f"{told.did('threw')}. {told.result}" if "name" in told.event.detail else told.result


def _corrected(told: Telling) -> str:
    return f"Corrected {', '.join(told.changed) or 'the roll'}. {told.result}"


EVENTS = {
    "roll.created": roll_event(_created),
    "roll.thrown": roll_event(_thrown),
    "roll.corrected": roll_event(_corrected),
    "roll.settled": roll_event(lambda told: f"Settled. {told.result}"),
    "roll.reopened": roll_event(lambda told: f"Reopened. {told.result}"),
    "roll.voided": roll_event(lambda told: f"Voided. {told.result}"),
}
