"""What both games have, behind one dispatch: throws in, a Roll or Odds out."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from tensided.core.chances import Distribution, Prospect
from tensided.core.dice import Dice, EnteredDice, RandomDice, Source
from tensided.wire import hits, totals
from tensided.wire.odds import Contender, Odds, side_odds
from tensided.wire.pools import Pool
from tensided.wire.rolls import Roll, Throw

SERVER_DICE = RandomDice(os.urandom)


class Game(Protocol):
    @property
    def DIFFICULTIES(self) -> Mapping[int, str]: ...

    def read_pool(self, pool: Pool) -> list[Source]: ...

    def throw(self, sources: Sequence[Source], dice: Dice, pool_at: str = "") -> Throw:
        """`pool_at` is where in the request a fault in the pool lies."""

    def judge(self, roll: Roll) -> None:
        """Adds the outcome to a roll whose sides have all thrown."""

    def contender(self, sources: Sequence[Source]) -> Contender: ...

    def distribution(self, prospect: Prospect) -> Distribution: ...

    def chances(
        self, actor: Contender, difficulty: int | None, opponent: Contender | None, ties: str | None
    ) -> Odds: ...


GAMES: dict[str, Game] = {"hits": hits, "totals": totals}


class Terms(NamedTuple):
    """What a roll is for, and what decides it."""

    game: str
    difficulty: int | None = None
    action: str | None = None
    intent: str | None = None
    ties: str | None = None


def dice_for(faces: Sequence[int] | None, otherwise: Dice) -> Dice:
    return otherwise if faces is None else EnteredDice(faces)


def judge(terms: Terms, actor: Throw, opponent: Throw | None = None) -> Roll:
    """The roll that these throws make. Its `text` is left for whoever shows it."""
    game = GAMES[terms.game]
    roll: Roll = {"game": terms.game, "text": "", "actor": actor}
    if terms.action:
        roll["action"] = terms.action
    if terms.intent:
        roll["intent"] = terms.intent
    against = terms.difficulty
    if against is not None:
        roll["difficulty"] = against
        if label := game.DIFFICULTIES.get(against):
            roll["difficulty_label"] = label
    if opponent is not None:
        roll["opponent"] = opponent
        if game is totals:
            roll["ties"] = terms.ties or "opponent"
        against = opponent.get("score")
    if "score" in actor and (opponent is None or against is not None):
        if against is not None:
            roll["margin"] = actor["score"] - against
        game.judge(roll)
    return roll


class Contest(NamedTuple):
    """A question about odds, checked and ready to work out."""

    terms: Terms
    actor: Contender | None
    opponent: Contender | None = None

    @property
    def dice(self) -> int:
        return sum(side.prospect.dice for side in (self.actor, self.opponent) if side)

    def chances(self) -> Odds:
        if self.actor is None:
            return {"game": self.terms.game}
        game = GAMES[self.terms.game]
        return game.chances(self.actor, self.terms.difficulty, self.opponent, self.terms.ties)

    def odds(self) -> Odds:
        odds = self.chances()
        distribution = GAMES[self.terms.game].distribution
        if self.actor is not None:
            odds["actor"] = side_odds(self.actor.pool, distribution(self.actor.prospect))
        if self.opponent is not None:
            odds["opponent"] = side_odds(self.opponent.pool, distribution(self.opponent.prospect))
        return odds
