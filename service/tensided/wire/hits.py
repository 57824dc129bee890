"""`hits` on the wire."""

from collections.abc import Sequence
from typing import cast

from tensided.core import hits, hits_odds
from tensided.core.chances import Prospect
from tensided.core.dice import Dice, Source
from tensided.core.refusals import Invalid, within
from tensided.wire import sources as wire_sources
from tensided.wire.odds import Contender, Odds
from tensided.wire.pools import Pool
from tensided.wire.rolls import CountedPool, Roll, Throw

DIFFICULTIES = hits.DIFFICULTIES
distribution = hits_odds.distribution


def read_pool(pool: Pool) -> list[Source]:
    if pool.dice is not None:
        if pool.attribute or pool.approach or pool.power or pool.edges:
            raise Invalid("In `hits`, `dice` is the whole pool: send it alone.", "/dice")
        return [Source("dice", None, pool.dice)]
    if pool.attribute is None or pool.approach is None:
        raise Invalid(
            "A pool needs `attribute` and `approach` (whose rating may be 0), or `dice`.",
            "/approach" if pool.attribute else "/attribute",
        )
    sources = [
        Source("attribute", pool.attribute.name, pool.attribute.rating),
        Source("approach", pool.approach.name, pool.approach.rating),
    ]
    if pool.power:
        sources.append(Source("power", pool.power.name, pool.power.rating))
    return sources + [hits.edge(name) for name in pool.edges or ()]


def _show_pool(pool: hits.Pool) -> CountedPool:
    return {
        "sources": wire_sources.show(pool.sources),
        "dice": pool.dice,
        "flat": 0,
        "automatic_hits": pool.automatic_hits,
        "ignores_scale": pool.ignores_scale,
    }


def contender(sources: Sequence[Source]) -> Contender:
    pool = hits.build_pool(sources)
    return Contender(_show_pool(pool), Prospect(pool.dice, pool.automatic_hits))


def throw(sources: Sequence[Source], dice: Dice, pool_at: str = "") -> Throw:
    with within(pool_at):
        pool = hits.build_pool(sources)
    thrown = hits.throw(pool, dice)
    score = thrown.score
    return {
        "pool": _show_pool(pool),
        "dice": [{"face": face, "hits": hits.HITS_OF_FACE[face]} for face in thrown.faces],
        "score": score,
        "setback": hits.is_setback(score),
        "dice_from": thrown.origin,
    }


def _paid(side: Throw | None) -> bool:
    return bool(side and "setback_answer" in side and side["setback_answer"].get("accepted"))


def judge(roll: Roll) -> None:
    actor, opponent = roll["actor"], roll.get("opponent")
    score = actor["score"]
    against = opponent["score"] if opponent else None
    if outcome := hits.outcome(score, roll.get("difficulty"), against):
        roll["outcome"] = outcome
    if against is not None:
        roll["winner"] = hits.winner(score, against)
    if _paid(actor) or _paid(opponent):
        roll["winner"], roll["outcome"] = hits.after_costs(score, _paid(actor), _paid(opponent))


def chances(
    actor: Contender, difficulty: int | None, opponent: Contender | None, ties: str | None
) -> Odds:
    found = hits_odds.chances(actor.prospect, difficulty, opponent.prospect if opponent else None)
    return cast(Odds, {"game": "hits", **found})
