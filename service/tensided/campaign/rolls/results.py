"""A roll's throws and outcome as an answer, built from what the viewer may see.

Stored and stateless rolls both come through here. A field is shown only if it is named here, or by
the game.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from tensided.campaign.house_rules import changed_rules
from tensided.campaign.rolls.records import BareRoll, Side
from tensided.campaign.rolls.text import describe
from tensided.campaign.rolls.verdicts import Verdict, overall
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


def verdicts_of(game: "Game", roll: BareRoll) -> list[tuple[Side | None, Verdict]]:
    """The unfiltered verdict against each opponent, or the one that a roll without any has.

    A verdict is empty until both of its sides have thrown.
    """
    against: Sequence[Side | None] = roll.opponents or [None]
    return [
        (
            side,
            game.dice.judge(roll, side)
            if roll.actor.throw and (not side or side.throw)
            else Verdict(),
        )
        for side in against
    ]


def _own_verdict(roll: BareRoll, found: Sequence[tuple[Side | None, Verdict]]) -> Verdict:
    if not roll.lists_opponents:
        return found[0][1]
    verdicts = [verdict for _, verdict in found]
    return overall(verdicts) if all(each.outcome for each in verdicts) else Verdict()


def verdict_of(game: "Game", roll: BareRoll) -> Verdict:
    """The roll's own unfiltered verdict, which is empty until all have thrown."""
    return _own_verdict(roll, verdicts_of(game, roll))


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


def add_verdict(shown: wire.Roll | wire.Throw, verdict: Verdict, with_margin: bool) -> None:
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
    if verdict.prevented:
        shown["prevented"] = True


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
    verdicts, sees_actor = verdicts_of(game, roll), sight.throw
    for side, verdict in verdicts:
        if side is not None:
            sight = sight_of(side)
            with_margin &= sight.throw
            opponent = show_side(game, roll.rules, side, sight)
            if roll.lists_opponents:
                add_verdict(
                    opponent, verdict.with_effect_of(roll=False), sees_actor and sight.throw
                )
                shown.setdefault("opponents", []).append(opponent)
            else:
                shown["opponent"] = opponent
    add_verdict(shown, _own_verdict(roll, verdicts), with_margin)
    return shown


def show_stateless(game: "Game", roll: BareRoll) -> wire.Roll:
    shown = show_result(game, roll)
    shown |= cast(wire.Roll, game.dice.show_terms(roll))
    shown["text"] = describe(game, shown)
    return shown
