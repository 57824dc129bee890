"""The shape of exact odds."""

from typing import Annotated, NotRequired

from tensided.wire.base import HITS, TOTALS, Shape
from tensided.wire.rolls import CountedPool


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
    hero_point_after: NotRequired[float]
    """Left out, as is `drama_trait`, if the house rules allow no spend after the throw."""
    drama_trait: NotRequired[float]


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
