"""What each event did to a roll, in words. They come from the viewer's view of the roll."""

from collections.abc import Callable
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


class Telling(NamedTuple):
    """A roll as it stood just after an event, as the viewer may see it."""

    state: CampaignState
    event: EventRecord
    roll: Roll
    # The side that the event is about, or else the actor.
    side: Throw

    @property
    def who(self) -> str:
        return self.side.get("name", "Someone")

    @property
    def result(self) -> str:
        return describe(self.state.game, self.roll)


def _side_as_it_was(state: CampaignState, roll: RollRecord, side: Side, event: EventRecord) -> Side:
    spends = event.detail["moment"]["spends"].get(side.key)
    throw = None
    if side.throw and spends is not None:
        throw = state.game.dice.rewind(side.throw, spends, roll.rules)
    return state.game.rolls.rewind(replace(side, throw=throw), event.kind)


def _telling(state: CampaignState, roll: RollRecord, event: EventRecord) -> Telling:
    sides = [_side_as_it_was(state, roll, side, event) for side in roll.sides]
    then = replace(roll, difficulty=event.detail["moment"].get("difficulty"), sides=sides)
    shown = views.show_terms_and_result(state, then)
    by_key = {side.key: each for side, each in zip(sides, shown_sides(shown), strict=False)}
    return Telling(state, event, shown, by_key.get(event.detail.get("side", "actor"), {}))


def roll_event(tell: Callable[[Telling], str]) -> EventKind:
    """A kind of `roll.*` event, whose `text` comes from `tell`."""

    def show(state: CampaignState, event: EventRecord) -> Event | None:
        roll = state.rolls[event.roll_id or ""]
        if not access.sees_roll(state, roll):
            return None
        text = tell(_telling(state, roll, event))
        return shown_event(event, text, roll_id=roll.id, changed=event.detail.get("changed"))

    return EventKind(show, ("moment",))


def _created(told: Telling) -> str:
    thrown = "actor" in told.event.detail["moment"]["spends"]
    return told.result if thrown else f"Called for a roll. {told.result}"


def _corrected(told: Telling) -> str:
    return f"Corrected {', '.join(told.event.detail.get('changed', ()))}. {told.result}"


EVENTS = {
    "roll.created": roll_event(_created),
    "roll.thrown": roll_event(lambda told: told.result),
    "roll.corrected": roll_event(_corrected),
    "roll.settled": roll_event(lambda told: f"Settled. {told.result}"),
    "roll.reopened": roll_event(lambda told: f"Reopened. {told.result}"),
    "roll.voided": roll_event(lambda told: f"Voided. {told.result}"),
}
