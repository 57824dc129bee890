"""A stored `hits` roll: it waits for each Setback's answer, and then settles itself."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tensided.campaign.game import RollRules
from tensided.campaign.log.records import EventRecord
from tensided.campaign.records import Reference, require
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.games.hits import setbacks
from tensided.games.hits.rules import is_setback
from tensided.games.hits.stored import SideExtras, extras_of
from tensided.wire.reading import Reader
from tensided.wire.roll_requests import SetbackRequest

_EXTRAS, _ANSWER = Reader(SideExtras), Reader(SetbackRequest)


def _check_side(side: Side) -> None:
    extras = _EXTRAS.read(side.extras)
    side.extras = dict(extras)
    if any(extras.values()):
        has_setback = side.throw and is_setback(side.throw.score)
        require(has_setback, f"`{side.key}` has no Setback to answer.")
    if answer := extras.get("setback_answer"):
        offer = {part: value for part, value in answer.items() if part != "accepted"}
        sound = setbacks.read_answer(_ANSWER.read(offer)) == offer
        sound &= "cost" in answer or "accepted" not in answer
        require(sound, f"`setback_answer` of `{side.key}` is not an answer that a GM can give.")


class HitsRolls(RollRules):
    steps = (setbacks.SETBACK, setbacks.COST)
    events = setbacks.EVENTS

    def waits(self, roll: RollRecord) -> Iterator[tuple[Side, str]]:
        for side in roll.sides:
            answer = extras_of(side).get("setback_answer")
            if answer is None and extras_of(side).get("answer_owed"):
                yield side, setbacks.SETBACK.name
            elif answer is not None and "cost" in answer and "accepted" not in answer:
                yield side, setbacks.COST.name

    def rewind(self, side: Side, event: EventRecord) -> Side:
        return replace(side, extras={}) if event.kind in ("roll.created", "roll.thrown") else side

    def check_imported(self, roll: RollRecord) -> Iterable[Reference]:
        require(not (roll.extras or roll.effects), "It has terms or effects that `hits` lacks.")
        for side in roll.sides:
            _check_side(side)
        return ()
