"""A question about odds, and its answer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from tensided.campaign.rolls.records import BareRoll, Side
from tensided.campaign.rolls.results import show_sources
from tensided.core.chances import Prospect
from tensided.core.house_rules import Rules
from tensided.core.throws import Source
from tensided.wire.odds import Odds, OutcomeChances, SideOdds
from tensided.wire.rolls import CountedPool, Throw

if TYPE_CHECKING:
    from tensided.campaign.game import Game

_OUTCOMES = tuple(OutcomeChances.__annotations__)


class Contender(NamedTuple):
    """A side whose odds are asked for."""

    pool: CountedPool
    prospect: Prospect
    has_thrown: bool = False

    @classmethod
    def before(cls, game: "Game", sources: Sequence[Source], rules: Rules) -> "Contender":
        pool = game.dice.show_pool(sources, rules)
        pool["sources"] = show_sources(sources)
        return cls(pool, game.dice.prospect(sources, rules))

    @classmethod
    def after(cls, throw: Throw) -> "Contender":
        return cls(throw["pool"], Prospect(0, throw["score"]), has_thrown=True)


class Contest(NamedTuple):
    """A question about odds, checked and ready to work out."""

    game: "Game"
    # Its terms and rules count, but not its throws.
    roll: BareRoll
    # None stands for a side that is secret, or has yet to choose.
    actor: Contender | None
    opponents: Sequence[Contender | None] = ()
    # The sides of the game's own roles, in the roll's order.
    others: Sequence[Contender | None] = ()
    # Set if the question is about just this one of the roll's opponents.
    only: int | None = None
    # The side whose own chance of winning is asked for too.
    spender: Side | None = None

    @property
    def dice(self) -> int:
        return sum(side.prospect.dice for side in (self.actor, *self.opponents) if side)

    @property
    def against(self) -> list[Prospect]:
        """The opponents' prospects, or none unless all of them are known."""
        known = [side.prospect for side in self.opponents if side]
        return known if len(known) == len(self.opponents) else []

    def against_one(self, index: int) -> "Contest":
        return self._replace(opponents=[self.opponents[index]], only=index)

    def outcome_chances(self) -> OutcomeChances:
        if self.actor is None:
            return {}
        # A side that has thrown is spared the work of its chances with a spend.
        found = self.game.dice.chances(self, self.actor._replace(has_thrown=True))
        return cast(OutcomeChances, {name: found.get(name) for name in _OUTCOMES if name in found})

    def odds(self) -> Odds:
        odds: Odds = {"game": self.game.name}
        if self.actor:
            odds |= self.game.dice.chances(self, self.actor)
            odds["actor"] = self._side_odds(self.actor)
        if self.roll.lists_opponents:
            places = range(len(self.opponents))
            odds["opponents"] = [self.against_one(index).outcome_chances() for index in places]
        elif self.opponents and (opponent := self.opponents[0]):
            odds["opponent"] = self._side_odds(opponent)
        if self.spender and (chance := self.game.dice.chance_of(self, self.spender)) is not None:
            odds["chance"] = chance
        return odds

    def _side_odds(self, side: Contender) -> SideOdds:
        scores = self.game.dice.distribution(side.prospect, self.roll.rules)
        total = scores.total
        rows = zip(scores.scores, scores.ways, scores.ways_at_least(), strict=True)
        return {
            "pool": side.pool,
            "mean": scores.mean,
            "distribution": [
                {"score": score, "chance": ways / total, "at_least": at_least / total}
                for score, ways, at_least in rows
                if ways
            ],
        }
