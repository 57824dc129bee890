"""Checks that a throw or a roll from outside is one that play could have made."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from tensided.campaign.house_rules import check_stored
from tensided.campaign.records import Reference, require, require_short
from tensided.campaign.rolls.records import Move, RollRecord, Side
from tensided.campaign.rolls.sides import waits
from tensided.core import limits
from tensided.core.dice import ORIGINS, EnteredDice
from tensided.core.house_rules import Rules
from tensided.core.refusals import Refusal
from tensided.core.throws import Source, Throw
from tensided.wire.reading import Reader
from tensided.wire.roll_requests import Choice

if TYPE_CHECKING:
    from tensided.campaign.game import Game

_MOST_SOURCES = 5 * limits.ENTRIES
_CHOICE = Reader(Choice)


def sources_are_possible(game: "Game", sources: Sequence[Source]) -> bool:
    return 0 < len(sources) <= _MOST_SOURCES and all(
        source.dice in game.dice.source_dice.get(source.kind, ())
        and abs(source.flat) <= limits.FLAT
        and len(source.name or "") <= limits.NAME
        for source in sources
    )


def replayed(game: "Game", throw: Throw, rules: Rules) -> Throw | None:
    """The throw that the same sources, faces and spends make, or None if they make none."""
    faces = [*throw.faces, *(face for spend in throw.spends for face in spend.faces)]
    if throw.origin in ORIGINS and all(1 <= face <= 10 for face in faces):
        with suppress(Refusal):
            game.dice.check_pool(throw.sources, rules)
            first = game.dice.throw(throw.sources, EnteredDice(throw.faces), rules)
            return replace(game.dice.replay(throw, first, rules), origin=throw.origin)
    return None


def _check_moves(game: "Game", moves: Sequence[Move]) -> None:
    for move in moves:
        require(move.counter in game.sheets.counters, "It moves an unknown counter.")
        require(abs(move.delta) <= limits.COUNTER, "It moves a counter too far.")


def _check_side(game: "Game", roll: RollRecord, side: Side) -> None:
    require_short([side.name], limits.NAME, side.key)
    if side.fixed is not None:
        called = _CHOICE.read(side.fixed)
        sound = called.given() == side.fixed and set(side.fixed) <= set(game.choices.fixable)
        require(sound, f"`fixed` of `{side.key}` is not what a call can fix.")
    if throw := side.throw:
        fits = sources_are_possible(game, throw.sources)
        fits = fits and replayed(game, throw, roll.rules) == throw
        require(fits, f"The dice of `{side.key}` do not fit its pool, spends and score.")
    else:
        require(side.character_id, f"`{side.key}` has neither a throw nor a character.")
    _check_moves(game, side.payments)
    own = all(each.character_id == side.character_id for each in side.payments)
    require(own, f"`{side.key}` has a payment of another character's.")


def _check_roles(game: "Game", roll: RollRecord) -> None:
    most = {"actor": 1, "opponent": limits.OPPONENTS if roll.lists_opponents else 1}
    expected = [
        (role, index)
        for role, limit in (most | dict(game.rolls.more_roles)).items()
        for index in range(min(len(roll.with_role(role)), limit))
    ]
    in_order = [(side.role, side.index) for side in roll.sides] == expected
    require(in_order and roll.with_role("actor"), "`sides` has too many, or is out of order.")
    require(roll.opponents or not roll.lists_opponents, "It lists no opponent.")


def check_roll(game: "Game", roll: RollRecord) -> Iterator[Reference]:
    check_stored(game, roll.rules, whole=True)
    _check_roles(game, roll)
    for side in roll.sides:
        _check_side(game, roll, side)
    require(roll.difficulty is None or not roll.opponents, "It has a Difficulty and an opponent.")
    require(not roll.effects or roll.status == "settled", "It has an effect too soon.")
    _check_moves(game, roll.effects)
    yield from game.rolls.check_imported(roll)
    waiting = bool(waits(game, roll))
    require(waiting == (roll.status == "waiting"), f"Its sides are not {roll.status}.")
    yield "scene", roll.scene_id
