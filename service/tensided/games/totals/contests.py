"""Answers a question about odds in `totals`."""

from typing import cast

from tensided.campaign.rolls.odds import Contender, Contest
from tensided.campaign.rolls.records import Side
from tensided.core.chances import Prospect
from tensided.core.house_rules import Rules
from tensided.core.throws import Spend, Throw
from tensided.games.totals import judging, odds
from tensided.games.totals.rules import prospect_after
from tensided.wire.odds import Odds
from tensided.wire.rolls import CountedPool


def after_spend(pool: CountedPool, throw: Throw, spend: Spend, rules: Rules) -> Contender:
    """A side that has thrown, and is about to make a spend."""
    after: CountedPool = {**pool, "flat": pool["flat"] + spend.flat}
    return Contender(after, prospect_after(throw, spend, rules), has_thrown=True)


def _reactions_to_beat(contest: Contest) -> list[Contender | None]:
    """The reactions that would cover any of the verdicts that the contest is about."""
    if not contest.others:
        return []
    roll, only = contest.roll, contest.only
    about: list[Side | None] = [*(roll.opponents if only is None else [roll.opponents[only]])]
    return [
        contender
        for side, contender in zip(roll.with_role("reaction"), contest.others, strict=True)
        if any(judging.would_cover(roll, side, each) for each in about or [None])
    ]


def chances(contest: Contest, actor: Contender) -> Odds:
    roll, needed = contest.roll, judging.margin_needed(contest.roll)
    against, reactions = contest.against, _reactions_to_beat(contest)
    if roll.difficulty is not None and reactions:
        # Among reactions, a Difficulty stands as the opponent whom the same scores would beat.
        against = [Prospect(0, roll.difficulty - needed)]
    elif roll.difficulty is not None:
        against, needed = [Prospect(0, roll.difficulty)], 0
    if not (against and all(reactions)):
        return cast(Odds, {})
    margin = odds.Margin(actor.prospect, against + [each.prospect for each in reactions if each])
    found = margin.chances(needed, roll.rules)
    shown = cast(Odds, {"success": found.success, "failure": found.failure})
    if reactions:
        # Additional Successes are not counted from a reaction's score, as this margin is.
        return shown
    shown["additional_successes"] = found.additional_successes
    if not actor.has_thrown:
        # A Hero Point joins the sources, where penalties beyond the last die swallow it.
        adds_die = sum(source["dice"] for source in actor.pool["sources"]) >= 1
        spent = margin.with_spend(needed, roll.rules)
        before = spent.hero_point_before if adds_die else found.success
        shown["with_spend"] = {"hero_point_before": before}
        if roll.rules["max_spends"]:
            shown["with_spend"]["hero_point_after"] = spent.hero_point_after
            shown["with_spend"]["drama_trait"] = spent.drama_trait
    return shown


def chance_of(contest: Contest, side: Side) -> float | None:
    if side.role == "actor":
        return contest.outcome_chances().get("success")
    if side.role == "opponent":
        return contest.against_one(side.index).outcome_chances().get("failure")
    actor, reaction = contest.actor, contest.others[side.index]
    if not (actor and reaction):
        return None
    margin = odds.Margin(actor.prospect, [reaction.prospect])
    return margin.chances(judging.margin_needed(contest.roll), contest.roll.rules).failure
