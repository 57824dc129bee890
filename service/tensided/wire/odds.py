"""The shape of exact odds."""

from typing import Annotated, NamedTuple, NotRequired

from tensided.core.chances import Distribution, Prospect
from tensided.wire.base import HITS, TOTALS, Shape
from tensided.wire.rolls import CountedPool, Throw


class ScoreChance(Shape):
    score: int
    chance: float
    at_least: float


class SideOdds(Shape):
    pool: CountedPool
    mean: float
    distribution: list[ScoreChance]


class WithSpend(Shape):
    """The actor's chance of success given one spend, made on the lowest die after a miss."""

    hero_point_before: float
    hero_point_after: float
    drama_trait: float


class Odds(Shape):
    """The chance of each of the actor's outcomes. With nothing to beat, only distributions."""

    game: str
    success: NotRequired[float]
    failure: NotRequired[float]
    tie: NotRequired[Annotated[float, HITS]]
    setback: NotRequired[Annotated[float, HITS]]
    actor: NotRequired[SideOdds]
    """Left out only in a preview, of a side that is secret or has yet to choose."""
    opponent: NotRequired[SideOdds]
    additional_successes: NotRequired[Annotated[list[float], TOTALS]]
    """Entry k is the chance of succeeding with exactly k."""
    with_spend: NotRequired[Annotated[WithSpend, TOTALS]]


class Contender(NamedTuple):
    """A side whose odds are asked for."""

    pool: CountedPool
    prospect: Prospect
    # With-spend odds look ahead to a first throw, so they are not for a side that has made it.
    thrown: bool = False

    @classmethod
    def of(cls, throw: Throw) -> "Contender":
        return cls(throw["pool"], Prospect(0, throw["score"]), thrown=True)


def side_odds(pool: CountedPool, scores: Distribution) -> SideOdds:
    total = scores.total
    rows = zip(scores.scores, scores.ways, scores.ways_at_least(), strict=True)
    return {
        "pool": pool,
        "mean": scores.mean,
        "distribution": [
            {"score": score, "chance": ways / total, "at_least": at_least / total}
            for score, ways, at_least in rows
        ],
    }
