"""Answers the requests that need no account and no database."""

from collections.abc import Sequence

from tensided.campaign.game import Game
from tensided.campaign.house_rules import read_rules
from tensided.campaign.rolls.odds import Contender, Contest
from tensided.campaign.rolls.records import BareRoll, Side
from tensided.campaign.rolls.results import show_stateless
from tensided.core.dice import Dice, entered_or, seeded_or_random
from tensided.core.house_rules import Rules
from tensided.core.refusals import within
from tensided.core.throws import Source
from tensided.games.registry import GAMES
from tensided.wire.pools import Pool
from tensided.wire.requests import (
    OddsRequest,
    OpposedOddsRequest,
    OpposedRequest,
    ResolveRequest,
)
from tensided.wire.rolls import Roll


def _begin(body: OddsRequest | OpposedOddsRequest | OpposedRequest) -> tuple[Game, BareRoll]:
    """The game, and the roll before it has any side."""
    game = GAMES[body.game]
    body.check_game(game.name)
    return game, BareRoll(
        action=body.action,
        difficulty=body.difficulty if isinstance(body, OddsRequest) else None,
        rules=read_rules(game, body.rules),
        sides=[],
        extras=game.dice.read_terms(body),
    )


def _sources(game: Game, pool: Pool, rules: Rules, at: str) -> list[Source]:
    with within(at):
        pool.check_game(game.name)
        sources = game.dice.read_pool(pool, rules)
        game.dice.check_pool(sources, rules)
    return sources


def _throw(game: Game, roll: BareRoll, sources: list[Source], dice: Dice) -> None:
    """Adds the next side: the actor first, and then each opponent."""
    side = Side("opponent", len(roll.sides) - 1) if roll.sides else Side("actor")
    side.throw = game.dice.throw(sources, dice, roll.rules)
    roll.sides.append(side)


def _contest(game: Game, roll: BareRoll, pools: Sequence[list[Source]]) -> Contest:
    actor, *opponents = [Contender.before(game, sources, roll.rules) for sources in pools]
    return Contest(game, roll, actor, opponents)


def resolve(body: ResolveRequest) -> Roll:
    game, roll = _begin(body)
    sources = _sources(game, body.pool, roll.rules, "/pool")
    _throw(game, roll, sources, entered_or(body.faces, seeded_or_random(body.seed)))
    return show_stateless(game, roll)


def contest(body: OddsRequest) -> Contest:
    game, roll = _begin(body)
    return _contest(game, roll, [_sources(game, body.pool, roll.rules, "/pool")])


def _opposed_pools(
    game: Game, rules: Rules, body: OpposedRequest | OpposedOddsRequest
) -> list[list[Source]]:
    actor = _sources(game, body.actor.pool, rules, "/actor/pool")
    opponent = _sources(game, body.opponent.pool, rules, "/opponent/pool")
    with within("/opponent/pool"):
        game.dice.check_answer(actor, body.opponent.pool)
    return [actor, opponent]


def resolve_opposed(body: OpposedRequest) -> Roll:
    game, roll = _begin(body)
    dice, given = seeded_or_random(body.seed), {"/actor": body.actor, "/opponent": body.opponent}
    for at, sources in zip(given, _opposed_pools(game, roll.rules, body), strict=True):
        with within(at):
            _throw(game, roll, sources, entered_or(given[at].faces, dice))
    return show_stateless(game, roll)


def opposed_contest(body: OpposedOddsRequest) -> Contest:
    game, roll = _begin(body)
    return _contest(game, roll, _opposed_pools(game, roll.rules, body))
