"""Exact chances. Outcomes are counted in integers and divided last."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple


class Prospect(NamedTuple):
    """A score to come: the dice still to be thrown, and what is certain already."""

    dice: int
    fixed: int


class Distribution(NamedTuple):
    """`ways[i]` of the `total` equally likely throws score `lowest + i`."""

    lowest: int
    ways: Sequence[int]
    total: int

    @property
    def scores(self) -> range:
        return range(self.lowest, self.lowest + len(self.ways))

    @property
    def mean(self) -> float:
        return sum(map(int.__mul__, self.scores, self.ways)) / self.total

    def ways_at_least(self) -> list[int]:
        return list(accumulate(reversed(self.ways)))[::-1]

    def ways_between(self, low: int, high: int) -> int:
        """The ways to score from `low` up to, but not including, `high`."""
        return sum(self.ways[max(low - self.lowest, 0) : max(high - self.lowest, 0)])

    def ways_to_reach(self, score: int) -> int:
        return self.ways_between(score, self.scores.stop)
