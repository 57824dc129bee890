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


class OutcomeChances(Shape):
    """The chance of each of the actor's outcomes against one opponent alone."""

    success: NotRequired[float]
    failure: NotRequired[float]
    tie: NotRequired[Annotated[float, HITS]]
    setback: NotRequired[Annotated[float, HITS]]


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
    opponents: NotRequired[list[OutcomeChances]]
    """In place of `opponent`. The other chances are then against the highest of their scores."""
    chance: NotRequired[float]
    """In the preview of a spend: the chance that the side which spends then wins."""
    additional_successes: NotRequired[Annotated[list[float], TOTALS]]
    """Entry k is the chance of succeeding with exactly k."""
    with_spend: NotRequired[Annotated[WithSpend, TOTALS]]
