"""The GM's answer to a Setback in `hits`, and the player's choice to pay a cost."""

from tensided.campaign import access, counters, sides, standing
from tensided.campaign.records import RollRecord
from tensided.campaign.sides import Seat
from tensided.campaign.state import Table
from tensided.core.refusals import AgainstRules, Invalid
from tensided.wire.roll_requests import CostRequest, SetbackRequest
from tensided.wire.rolls import SetbackAnswer

_COUNTER_OF_COST = {"wound": "wounds", "heat": "heat"}


def check_cost_can_be_offered(seat: Seat) -> None:
    if seat.roll.visibility == "gm" and access.is_players(*seat):
        raise AgainstRules("The player cannot see this roll to accept a cost: make it `private`.")


def answer(table: Table, roll_id: str, body: SetbackRequest) -> RollRecord:
    seat = sides.take_seat(table, roll_id, body, "setback")
    if (body.kind == "cost") != (body.cost is not None):
        raise Invalid("Send `cost` with the kind `cost`, and with no other.", "/cost")
    given: SetbackAnswer = {"kind": body.kind, "text": body.text}
    if body.cost is not None:
        check_cost_can_be_offered(seat)
        given["cost"] = {"kind": body.cost.kind, "amount": body.cost.amount}
    seat.state["setback_answer"] = given
    standing.step(table, seat.roll, "setback", {"side": seat.name})
    standing.advance(table, seat.roll)
    return seat.roll


def choose_cost(table: Table, roll_id: str, body: CostRequest) -> RollRecord:
    seat = sides.take_seat(table, roll_id, body, "cost")
    given = seat.state["setback_answer"]
    given["accepted"] = body.accept
    standing.step(table, seat.roll, "cost", {"side": seat.name})
    counter = _COUNTER_OF_COST.get(given["cost"]["kind"])
    if body.accept and counter and seat.character:
        counters.charge(table, seat.roll, seat.character.id, counter, given["cost"]["amount"])
    standing.advance(table, seat.roll)
    return seat.roll
