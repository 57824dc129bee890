"""A roll's throws and outcome as an answer, built from what the viewer may see.

Stored and stateless rolls both come through here. A field is shown only if it is named here, or by
the game.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from tensided.campaign.house_rules import changed_rules
from tensided.campaign.rolls.records import BareRoll, Side
from tensided.campaign.rolls.text import describe
from tensided.campaign.rolls.verdicts import Verdict
from tensided.core.house_rules import Rules
from tensided.core.throws import Source
from tensided.wire import rolls as wire

if TYPE_CHECKING:
    from tensided.campaign.game import Game


class Sight(NamedTuple):
    """Which parts of a side the viewer may see."""

    name: bool = True
    throw: bool = True
    sheet: bool = True


_EVERYTHING = Sight()


def verdict_of(game: "Game", roll: BareRoll) -> Verdict:
    """The unfiltered result, which is empty until all have thrown."""
    if not all(side.throw for side in roll.sides):
        return Verdict()
    return game.dice.judge(roll, next(iter(roll.opponents), None))


def show_sources(sources: Sequence[Source]) -> list[wire.Source]:
    return [
        {"kind": each.kind, "name": each.name, "dice": each.dice, "flat": each.flat}
        if each.name
        else {"kind": each.kind, "dice": each.dice, "flat": each.flat}
        for each in sources
    ]


def show_side(game: "Game", rules: Rules, side: Side, sight: Sight = _EVERYTHING) -> wire.Throw:
    shown: wire.Throw = {}
    if side.name and sight.name:
        shown["name"] = side.name
        if side.character_id:
            shown["character_id"] = side.character_id
    if side.fixed and sight.throw and sight.sheet:
        shown["fixed"] = cast(wire.Fixed, side.fixed)
    if side.throw and sight.throw:
        shown |= game.dice.show_throw(side, rules, sight.sheet)
        shown["score"] = side.throw.score
        shown["dice_from"] = side.throw.origin
        if sight.sheet:
            shown["pool"] = {"sources": show_sources(side.throw.sources), **shown["pool"]}
    return shown


def _add_verdict(shown: wire.Roll, verdict: Verdict, with_margin: bool) -> None:
    if verdict.margin is not None and with_margin:
        shown["margin"] = verdict.margin
    if verdict.outcome:
        shown["outcome"] = verdict.outcome
    if verdict.winner:
        shown["winner"] = verdict.winner
    if verdict.additional_successes is not None:
        shown["additional_successes"] = verdict.additional_successes
    if verdict.effect:
        shown["effect"] = {"kind": verdict.effect.kind, "amount": verdict.effect.amount}


def show_result(
    game: "Game",
    roll: BareRoll,
    sight_of: Callable[[Side], Sight] = lambda side: _EVERYTHING,
    sees_difficulty: bool = True,
) -> wire.Roll:
    """The part of a Roll that every game has, stored or not. Its `text` is left empty."""
    sight = sight_of(roll.actor)
    actor = show_side(game, roll.rules, roll.actor, sight)
    shown: wire.Roll = {"game": game.name, "text": "", "actor": actor}
    with_margin = sight.throw
    if roll.rules != game.default_rules:
        shown["rules"] = changed_rules(game, roll.rules)
    if roll.action:
        shown["action"] = roll.action
    if roll.difficulty is not None:
        with_margin &= sees_difficulty
        if sees_difficulty:
            shown["difficulty"] = roll.difficulty
            if label := game.dice.difficulties.get(roll.difficulty):
                shown["difficulty_label"] = label
    for opponent in roll.opponents:
        sight = sight_of(opponent)
        shown["opponent"] = show_side(game, roll.rules, opponent, sight)
        with_margin &= sight.throw
    _add_verdict(shown, verdict_of(game, roll), with_margin)
    return shown


def show_stateless(game: "Game", roll: BareRoll) -> wire.Roll:
    shown = show_result(game, roll)
    shown |= cast(wire.Roll, game.dice.show_terms(roll))
    shown["text"] = describe(game, shown)
    return shown
