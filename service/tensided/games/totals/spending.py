"""Spending on a stored roll: the step, its offers and its event."""

from collections.abc import Iterator

from tensided.campaign import forms
from tensided.campaign.rolls import access, lifecycle, previews, throws
from tensided.campaign.rolls.events import Telling, roll_event
from tensided.campaign.rolls.odds import Contender, Contest
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.campaign.rolls.results import show_side
from tensided.campaign.rolls.sides import Participant, Step, choose_side
from tensided.campaign.state import CampaignState
from tensided.core.chances import Prospect
from tensided.core.refusals import Refusal
from tensided.core.throws import Spend, Throw, check_dice_in_roll
from tensided.games.totals import contests, judging
from tensided.games.totals import rules as totals
from tensided.games.totals.spends import KINDS
from tensided.games.totals.stored import extras_of
from tensided.wire.roll_requests import SpendRequest
from tensided.wire.rolls import Can, CountedPool

# A chance does not depend on how a pool was made.
_NO_POOL: CountedPool = {"dice": 0, "flat": 0}


def _throw(side: Side) -> Throw:
    """Every side of an open roll has thrown."""
    assert side.throw is not None
    return side.throw


def _checked(who: Participant, spend: Spend) -> Spend:
    """A spend that the side may make, with the names and numbers on its sheet."""
    kind = KINDS[spend.kind]
    character = who.require_character("points, traits or tokens to spend", "/kind")
    spend = kind.check(_throw(who.side), kind.look_up(who, character, spend), who.roll.rules)
    if spend.dice:
        check_dice_in_roll(who.roll.count_dice() + spend.dice)
    kind.check_price(character)
    return spend


def affordable(who: Participant) -> Iterator[Spend]:
    """The spends that a side of an open roll can make and pay for."""
    for kind in KINDS.values():
        for name in kind.candidates(who.character) if who.character else ():
            who.state.checkpoint()
            try:
                yield _checked(who, Spend(kind.name, name, None, kind.adds_dice, kind.adds_flat))
            except Refusal:
                continue


class _Chances:
    """A side's chance of winning after each of its spends, as far as the viewer may know it."""

    def __init__(self, who: Participant) -> None:
        self._who = who
        self._seen = previews.as_seen(who.state, who.roll)
        self._sides = [
            Contender(_NO_POOL, Prospect(0, _throw(side).score))
            if access.sees_throw(who.state, who.roll, side)
            else None
            for side in who.roll.sides
        ]

    def after(self, spend: Spend) -> float | None:
        state, roll, side = self._who
        after = contests.after_spend(_NO_POOL, _throw(side), spend, roll.rules)
        actor, *rest = [
            after if each is side else known
            for each, known in zip(roll.sides, self._sides, strict=True)
        ]
        count = len(roll.opponents)
        contest = Contest(state.game, self._seen, actor, rest[:count], rest[count:])
        return contests.chance_of(contest, side)


class _Spend(Step):
    name, route = "spend", "spends"
    not_due = "Spends need an open roll and a side that is not struck. This roll is {status}."

    def due(self, state: CampaignState, roll: RollRecord) -> list[Side]:
        sides = roll.sides if roll.status == "open" else []
        return [side for side in sides if not judging.is_struck(side)]

    def likeliest(self, sides: list[Side]) -> list[Side]:
        """Only a character has anything to spend."""
        return [side for side in sides if side.character_id] or sides

    def offers(self, who: Participant, with_chances: bool) -> Iterator[Can]:
        die = forms.integer("/die", "Die", 0, _throw(who.side).count_dice() - 1)
        spends = list(affordable(who))
        chances = _Chances(who) if with_chances and spends else None
        for spend in spends:
            kind = KINDS[spend.kind]
            body = {"kind": spend.kind} | ({"name": spend.name} if spend.name else {})
            fields = [die] if kind.rerolls else []
            if (faces := kind.rerolls + spend.dice) and throws.may_enter_faces(who.state):
                fields.append(forms.faces("/faces", faces))
            can = self.entry(who, kind.label(spend), body, *fields)
            if chances and (chance := chances.after(spend)) is not None:
                can["chance"] = chance
            yield can


SPEND = _Spend()


def _read(state: CampaignState, roll_id: str, body: SpendRequest) -> tuple[Participant, Spend]:
    who = choose_side(state, roll_id, body, SPEND)
    throws.check_faces(state, body.faces)
    return who, _checked(who, KINDS[body.kind].read(body))


def clear_passes(roll: RollRecord) -> None:
    for side in roll.sides:
        extras_of(side).pop("passed", None)


def spend(state: CampaignState, roll_id: str, body: SpendRequest) -> RollRecord:
    who, made = _read(state, roll_id, body)
    kind = KINDS[made.kind]
    # A spend that needs no face takes no draw.
    dice = throws.dice_for(state, body.faces if kind.rerolls or made.dice else body.faces or [])
    who.side.throw = totals.improve(_throw(who.side), made, dice, who.roll.rules)
    lifecycle.record_step(who, "spent")
    kind.pay(who, who.require_character("points", "/kind"), made)
    clear_passes(who.roll)
    lifecycle.update_status(state, who.roll)
    return who.roll


def preview(state: CampaignState, roll_id: str, body: SpendRequest) -> Contest:
    who, made = _read(state, roll_id, body)
    pool = show_side(state.game, who.roll.rules, who.side)["pool"]
    after = contests.after_spend(pool, _throw(who.side), made, who.roll.rules)
    return previews.contest_of(state, who.roll, {who.side.key: after})._replace(spender=who.side)


def _tell(told: Telling) -> str:
    made = told.side.get("spends")
    if not made or made[-1]["kind"] not in KINDS:
        return f"The roll changed. {told.result}"
    named = f" ({made[-1]['name']})" if "name" in made[-1] else ""
    spent = f"spent {KINDS[made[-1]['kind']].phrase}{named}"
    return f"{told.did(spent)}. {told.result}"


EVENTS = {"roll.spent": roll_event(_tell)}
