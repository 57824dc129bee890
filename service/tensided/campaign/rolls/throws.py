"""Throwing the sides of a stored roll."""

from collections.abc import Iterator

from tensided.campaign.rolls import lifecycle
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.sides import Participant, Step, choose_side
from tensided.campaign.state import CampaignState
from tensided.core import names
from tensided.core.dice import Dice, EnteredDice
from tensided.core.refusals import Forbidden
from tensided.core.throws import Source
from tensided.wire.roll_requests import Choice, ThrowRequest
from tensided.wire.rolls import Can


class _Throw(Step):
    name, route = "throw", "throws"
    not_due = "No throw is awaited from that side."

    def offers(self, who: Participant, with_chances: bool) -> Iterator[Can]:
        fixed = who.side.fixed or {}
        label = f"Throw {' + '.join(map(names.title, fixed.values()))}".strip()
        yield self.entry(who, label, fixed, *who.state.game.choices.fields(who, ""))


THROW = _Throw()


def check_faces(state: CampaignState, faces: list[int] | None) -> None:
    if faces is not None and not (state.is_gm or state.campaign.settings.players_enter_faces):
        raise Forbidden("In this campaign only a GM may enter faces.", "/faces")


def dice_for(state: CampaignState, faces: list[int] | None) -> Dice:
    """Call this only for a draw that will be made, since a seeded campaign counts it."""
    return state.next_dice() if faces is None else EnteredDice(faces)


def sources_of(who: Participant, choice: Choice) -> list[Source]:
    """The pool that a choice makes, once checked. It changes nothing."""
    game = who.state.game
    check_faces(who.state, choice.faces)
    choice.check_game(game.name)
    sources = game.choices.sources(who, choice)
    game.dice.check_pool(sources, who.roll.rules)
    return sources


def throw_side(who: Participant, choice: Choice) -> None:
    game, sources = who.state.game, sources_of(who, choice)
    who.side.throw = game.dice.throw(sources, dice_for(who.state, choice.faces), who.roll.rules)
    game.choices.after_throw(who, choice)


def automatic_throws(state: CampaignState, roll: RollRecord) -> list[tuple[Participant, Choice]]:
    """The waiting opponents that answer the actor's throw without being asked."""
    waiting = [Participant(state, roll, side) for side in roll.opponents if side.throw is None]
    choices = [(who, state.game.choices.automatic_choice(who)) for who in waiting]
    return [(who, choice) for who, choice in choices if choice is not None and roll.actor.throw]


def throw(state: CampaignState, roll_id: str, body: ThrowRequest) -> RollRecord:
    chosen = choose_side(state, roll_id, body, THROW)
    with state.last_event_first():
        throw_side(chosen, body)
        lifecycle.record_step(chosen, "thrown")
    for who, choice in automatic_throws(state, chosen.roll):
        throw_side(who, choice)
        lifecycle.record_step(who, "thrown")
    lifecycle.update_status(state, chosen.roll)
    return chosen.roll
