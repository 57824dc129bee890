"""Pools, throws, verdicts and odds in `hits`."""

from collections.abc import Sequence
from typing import cast

from tensided.campaign.game import DiceRules
from tensided.campaign.rolls import verdicts
from tensided.campaign.rolls.odds import Contender, Contest
from tensided.campaign.rolls.records import BareRoll, Side
from tensided.campaign.rolls.text import counted
from tensided.campaign.rolls.verdicts import Verdict
from tensided.core import limits
from tensided.core.house_rules import Rules
from tensided.core.refusals import Invalid
from tensided.core.throws import Source
from tensided.games.hits import odds
from tensided.games.hits import rules as hits
from tensided.games.hits.stored import Answer, extras_of
from tensided.wire import rolls as wire
from tensided.wire.hits import HIGHEST_RATING
from tensided.wire.odds import Odds
from tensided.wire.pools import Pool
from tensided.wire.roll_requests import Choice

_SOURCE_DICE = {
    **dict.fromkeys(("attribute", "approach", "power", "edge"), range(HIGHEST_RATING + 1)),
    "dice": range(1, limits.DICE + 1),
    "modifier": range(-limits.DICE, limits.DICE + 1),
}


def modifiers(given: Pool | Choice) -> list[Source]:
    for index, each in enumerate(given.modifiers or ()):
        if each.flat:
            raise Invalid("`flat` is not part of `hits`: give `dice`.", f"/modifiers/{index}/flat")
    return [Source("modifier", each.name or None, each.dice) for each in given.modifiers or ()]


def counted_pool(given: Pool | Choice) -> list[Source]:
    """The sources of a pool that is given as a number of dice."""
    if given.attribute or given.approach or given.power or given.edges:
        raise Invalid(
            "In `hits`, `dice` is the whole pool: send it alone, or with `modifiers`.", "/dice"
        )
    return [Source("dice", None, given.dice or 0), *modifiers(given)]


def _has_paid(side: Side | None) -> bool:
    answer = side and extras_of(side).get("setback_answer")
    return bool(answer and answer.get("accepted"))


def _show_answer(answer: Answer) -> wire.SetbackAnswer:
    shown: wire.SetbackAnswer = {"kind": answer["kind"], "text": answer["text"]}
    if cost := answer.get("cost"):
        shown["cost"] = {"kind": cost["kind"], "amount": cost["amount"]}
    if "accepted" in answer:
        shown["accepted"] = answer["accepted"]
    return shown


class HitsDice(DiceRules):
    score_label = "Hits"
    difficulties = hits.DIFFICULTIES
    source_dice = _SOURCE_DICE

    check_pool = staticmethod(hits.check_pool)
    prospect = staticmethod(hits.prospect)
    distribution = staticmethod(odds.distribution)

    def read_pool(self, pool: Pool, rules: Rules) -> list[Source]:
        if pool.dice is not None:
            return counted_pool(pool)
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
            sources.append(Source("power", pool.power.name or None, pool.power.rating))
        return sources + [hits.edge(name, rules) for name in pool.edges or ()] + modifiers(pool)

    def score_of(self, faces: Sequence[int], rules: Rules) -> int:
        return sum(hits.hits_of(faces, rules))

    def judge(self, roll: BareRoll, opponent: Side | None) -> Verdict:
        score = verdicts.score(roll.actor)
        against = verdicts.score(opponent) if opponent else None
        outcome = hits.outcome(score, roll.difficulty, against)
        winner = None if against is None else hits.winner(score, against)
        if any(paid := (_has_paid(roll.actor), _has_paid(opponent))):
            winner, outcome = hits.after_costs(score, *paid)
        return Verdict(outcome, winner, verdicts.margin(roll, opponent))

    def show_pool(self, sources: Sequence[Source], rules: Rules) -> wire.CountedPool:
        dice, automatic_hits, _ = hits.prospect(sources, rules)
        return {
            "dice": dice,
            "flat": 0,
            "automatic_hits": automatic_hits,
            "ignores_scale": hits.ignores_scale(sources),
        }

    def show_throw(self, side: Side, rules: Rules, with_sheet: bool) -> wire.Throw:
        assert side.throw is not None
        scored = zip(side.throw.faces, hits.hits_of(side.throw.faces, rules), strict=True)
        shown: wire.Throw = {
            "pool": self.show_pool(side.throw.sources, rules),
            "dice": [{"face": face, "hits": count} for face, count in scored],
            "setback": hits.is_setback(side.throw.score),
        }
        if answer := extras_of(side).get("setback_answer"):
            shown["setback_answer"] = _show_answer(answer)
        return shown

    def describe(self, throw: wire.Throw, faces: str) -> str:
        pool = throw["pool"]
        bonus = f" + {pool['automatic_hits']} automatic" if pool["automatic_hits"] else ""
        return f"{pool['dice']}h [{faces}]{bonus} = {counted(throw['score'], 'hit', 'hits')}"

    def chances(self, contest: Contest, actor: Contender) -> Odds:
        roll = contest.roll
        return cast(
            Odds, odds.chances(actor.prospect, roll.difficulty, contest.against, roll.rules)
        )
