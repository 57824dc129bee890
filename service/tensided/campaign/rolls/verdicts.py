"""How the actor did against one opponent or a Difficulty, and against several together."""

from collections.abc import Sequence
from typing import NamedTuple

from tensided.campaign.rolls.records import BareRoll, Side

_WORST_FIRST = ("setback", "failure", "tie", "success_at_cost", "success")
_WINS = ("success_at_cost", "success")


class Effect(NamedTuple):
    kind: str
    amount: int
    # Whether it belongs to the roll as a whole, and so takes beating every opponent. If not, it
    # lands on the one opponent whose verdict it is.
    of_roll: bool


class Verdict(NamedTuple):
    outcome: str | None = None
    winner: str | None = None
    margin: int | None = None
    additional_successes: int | None = None
    effect: Effect | None = None
    prevented: bool = False

    def with_effect_of(self, *, roll: bool) -> "Verdict":
        """This verdict, keeping its effect only if that is the roll's, or only if it is not."""
        return self._replace(effect=None) if self.effect and self.effect.of_roll != roll else self


def overall(verdicts: Sequence[Verdict]) -> Verdict:
    """The worst of the verdicts against several opponents. Winning only some is `partial`."""
    worst = min(verdicts, key=lambda each: (_WORST_FIRST.index(each.outcome or ""), each.margin))
    if worst.outcome not in _WINS and any(each.outcome in _WINS for each in verdicts):
        return worst._replace(outcome="partial")
    return worst.with_effect_of(roll=True)


def score(side: Side) -> int:
    """The score of a side that has thrown."""
    assert side.throw is not None
    return side.throw.score


def margin(roll: BareRoll, opponent: Side | None) -> int | None:
    """The actor's score less the opponent's, or else less any Difficulty."""
    against = score(opponent) if opponent else roll.difficulty
    return None if against is None else score(roll.actor) - against
