"""Odds against icepool, which shares no code or method with ours. Equal means to the last bit."""

from itertools import product

import icepool
import pytest

from tests.support.odds import assert_distribution, chance

HITS = icepool.Die([0] * 6 + [1] * 3 + [2])


def hits_of(dice):
    return min(dice, 12) @ HITS + max(dice - 12, 0) // 2


@pytest.mark.parametrize("dice", range(1, 21))
def test_hits_against_a_difficulty(anyone, dice):
    die = hits_of(dice)
    for difficulty in (1, 2, 5, 9, 40):
        body = {"game": "hits", "pool": {"dice": dice}, "difficulty": difficulty}
        odds = anyone.post("/odds", body)
        assert_distribution(odds["actor"], die)
        assert odds["success"] == chance(die, lambda hits, d=difficulty: hits >= d)
        assert odds["failure"] == chance(die, lambda hits, d=difficulty: 0 < hits < d)
        assert (odds["setback"], odds["tie"]) == (chance(die, lambda hits: hits == 0), 0)


@pytest.mark.parametrize(("actor", "opponent"), list(product((1, 5, 12, 15), (1, 10, 19))))
def test_hits_opposed(anyone, actor, opponent):
    sides = {"actor": {"pool": {"dice": actor}}, "opponent": {"pool": {"dice": opponent}}}
    odds = anyone.post("/odds/opposed", {"game": "hits", **sides})
    both = icepool.tupleize(hits_of(actor), hits_of(opponent))
    assert_distribution(odds["opponent"], hits_of(opponent))
    assert odds["success"] == chance(both, lambda pair: pair[0] > pair[1])
    assert odds["failure"] == chance(both, lambda pair: 0 < pair[0] < pair[1])
    assert odds["tie"] == chance(both, lambda pair: 0 < pair[0] == pair[1])
    assert odds["setback"] == chance(both, lambda pair: pair[0] == 0)


def test_twelve_dice_beat_ten_on_hits(anyone):
    sides = {"actor": {"pool": {"dice": 12}}, "opponent": {"pool": {"dice": 10}}}
    assert anyone.post("/odds/opposed", {"game": "hits", **sides})["success"] == 0.5620565571587312
