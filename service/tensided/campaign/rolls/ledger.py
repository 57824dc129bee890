"""The counters that a roll moves, noted so that they can be moved back."""

from tensided.campaign.characters import counters
from tensided.campaign.rolls.records import Move, RollRecord
from tensided.campaign.rolls.sides import Participant
from tensided.campaign.state import CampaignState


def _move(state: CampaignState, roll: RollRecord, wanted: Move) -> Move:
    character = state.characters[wanted.character_id]
    moved = counters.move(state, character, wanted.counter, wanted.delta, {"cause_id": roll.id})
    return Move(wanted.character_id, wanted.counter, moved)


def _reverse(state: CampaignState, roll: RollRecord, moves: list[Move]) -> None:
    for move in moves:
        _move(state, roll, Move(move.character_id, move.counter, -move.delta))
    moves.clear()


def charge(who: Participant, counter: str, delta: int) -> None:
    """Moves a counter of the side's character, as a price that a refund gives back."""
    if delta and who.side.character_id:
        price = Move(who.side.character_id, counter, delta)
        who.side.payments.append(_move(who.state, who.roll, price))


def refund(who: Participant) -> None:
    _reverse(who.state, who.roll, who.side.payments)
    who.state.game.rolls.refund(who)


def add_effect(state: CampaignState, roll: RollRecord, effect: Move) -> None:
    roll.effects.append(_move(state, roll, effect))


def undo_effects(state: CampaignState, roll: RollRecord) -> None:
    _reverse(state, roll, roll.effects)
    state.game.rolls.undo_effects(state, roll)
