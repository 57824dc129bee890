"""How the actor did against one opponent or a Difficulty."""

from typing import NamedTuple

from tensided.campaign.rolls.records import BareRoll, Side


class Effect(NamedTuple):
    kind: str
    amount: int


class Verdict(NamedTuple):
    outcome: str | None = None
    winner: str | None = None
    margin: int | None = None
    additional_successes: int | None = None
    effect: Effect | None = None


def score(side: Side) -> int:
    """The score of a side that has thrown."""
    assert side.throw is not None
    return side.throw.score


def margin(roll: BareRoll, opponent: Side | None) -> int | None:
    """The actor's score less the opponent's, or else less any Difficulty."""
    against = score(opponent) if opponent else roll.difficulty
    return None if against is None else score(roll.actor) - against
