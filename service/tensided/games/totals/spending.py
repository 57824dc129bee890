"""Spending on a stored roll: the step, its offers and its event."""

from collections.abc import Iterator

from tensided.campaign import forms
from tensided.campaign.rolls import access, lifecycle, throws
from tensided.campaign.rolls.events import Telling, roll_event
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.campaign.rolls.sides import Participant, Step, choose_side
from tensided.campaign.state import CampaignState
from tensided.core.chances import Prospect
from tensided.core.refusals import Refusal
from tensided.core.throws import Spend, Throw
from tensided.games.totals import odds
from tensided.games.totals import rules as totals
from tensided.games.totals.spends import KINDS
from tensided.games.totals.stored import terms_of
from tensided.wire.roll_requests import SpendRequest
from tensided.wire.rolls import Can


def _throw(side: Side) -> Throw:
    """Every side of an open roll has thrown."""
    assert side.throw is not None
    return side.throw


def _checked(who: Participant, spend: Spend) -> Spend:
    """A spend that the side may make, with the names and numbers on its sheet."""
    kind = KINDS[spend.kind]
    character = who.require_character("points, traits or tokens to spend", "/kind")
    spend = kind.check(_throw(who.side), kind.look_up(who, character, spend), who.roll.rules)
    kind.check_price(character)
    return spend


def _affordable(who: Participant) -> Iterator[Spend]:
    for kind in KINDS.values():
        for name in kind.candidates(who.character) if who.character else ():
            try:
                yield _checked(who, Spend(kind.name, name, None, kind.adds_dice, kind.adds_flat))
            except Refusal:
                continue


def _chance(who: Participant, spend: Spend) -> float | None:
    """The side's chance of winning after the spend, if there is one and the caller may know it."""
    state, roll, side = who
    if not all(access.sees_throw(state, roll, each) for each in roll.sides):
        return None
    after = totals.prospect_after(_throw(side), spend, roll.rules)
    actor, *against = [
        after if each is side else Prospect(0, _throw(each).score) for each in roll.sides
    ]
    if roll.difficulty is not None and access.sees_difficulty(state, roll):
        against = [Prospect(0, roll.difficulty)]
    if not against:
        return None
    needed = totals.margin_needed(bool(roll.opponents), terms_of(roll).get("ties"))
    found = odds.Margin(actor, against).chances(needed, roll.rules)
    return found.success if side is roll.actor else found.failure


class _Spend(Step):
    name, route = "spend", "spends"
    not_due = "Spends need an open roll, and this one is {status}."

    def due(self, state: CampaignState, roll: RollRecord) -> list[Side]:
        return roll.sides if roll.status == "open" else []

    def likeliest(self, sides: list[Side]) -> list[Side]:
        """Only a character has anything to spend."""
        return [side for side in sides if side.character_id] or sides

    def offers(self, who: Participant, with_chances: bool) -> Iterator[Can]:
        die = forms.integer("/die", "Die", 0, totals.count_dice(_throw(who.side)) - 1)
        for spend in _affordable(who):
            kind = KINDS[spend.kind]
            body = {"kind": spend.kind} | ({"name": spend.name} if spend.name else {})
            can = self.entry(who, kind.label(spend), body, *([die] if kind.rerolls else []))
            if with_chances and (chance := _chance(who, spend)) is not None:
                can["chance"] = chance
            yield can


SPEND = _Spend()


def spend(state: CampaignState, roll_id: str, body: SpendRequest) -> RollRecord:
    who = choose_side(state, roll_id, body, SPEND)
    throws.check_faces(state, body.faces)
    kind = KINDS[body.kind]
    made = _checked(who, kind.read(body))
    dice = throws.dice_for(state, body.faces if kind.rerolls or made.dice else body.faces or [])
    who.side.throw = totals.improve(_throw(who.side), made, dice, who.roll.rules)
    lifecycle.record_step(who, "spent")
    kind.pay(who, who.require_character("points", "/kind"), made)
    lifecycle.update_status(state, who.roll)
    return who.roll


def _tell(told: Telling) -> str:
    made = told.side.get("spends")
    if not made or made[-1]["kind"] not in KINDS:
        return f"The roll changed. {told.result}"
    named = f" ({made[-1]['name']})" if "name" in made[-1] else ""
    return f"{told.who} spent {KINDS[made[-1]['kind']].phrase}{named}. {told.result}"


EVENTS = {"roll.spent": roll_event(_tell)}
