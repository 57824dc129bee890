"""Answers the requests that need no account and no database."""

from collections.abc import Mapping, Sequence

from tensided.campaign.game import Game
from tensided.campaign.house_rules import read_rules
from tensided.campaign.rolls.odds import Contender, Contest
from tensided.campaign.rolls.records import BareRoll
from tensided.campaign.rolls.results import show_stateless
from tensided.core.dice import Dice, entered_or, seeded_or_random
from tensided.core.house_rules import Rules
from tensided.core.refusals import Invalid, within
from tensided.core.throws import Source, check_dice_in_roll
from tensided.games.registry import GAMES
from tensided.wire.pools import Pool
from tensided.wire.requests import (
    OddsRequest,
    OddsSide,
    OpposedOddsRequest,
    OpposedRequest,
    ResolveRequest,
)
from tensided.wire.rolls import Roll
from tensided.wire.sides import by_pointer


def _begin(body: OddsRequest | OpposedOddsRequest | OpposedRequest) -> tuple[Game, BareRoll]:
    """The game, and the roll before it has any side."""
    game = GAMES[body.game]
    body.check_game(game.name)
    return game, BareRoll(
        action=body.action,
        difficulty=vars(body).get("difficulty"),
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
    roll.add_side().throw = game.dice.throw(sources, dice, roll.rules)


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


def _opposed_pools(game: Game, roll: BareRoll, given: Mapping[str, OddsSide]) -> list[list[Source]]:
    if len(given) == 1:
        raise Invalid("`opponent` is required, or else `opponents`.", "/opponent")
    roll.lists_opponents = "/opponent" not in given
    pools = [_sources(game, side.pool, roll.rules, f"{at}/pool") for at, side in given.items()]
    for at, side in list(given.items())[1:]:
        with within(f"{at}/pool"):
            game.dice.check_answer(pools[0], side.pool)
    with within("/opponents"):
        check_dice_in_roll(sum(game.dice.prospect(pool, roll.rules).dice for pool in pools))
    return pools


def resolve_opposed(body: OpposedRequest) -> Roll:
    game, roll = _begin(body)
    dice, given = seeded_or_random(body.seed), by_pointer(body.actor, body.opponent, body.opponents)
    for at, sources in zip(given, _opposed_pools(game, roll, given), strict=True):
        with within(at):
            _throw(game, roll, sources, entered_or(given[at].faces, dice))
    return show_stateless(game, roll)


def opposed_contest(body: OpposedOddsRequest) -> Contest:
    game, roll = _begin(body)
    given = by_pointer(body.actor, body.opponent, body.opponents)
    return _contest(game, roll, _opposed_pools(game, roll, given))
