"""Answers the requests that need no account and no database."""

from collections.abc import Sequence

from tensided.core import commands, totals
from tensided.core.dice import Dice, EnteredDice, SeededDice, Source
from tensided.core.refusals import AgainstRules, Invalid, within
from tensided.wire import totals as wire_totals
from tensided.wire.base import SIDE_NAMES, Body, Difficulty, Game, SideName, Text
from tensided.wire.odds import Contender
from tensided.wire.pools import Intent, Pool, Ties
from tensided.wire.reading import Reader
from tensided.wire.referee import GAMES, SERVER_DICE, Contest, Terms, dice_for, judge
from tensided.wire.replay import read_throw
from tensided.wire.requests import (
    CommandRequest,
    ImproveOddsRequest,
    ImproveRequest,
    OddsRequest,
    OpposedOddsRequest,
    OpposedRequest,
    ResolveRequest,
)
from tensided.wire.rolls import Roll, Throw
from tensided.wire.text import describe


def _dice(seed: str | None, step: int = 0) -> Dice:
    return SERVER_DICE if seed is None else SeededDice(seed, step)


def _roll(terms: Terms, actor: Throw, opponent: Throw | None = None) -> Roll:
    roll = judge(terms, actor, opponent)
    roll["text"] = describe(roll)
    return roll


def _sources(game: str, pool: Pool, at: str) -> list[Source]:
    with within(at):
        pool.check_game(game)
        return GAMES[game].read_pool(pool)


def _contender(game: str, sources: Sequence[Source], at: str) -> Contender:
    with within(at):
        return GAMES[game].contender(sources)


def resolve(body: ResolveRequest) -> Roll:
    body.check_game(body.game)
    sources = _sources(body.game, body.pool, "/pool")
    actor = GAMES[body.game].throw(sources, dice_for(body.faces, _dice(body.seed)), "/pool")
    return _roll(Terms(body.game, body.difficulty, body.action, body.intent), actor)


def contest(body: OddsRequest) -> Contest:
    body.check_game(body.game)
    actor = _contender(body.game, _sources(body.game, body.pool, "/pool"), "/pool")
    return Contest(Terms(body.game, body.difficulty), actor)


def _opposed(body: OpposedRequest | OpposedOddsRequest) -> tuple[list[Source], list[Source]]:
    body.check_game(body.game)
    actor = _sources(body.game, body.actor.pool, "/actor/pool")
    opponent = _sources(body.game, body.opponent.pool, "/opponent/pool")
    answer = body.opponent.pool.ability
    if answer and answer.name not in (None, *totals.DEFENSES) and totals.is_shot(actor):
        raise AgainstRules(
            "Aim is answered with `dodge` or `toughness`. If the GM has ruled otherwise, "
            "leave the Ability's name out.",
            "/opponent/pool/ability/name",
        )
    return actor, opponent


def resolve_opposed(body: OpposedRequest) -> Roll:
    dice = _dice(body.seed)
    throws = []
    for name, sources in zip(SIDE_NAMES, _opposed(body), strict=True):
        with within(f"/{name}"):
            faces = getattr(body, name).faces
            throws.append(GAMES[body.game].throw(sources, dice_for(faces, dice), "/pool"))
    return _roll(Terms(body.game, None, body.action, body.intent, body.ties), *throws)


def opposed_contest(body: OpposedOddsRequest) -> Contest:
    actor, opponent = _opposed(body)
    return Contest(
        Terms(body.game, ties=body.ties),
        _contender(body.game, actor, "/actor/pool"),
        _contender(body.game, opponent, "/opponent/pool"),
    )


class _ReturnedTerms(Body):
    game: Game
    difficulty: Difficulty | None = None
    action: Text | None = None
    intent: Intent | None = None
    ties: Ties | None = None


_RETURNED_TERMS = Reader(_ReturnedTerms)


def _returned(body: ImproveOddsRequest) -> tuple[Terms, dict[SideName, totals.Throw], SideName]:
    """The roll to be improved, and the side that spends."""
    roll = body.roll
    with within("/roll"):
        given = {name: value for name, value in roll.items() if name in Terms._fields}
        terms = Terms(**dict(_RETURNED_TERMS.read(given)))
        if terms.game != "totals":
            raise Invalid("Only a `totals` roll can be improved: `hits` has no spends.", "/game")
        if terms.difficulty is not None and "opponent" in roll:
            raise Invalid("A roll has a `difficulty` or an `opponent`, not both.", "/difficulty")
    throws = {}
    for name in SIDE_NAMES:
        if name in roll:
            with within(f"/roll/{name}"):
                throws[name] = read_throw(roll[name])
    side = body.side or "actor"
    if side not in throws:
        raise AgainstRules("This roll has no opponent to spend.", "/side")
    return terms, throws, side


def improve(body: ImproveRequest) -> Roll:
    terms, throws, side = _returned(body)
    step = 1 + sum(len(throw.spends) for throw in throws.values())
    with within("/spend"):
        spend = totals.check_spend(throws[side], wire_totals.read_spend(body.spend))
    throws[side] = totals.improve(throws[side], spend, dice_for(body.faces, _dice(body.seed, step)))
    return _roll(terms, *map(wire_totals.show_throw, throws.values()))


def improve_contest(body: ImproveOddsRequest) -> Contest:
    terms, throws, side = _returned(body)
    sides = {name: Contender.of(wire_totals.show_throw(throw)) for name, throw in throws.items()}
    with within("/spend"):
        sides[side] = wire_totals.contender_after(throws[side], wire_totals.read_spend(body.spend))
    return Contest(terms, *sides.values())


def _command_pools(command: commands.Command) -> list[list[Source]]:
    return [
        [Source("dice", None, side.dice)]
        + ([Source("modifier", None, 0, side.flat)] if side.flat else [])
        for side in (command.actor, command.opponent)
        if side is not None
    ]


def share_faces(faces: Sequence[int], counts: Sequence[int]) -> list[list[int]]:
    """A command's faces, side by side: the actor's, then the opponent's."""
    entered = list(EnteredDice(faces).draw(sum(counts)))
    return [entered[: counts[0]], entered[counts[0] :]][: len(counts)]


def resolve_command(body: CommandRequest) -> Roll:
    command = commands.read(body.command)
    game, pools = GAMES[command.game], _command_pools(command)
    dice = [_dice(body.seed)] * len(pools)
    if body.faces is not None:
        counts = [game.contender(pool).prospect.dice for pool in pools]
        dice = [EnteredDice(faces) for faces in share_faces(body.faces, counts)]
    terms = Terms(command.game, command.difficulty, command.action)
    return _roll(terms, *map(game.throw, pools, dice))


def command_contest(typed: str) -> Contest:
    command = commands.read(typed)
    sides = map(GAMES[command.game].contender, _command_pools(command))
    return Contest(Terms(command.game, command.difficulty), *sides)
