"""The odds of a roll or a throw not yet made, as far as the caller may know them."""

from dataclasses import replace

from tensided.campaign.rolls import access, creation, throws
from tensided.campaign.rolls.odds import Contender, Contest
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.results import show_side
from tensided.campaign.rolls.sides import Participant, choose_side
from tensided.campaign.state import CampaignState
from tensided.core.refusals import within
from tensided.core.throws import check_dice_in_roll
from tensided.wire.roll_requests import Choice, NewRoll, ThrowRequest


def _choosing(who: Participant, choice: Choice) -> Contender:
    game = who.state.game
    contender = Contender.before(game, throws.sources_of(who, choice), who.roll.rules)
    # No throw is made here, so this is how the other sides learn what they are answering.
    chosen = {part: word for part in game.choices.fixable if (word := getattr(choice, part))}
    who.side.fixed = chosen or who.side.fixed
    return contender


def _not_choosing(who: Participant) -> Contender | None:
    """A side that the caller is not choosing for, if its pool is certain and theirs to see."""
    game, sight = who.state.game, access.sight_of(*who)
    if sight.throw and who.side.throw:
        return Contender.after(show_side(game, who.roll.rules, who.side, sight))
    if not (sight.throw and sight.sheet):
        return None
    all_fixed = who.side.fixed and len(who.side.fixed) == len(game.choices.fixable)
    choice = Choice() if all_fixed else game.choices.automatic_choice(who)
    return None if choice is None else _choosing(who, choice)


def contest_of(state: CampaignState, roll: RollRecord, given: dict[str, Contender]) -> Contest:
    """`given` holds, by `Side.key`, the sides that the caller is asking about."""
    actor, *others = [
        given.get(side.key) or _not_choosing(Participant(state, roll, side)) for side in roll.sides
    ]
    count = len(roll.opponents)
    contest = Contest(state.game, as_seen(state, roll), actor, others[:count], others[count:])
    to_come = [side for side in (actor, *others) if side and not side.has_thrown]
    check_dice_in_roll(roll.count_dice() + sum(side.prospect.dice for side in to_come))
    return contest


def as_seen(state: CampaignState, roll: RollRecord) -> RollRecord:
    """The roll without a Difficulty that the viewer may not know."""
    return roll if access.sees_difficulty(state, roll) else replace(roll, difficulty=None)


def of_roll(state: CampaignState, body: NewRoll) -> Contest:
    roll, chosen = creation.draft(state, body)
    given = {}
    for who, choice, pointer in chosen:
        with within(pointer):
            given[who.side.key] = _choosing(who, choice)
    return contest_of(state, roll, given)


def of_throw(state: CampaignState, roll_id: str, body: ThrowRequest) -> Contest:
    who = choose_side(state, roll_id, body, throws.THROW)
    return contest_of(state, who.roll, {who.side.key: _choosing(who, body)})
