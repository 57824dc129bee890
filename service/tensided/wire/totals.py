"""`totals` on the wire."""

from collections.abc import Iterable, Sequence

from tensided.core import totals, totals_odds
from tensided.core.chances import Prospect
from tensided.core.dice import Dice, Source
from tensided.core.refusals import Invalid, within
from tensided.wire import sources as wire_sources
from tensided.wire.odds import Contender, Odds
from tensided.wire.pools import LentPower, Modifier, Pool, PoolPower, Spend
from tensided.wire.rolls import CountedPool, Die, Roll, SpendMade, Throw

DIFFICULTIES = totals.DIFFICULTIES
distribution = totals_odds.distribution

_SPEND_FIELDS = {
    "hero_point": ("die",),
    "drama_trait": ("name", "die"),
    "progression": ("name", "dice", "flat"),
}


def bonuses(kind: str, given: Iterable[PoolPower | Modifier | LentPower]) -> list[Source]:
    return [Source(kind, each.name or None, each.dice, each.flat) for each in given]


def read_pool(pool: Pool) -> list[Source]:
    if pool.ability is not None and pool.dice is None:
        sources = [Source("ability", pool.ability.name, pool.ability.rating)]
    elif pool.dice is not None and pool.ability is None:
        sources = [Source("dice", None, pool.dice)]
    else:
        raise Invalid("A pool needs either `ability` or `dice`, and not both.", "/ability")
    if pool.powers:
        sources += bonuses("power", pool.powers)
    if pool.modifiers:
        sources += bonuses("modifier", pool.modifiers)
    if pool.advantages:
        sources += [Source("advantage", each.name, each.dice) for each in pool.advantages]
    if pool.hero_points:
        sources += [totals.HERO_POINT] * pool.hero_points
    if pool.progression:
        sources += bonuses("progression", pool.progression)
    return sources


def read_spend(spend: Spend) -> totals.Spend:
    takes = _SPEND_FIELDS[spend.kind]
    for name in ("name", "die", "dice", "flat"):
        if name not in takes and getattr(spend, name) is not None:
            raise Invalid(f"A `{spend.kind}` spend takes no `{name}`: leave it out.", f"/{name}")
    if "name" in takes and spend.name is None:
        raise Invalid(f"A `{spend.kind}` spend needs a `name`.", "/name")
    return totals.Spend(spend.kind, spend.name, spend.die, spend.dice or 0, spend.flat or 0)


def _show_pool(pool: totals.Pool, flat: int) -> CountedPool:
    return {"sources": wire_sources.show(pool.sources), "dice": pool.dice, "flat": flat}


def _show_die(die: totals.Die) -> Die:
    shown: Die = {"face": die.face}
    if die.replaced:
        shown["replaced"] = list(die.replaced)
    if die.added_by:
        shown["added_by"] = die.added_by
    return shown


def _show_spend(spend: Source | totals.Spend) -> SpendMade:
    after = isinstance(spend, totals.Spend)
    shown: SpendMade = {"kind": spend.kind, "when": "after" if after else "before"}
    if spend.name:
        shown["name"] = spend.name
    if isinstance(spend, totals.Spend) and spend.die is not None:
        shown["die"] = spend.die
    if spend.kind in ("advantage", "progression"):
        shown["dice"] = spend.dice
    if spend.kind == "progression":
        shown["flat"] = spend.flat
    return shown


def show_throw(thrown: totals.Throw) -> Throw:
    spends = [_show_spend(s) for s in thrown.pool.sources if s.kind in totals.BEFORE_SPENDS]
    spends += map(_show_spend, thrown.spends)
    kinds = [spend["kind"] for spend in spends]
    return {
        "pool": _show_pool(thrown.pool, thrown.flat),
        "dice": [_show_die(die) for die in thrown.dice],
        "spends": spends,
        "costs": {
            "hero_points": kinds.count("hero_point"),
            "progression_tokens": kinds.count("progression"),
            "drama_tokens": kinds.count("drama_trait"),
        },
        "score": thrown.score,
        "dice_from": thrown.origin,
    }


def contender(sources: Sequence[Source]) -> Contender:
    pool = totals.build_pool(sources)
    return Contender(_show_pool(pool, pool.flat), Prospect(pool.dice, pool.flat))


def contender_after(thrown: totals.Throw, spend: totals.Spend) -> Contender:
    """A side that has thrown and is about to make `spend`."""
    spend = totals.check_spend(thrown, spend)
    lost = 0 if spend.die is None else thrown.dice[spend.die].face
    prospect = Prospect(spend.rerolls + spend.added_dice, thrown.score - lost + spend.flat)
    return Contender(_show_pool(thrown.pool, thrown.flat + spend.flat), prospect, thrown=True)


def throw(sources: Sequence[Source], dice: Dice, pool_at: str = "") -> Throw:
    with within(pool_at):
        pool = totals.build_pool(sources)
    return show_throw(totals.throw(pool, dice))


def judge(roll: Roll) -> None:
    if "margin" not in roll:
        return
    opposed = "opponent" in roll
    success = roll["margin"] >= totals.margin_needed(opposed, roll.get("ties"))
    roll["outcome"] = "success" if success else "failure"
    if opposed:
        roll["winner"] = "actor" if success else "opponent"
    roll["additional_successes"] = additional = totals.additional_successes(roll["margin"])
    if success and (effect := totals.effect(roll.get("intent"), additional)):
        roll["effect"] = {"kind": effect[0], "amount": effect[1]}


def chances(
    actor: Contender, difficulty: int | None, opponent: Contender | None, ties: str | None
) -> Odds:
    if opponent is not None:
        against = opponent.prospect
    elif difficulty is not None:
        against = Prospect(0, difficulty)
    else:
        return {"game": "totals"}
    needed = totals.margin_needed(opponent is not None, ties)
    found = totals_odds.chances(actor.prospect, against, needed)
    odds: Odds = {
        "game": "totals",
        "success": found.success,
        "failure": found.failure,
        "additional_successes": found.additional_successes,
    }
    if not actor.thrown:
        # A Hero Point joins the sources, where penalties beyond the last die swallow it.
        adds_die = sum(source["dice"] for source in actor.pool["sources"]) >= 1
        spent = totals_odds.with_spend(actor.prospect, against, needed)
        odds["with_spend"] = {
            "hero_point_before": spent.hero_point_before if adds_die else found.success,
            "hero_point_after": spent.hero_point_after,
            "drama_trait": spent.drama_trait,
        }
    return odds
