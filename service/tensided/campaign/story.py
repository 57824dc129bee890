"""What one event did to a roll, in words. It is told from the caller's view of the roll."""

from dataclasses import replace
from typing import cast

from tensided.campaign import views
from tensided.campaign.records import EventRecord, Moment, RollRecord, SideState
from tensided.campaign.state import Table
from tensided.core import names
from tensided.wire.base import SideName
from tensided.wire.replay import replay
from tensided.wire.rolls import Roll, Throw
from tensided.wire.text import describe
from tensided.wire.totals import show_throw

_SPENDS = {
    "hero_point": "a Hero Point",
    "drama_trait": "a Drama Trait",
    "progression": "a Progression Token",
}


def _side_then(side: SideState, spends: int | None, answered: bool) -> SideState:
    then = side.copy()
    if spends is None:
        then.pop("throw", None)
    elif 0 <= spends < len(side.get("throw", {}).get("spends", ())):
        then["throw"] = show_throw(replay(side["throw"], spends))
    if not answered:
        then.pop("setback_answer", None)
    return then


def _as_it_was(roll: RollRecord, moment: Moment, answered: bool) -> RollRecord:
    then = replace(roll, difficulty=moment.get("difficulty"))
    for name, side in roll.sides.items():
        setattr(then, name, _side_then(side, moment["spends"].get(name), answered))
    return then


def _spent(side: Throw, who: str) -> str:
    if not side.get("spends"):
        return "The roll changed"
    spend = side["spends"][-1]
    named = f" ({spend['name']})" if "name" in spend else ""
    return f"{who} spent {_SPENDS.get(spend['kind'], 'something')}{named}"


def _answered(side: Throw, who: str, kind: str) -> str:
    answer = side.get("setback_answer")
    if answer is None:
        return "A Setback was answered"
    if kind == "roll.cost":
        chose = "accepted" if answer.get("accepted") else "declined"
        return f"{who} {chose} the cost: {answer['text']}"
    if cost := answer.get("cost"):
        price = "" if cost["kind"] == "other" else f" of {cost['amount']} {cost['kind'].title()}"
        return f"{who} is offered a cost{price}: {answer['text']}"
    return f"A {answer['kind']} for {who}: {answer['text']}"


def tell(table: Table, roll: RollRecord, event: EventRecord) -> str:
    kind, detail = event.kind, event.detail
    answered = kind not in ("roll.created", "roll.thrown")
    then: Roll = views.outline_roll(table, _as_it_was(roll, detail["moment"], answered))
    side = then.get(cast(SideName, detail.get("side", "actor"))) or {}
    who = side.get("name", "Someone")
    if kind in ("roll.setback", "roll.cost"):
        return _answered(side, who, kind)
    if kind == "roll.spent":
        return f"{_spent(side, who)}. {describe(then)}"
    if kind == "roll.corrected":
        return f"Corrected {', '.join(detail.get('changed', ()))}. {describe(then)}"
    if kind == "roll.created" and "actor" not in detail["moment"]["spends"]:
        return f"Called for a roll. {describe(then)}"
    if kind in ("roll.created", "roll.thrown"):
        return describe(then)
    return f"{names.title(kind.removeprefix('roll.'))}. {describe(then)}"
