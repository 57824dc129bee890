"""Exact chances in `totals`.

A d10 and 11 less a d10 fall alike, so an opponent's dice can be added to the actor's instead of
subtracted. Every margin is then a plain sum of dice, and no two distributions are ever convolved.
A Difficulty is an opponent with no dice.
"""

from typing import NamedTuple

from tensided.core import totals
from tensided.core.chances import Distribution, Prospect


class Chances(NamedTuple):
    success: float
    failure: float
    additional_successes: list[float]


class WithSpend(NamedTuple):
    hero_point_before: float
    hero_point_after: float
    drama_trait: float


def _ways(dice: int, sides: int, tens: int, length: int) -> list[int]:
    """The ways that `dice` dice of `sides` sides and `tens` d10s exceed their least sum by 0, 1, …

    These are the coefficients f of (1 - x^sides)^dice (1 - x^10)^tens / (1 - x)^(dice + tens).
    Its logarithmic derivative gives each from three running sums of the earlier ones:
    n f[n] = (dice + tens) Σ f[n-j] - dice sides Σ f[n - j sides] - 10 tens Σ f[n - 10 j].
    """
    ways = [1]
    every = 1
    by_sides = [1] + [0] * (sides - 1)
    by_ten = [1] + [0] * 9
    all_dice, all_sides, all_tens = dice + tens, dice * sides, tens * 10
    for n in range(1, length):
        i, j = n % sides, n % 10
        count = (all_dice * every - all_sides * by_sides[i] - all_tens * by_ten[j]) // n
        ways.append(count)
        every += count
        by_sides[i] += count
        by_ten[j] += count
    return ways


def distribution(prospect: Prospect) -> Distribution:
    length = 9 * prospect.dice + 1
    half = _ways(prospect.dice, 10, 0, (length + 1) // 2)
    ways = half + half[: length // 2][::-1]
    return Distribution(prospect.dice + prospect.fixed, ways, 10**prospect.dice)


def _margin(actor: Prospect, against: Prospect) -> Prospect:
    return Prospect(actor.dice + against.dice, actor.fixed - against.fixed - 11 * against.dice)


def chances(actor: Prospect, against: Prospect, needed: int) -> Chances:
    """The actor's chances of a margin of `needed` or more."""
    margin = distribution(_margin(actor, against))
    wins = margin.ways_to_reach(needed)
    step = totals.SUCCESS_STEP
    # Flat bonuses can make thousands of Additional Successes certain, and those need no counting.
    certain = totals.additional_successes(margin.lowest)
    additional = [0.0] * certain + [
        margin.ways_between(max(low, needed), low + step) / margin.total
        for low in range(certain * step, margin.scores.stop if wins else 0, step)
    ]
    return Chances(wins / margin.total, (margin.total - wins) / margin.total, additional)


_ONE_DIE = distribution(Prospect(1, 0))
_TWO_DICE = distribution(Prospect(2, 0))
# The most that a spend can gain: a 1 becomes a 10, and a 10 is added.
_BEST_GAIN = 19


def with_spend(actor: Prospect, against: Prospect, needed: int) -> WithSpend:
    """The chance of success given one spend, made on the lowest die and only after a miss."""
    combined = _margin(actor, against)
    margin = distribution(combined)
    wins = margin.ways_to_reach(needed)
    near = range(1, _BEST_GAIN + 1)
    # at_least[gap]: the throws that miss by `gap` with none of the actor's dice below `lowest`.
    at_least = {gap: margin.ways_between(needed - gap, needed - gap + 1) for gap in near}
    before = 10 * wins + sum(at_least[gap] * _ONE_DIE.ways_to_reach(gap) for gap in near)
    reroll, drama = 10 * wins, 100 * wins
    for lowest in range(1, 11):
        if not any(at_least.values()):
            break
        above = dict.fromkeys(near, 0)
        if lowest < 10:
            win_at = needed - margin.lowest - lowest * actor.dice
            ways = _ways(actor.dice, 10 - lowest, against.dice, win_at)
            above = {gap: ways[win_at - gap] if gap <= win_at else 0 for gap in near}
        for gap in near:
            misses = at_least[gap] - above[gap]
            reroll += misses * _ONE_DIE.ways_to_reach(lowest + gap)
            drama += misses * _TWO_DICE.ways_to_reach(lowest + gap)
        at_least = above
    total = margin.total
    return WithSpend(before / (10 * total), reroll / (10 * total), drama / (100 * total))
