"""Pools, throws, verdicts and odds in `totals`."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from tensided.campaign.game import DiceRules
from tensided.campaign.rolls.records import BareRoll, Side
from tensided.core import limits
from tensided.core.chances import Distribution, Prospect
from tensided.core.dice import EnteredDice
from tensided.core.house_rules import Rules
from tensided.core.refusals import AgainstRules, Invalid
from tensided.core.throws import Source, Spend, Throw, flat_in
from tensided.games.totals import contests, judging, odds
from tensided.games.totals import rules as totals
from tensided.games.totals.spends import KINDS
from tensided.games.totals.stored import terms_of
from tensided.wire import pools
from tensided.wire import rolls as wire
from tensided.wire.base import Body
from tensided.wire.reading import Reader
from tensided.wire.totals import DEFENSES

_SOURCE_DICE = {
    **dict.fromkeys(("ability", "power", "progression"), range(limits.DICE + 1)),
    "dice": range(1, limits.DICE + 1),
    "modifier": range(-limits.DICE, limits.DICE + 1),
    "advantage": range(1, 3),
    "hero_point": range(1, 2),
}
_SPEND = Reader(pools.Spend)


def bonuses(
    kind: str, given: Iterable[pools.PoolPower | pools.Modifier | pools.LentPower]
) -> list[Source]:
    return [Source(kind, each.name or None, each.dice, each.flat) for each in given]


def read_spend(shown: wire.SpendMade) -> Spend:
    """A spend after the throw, from the way that it is shown."""
    given = _SPEND.read({name: value for name, value in shown.items() if name != "when"})
    return KINDS[given.kind].read(given)


def _show_die(die: totals.Die) -> wire.Die:
    shown: wire.Die = {"face": die.face}
    if die.replaced:
        shown["replaced"] = list(die.replaced)
    if die.added_by:
        shown["added_by"] = die.added_by
    return shown


def _show_spend(spend: Source | Spend, with_name: bool = True) -> wire.SpendMade:
    after = isinstance(spend, Spend)
    shown: wire.SpendMade = {"kind": spend.kind, "when": "after" if after else "before"}
    if spend.name and with_name:
        shown["name"] = spend.name
    if isinstance(spend, Spend) and spend.die is not None:
        shown["die"] = spend.die
    takes = KINDS[spend.kind].takes if spend.kind in KINDS else ("dice",)
    if "dice" in takes:
        shown["dice"] = spend.dice
    if "flat" in takes:
        shown["flat"] = spend.flat
    return shown


def _costs(spends: Iterable[Source | Spend]) -> wire.Costs:
    costs = {"hero_points": 0, "progression_tokens": 0, "drama_tokens": 0}
    for spend in spends:
        if spend.kind in KINDS:
            costs[KINDS[spend.kind].counts_in] += 1
    return cast(wire.Costs, costs)


class TotalsDice(DiceRules):
    difficulties = totals.DIFFICULTIES
    source_dice = _SOURCE_DICE

    check_pool = staticmethod(totals.check_pool)
    prospect = staticmethod(totals.prospect)
    count_spends = staticmethod(totals.count_spends)
    judge = staticmethod(judging.judge)
    chances = staticmethod(contests.chances)
    chance_of = staticmethod(contests.chance_of)

    def read_pool(self, pool: pools.Pool, rules: Rules) -> list[Source]:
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
            sources += [
                Source("advantage", each.name or None, each.dice) for each in pool.advantages
            ]
        if pool.hero_points:
            sources += [totals.HERO_POINT] * pool.hero_points
        if pool.progression:
            sources += bonuses("progression", pool.progression)
        return sources

    def check_answer(self, actor: Sequence[Source], opponent: pools.Pool) -> None:
        answer = opponent.ability
        if answer and answer.name not in (None, *DEFENSES) and totals.is_shot(actor):
            raise AgainstRules(
                "Aim is answered with `dodge` or `toughness`. If the GM has ruled otherwise, "
                "leave the Ability's name out.",
                "/ability/name",
            )

    def score_of(self, faces: Sequence[int], rules: Rules) -> int:
        return sum(faces)

    def rewind(self, throw: Throw, spends: int, rules: Rules) -> Throw:
        undone = totals.count_spends(throw) - spends
        return totals.with_spends(throw, throw.spends[:-undone], rules) if undone > 0 else throw

    def replay(self, throw: Throw, first: Throw, rules: Rules) -> Throw:
        for made in throw.spends:
            spend = read_spend(_show_spend(made))
            spend = KINDS[spend.kind].check(first, spend, rules)
            first = totals.improve(first, spend, EnteredDice(made.faces), rules)
        return first

    def read_terms(self, body: Body) -> dict[str, Any]:
        given = vars(body)
        return {name: given[name] for name in ("intent", "ties") if given.get(name)}

    def show_terms(self, roll: BareRoll) -> dict[str, Any]:
        terms = terms_of(roll)
        shown = {"intent": terms["intent"]} if "intent" in terms else {}
        if len(roll.sides) > 1:
            shown["ties"] = terms.get("ties", "opponent")
        return shown

    def show_pool(self, sources: Sequence[Source], rules: Rules) -> wire.CountedPool:
        dice, flat, _ = totals.prospect(sources, rules)
        return {"dice": dice, "flat": flat}

    def show_throw(self, side: Side, rules: Rules, with_sheet: bool) -> wire.Throw:
        throw = side.throw
        assert throw is not None
        spends: list[Source | Spend] = [*totals.spent_before(throw.sources), *throw.spends]
        return {
            "pool": {"dice": len(throw.faces), "flat": flat_in([*throw.sources, *throw.spends])},
            "dice": [_show_die(die) for die in totals.dice_of(throw, rules)]
            if throw.spends
            else [{"face": face} for face in throw.faces],
            "spends": [_show_spend(spend, with_sheet) for spend in spends],
            "costs": _costs(spends),
        }

    def describe(self, throw: wire.Throw, faces: str) -> str:
        pool = throw["pool"]
        bonus = f" {pool['flat']:+}" if pool["flat"] else ""
        return f"{pool['dice']}d10 [{faces}]{bonus} = {throw['score']}"

    def distribution(self, prospect: Prospect, rules: Rules) -> Distribution:
        return odds.distribution(prospect)
