"""The GM's answer to a Setback, and the player's choice to pay a cost."""

from collections.abc import Iterator
from typing import Any

from tensided.campaign import forms
from tensided.campaign.rolls import access, ledger, lifecycle
from tensided.campaign.rolls.events import Telling, roll_event
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.sides import Participant, Step, choose_side
from tensided.campaign.state import CampaignState
from tensided.core import limits
from tensided.core.refusals import AgainstRules, Invalid
from tensided.games.hits.stored import Answer, extras_of
from tensided.wire.hits import COST_KINDS
from tensided.wire.roll_requests import CostRequest, SetbackRequest
from tensided.wire.rolls import Can

_COUNTER_OF_COST = {"wound": "wounds", "heat": "heat"}
_LABELS = {"complication": "Add a complication", "fact": "Add a fact", "cost": "Offer a cost"}


def _check_cost_can_be_offered(who: Participant) -> None:
    if who.roll.visibility == "gm" and access.is_players(*who):
        raise AgainstRules(
            "The player cannot see this roll to accept a cost. Let those in it see it, "
            "with the visibility `private`."
        )


class _AnswerSetback(Step):
    name = route = "setback"
    not_due = "No Setback on that side awaits the GM's answer."
    gm_only = "answer a Setback"

    def offers(self, who: Participant, with_chances: bool) -> Iterator[Can]:
        for kind, label in _LABELS.items():
            fields = [forms.text("/text", "What happens", required=True)]
            body: dict[str, Any] = {"kind": kind}
            if kind == "cost":
                if not forms.allowed(_check_cost_can_be_offered, who):
                    continue
                body["cost"] = {"amount": 1}
                fields += [
                    forms.one("/cost/kind", "Cost", forms.words(COST_KINDS), required=True),
                    forms.integer("/cost/amount", "Amount", 1, limits.COUNTER),
                ]
            yield self.entry(who, label, body, *fields)


class _ChooseCost(Step):
    name = route = "cost"
    not_due = "No cost has been offered to that side."

    def offers(self, who: Participant, with_chances: bool) -> Iterator[Can]:
        yield self.entry(who, "Accept the cost", {"accept": True})
        yield self.entry(who, "Decline the cost", {"accept": False})


SETBACK, COST = _AnswerSetback(), _ChooseCost()


def read_answer(body: SetbackRequest) -> Answer:
    if (body.kind == "cost") != (body.cost is not None):
        raise Invalid("Send `cost` with the kind `cost`, and with no other.", "/cost")
    given: Answer = {"kind": body.kind, "text": body.text}
    if body.cost is not None:
        given["cost"] = {"kind": body.cost.kind, "amount": body.cost.amount}
    return given


def answer(state: CampaignState, roll_id: str, body: SetbackRequest) -> RollRecord:
    who = choose_side(state, roll_id, body, SETBACK)
    given = read_answer(body)
    if "cost" in given:
        _check_cost_can_be_offered(who)
    extras_of(who.side)["setback_answer"] = given
    lifecycle.record_step(who, "setback")
    lifecycle.update_status(state, who.roll)
    return who.roll


def choose_cost(state: CampaignState, roll_id: str, body: CostRequest) -> RollRecord:
    who = choose_side(state, roll_id, body, COST)
    given = extras_of(who.side)["setback_answer"]
    given["accepted"] = body.accept
    lifecycle.record_step(who, "cost")
    if body.accept and (counter := _COUNTER_OF_COST.get(given["cost"]["kind"])):
        ledger.charge(who, counter, given["cost"]["amount"])
    lifecycle.update_status(state, who.roll)
    return who.roll


def _tell(told: Telling) -> str:
    given = told.side.get("setback_answer")
    if given is None:
        return "A Setback was answered"
    if told.event.kind == "roll.cost":
        chose = "accepted" if given.get("accepted") else "declined"
        return f"{told.did(f'{chose} the cost')}: {given['text']}"
    if cost := given.get("cost"):
        price = f" of {cost['amount']} {cost['kind'].title()}"
        if cost["kind"] == "other":
            price = f" of {cost['amount']}" if cost["amount"] > 1 else ""
        return f"{told.who} is offered a cost{price}: {given['text']}"
    return f"A {given['kind']} for {told.who}: {given['text']}"


EVENTS = dict.fromkeys(("roll.setback", "roll.cost"), roll_event(_tell))
