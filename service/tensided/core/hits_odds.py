"""Exact chances in `hits`."""

from collections import Counter

from tensided.core import hits
from tensided.core.chances import Distribution, Prospect

OUTCOMES = ("success", "failure", "tie", "setback")

_FACES_SCORING = Counter(hits.HITS_OF_FACE[1:])


def distribution(prospect: Prospect) -> Distribution:
    ways = [1]
    for _ in range(prospect.dice):
        before, ways = ways, [0] * (len(ways) + max(_FACES_SCORING))
        for scored, faces in _FACES_SCORING.items():
            for score, count in enumerate(before):
                ways[score + scored] += count * faces
    return Distribution(prospect.fixed, ways, 10**prospect.dice)


def chances(actor: Prospect, difficulty: int | None, opponent: Prospect | None) -> dict[str, float]:
    """The chance of each outcome; with nothing to beat, only that of a Setback."""
    own = distribution(actor)
    against: list[tuple[int | None, int]] = [(None, 1)]
    if opponent is not None:
        other = distribution(opponent)
        against = list(zip(other.scores, other.ways, strict=True))
    ways: Counter[str | None] = Counter()
    for score, count in zip(own.scores, own.ways, strict=True):
        for other_score, other_count in against:
            ways[hits.outcome(score, difficulty, other_score)] += count * other_count
    outcomes = ("setback",) if difficulty is None and opponent is None else OUTCOMES
    return {outcome: ways[outcome] / ways.total() for outcome in outcomes}
