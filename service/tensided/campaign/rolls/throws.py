"""Throwing the sides of a stored roll."""

from collections.abc import Iterator

from tensided.campaign import forms
from tensided.campaign.rolls import lifecycle
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.sides import Participant, Step, choose_side
from tensided.campaign.state import CampaignState
from tensided.core import names
from tensided.core.dice import Dice, EnteredDice
from tensided.core.refusals import Forbidden
from tensided.core.throws import Source, check_dice_in_roll
from tensided.wire.roll_requests import Choice, ThrowRequest
from tensided.wire.rolls import Can, FormField


class _Throw(Step):
    name, route = "throw", "throws"
    not_due = "No throw is awaited from that side."

    def offers(self, who: Participant, with_chances: bool) -> Iterator[Can]:
        fixed = who.side.fixed or {}
        label = f"Throw {' + '.join(map(names.title, fixed.values()))}".strip()
        yield self.entry(who, label, fixed, *choice_fields(who, ""))


THROW = _Throw()


def may_enter_faces(state: CampaignState) -> bool:
    return state.is_gm or state.campaign.settings.players_enter_faces


def common_fields(state: CampaignState, at: str) -> list[FormField]:
    """The fields that a choice has whatever the game and the sheet."""
    faces = [forms.faces(f"{at}/faces")] if may_enter_faces(state) else []
    return [forms.modifiers(f"{at}/modifiers"), *faces]


def choice_fields(who: Participant, at: str) -> list[FormField]:
    return who.state.game.choices.fields(who, at) + common_fields(who.state, at)


def check_faces(state: CampaignState, faces: list[int] | None) -> None:
    if faces is not None and not may_enter_faces(state):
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
    check_dice_in_roll(who.roll.count_dice())
    game.choices.after_throw(who, choice)


def throw_if_automatic(who: Participant) -> bool:
    """Throws a waiting opponent that answers the actor's throw without being asked."""
    if who.side.throw or not who.roll.actor.throw:
        return False
    if (choice := who.state.game.choices.automatic_choice(who)) is not None:
        throw_side(who, choice)
    return choice is not None


def throw(state: CampaignState, roll_id: str, body: ThrowRequest) -> RollRecord:
    chosen = choose_side(state, roll_id, body, THROW)
    with state.last_event_first():
        throw_side(chosen, body)
        lifecycle.record_step(chosen, "thrown")
    for side in chosen.roll.opponents:
        if throw_if_automatic(Participant(state, chosen.roll, side)):
            lifecycle.record_change(state, chosen.roll, "thrown", {"side": side.key})
    lifecycle.update_status(state, chosen.roll)
    return chosen.roll
