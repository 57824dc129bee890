"""The routes that need no account."""

from starlette.responses import Response

from tensided import stateless, stateless_commands
from tensided.api.callers import Call, ProbeCall
from tensided.api.routing import group, refuses
from tensided.core import names
from tensided.core.refusals import AgainstRules, LimitReached, NotFound, Unavailable
from tensided.games.registry import GAMES
from tensided.games.totals import improve as improving
from tensided.wire.base import Shape
from tensided.wire.commands import CommandOddsRequest, CommandRequest
from tensided.wire.guides import GameGuide, GameList
from tensided.wire.odds import Odds
from tensided.wire.requests import (
    ImproveOddsRequest,
    ImproveRequest,
    OddsRequest,
    OpposedOddsRequest,
    OpposedRequest,
    ResolveRequest,
)
from tensided.wire.rolls import Roll

router = group("stateless")


class Health(Shape):
    status: str


@router.post("/resolve/pool", operation_id="resolve_pool")
@router.post("/resolve")
@refuses(AgainstRules)
async def resolve(body: ResolveRequest) -> Roll:
    """Roll a pool, against a Difficulty if there is one."""
    return stateless.resolve(body)


@router.post("/resolve/opposed")
@refuses(AgainstRules, LimitReached)
async def resolve_opposed(body: OpposedRequest) -> Roll:
    """Roll one pool against another, or against several."""
    return stateless.resolve_opposed(body)


@router.post("/resolve/improve")
@refuses(AgainstRules, LimitReached)
async def improve(body: ImproveRequest) -> Roll:
    """Spend a Hero Point, Drama Trait or Progression Token on a roll.

    This route keeps no count and trusts its caller. A table that needs proof uses stored rolls.
    """
    return improving.improve(body)


@router.post("/odds", response_model=Odds)
@refuses(AgainstRules, Unavailable)
async def odds(call: Call, body: OddsRequest) -> Response:
    """Get a pool's exact odds."""
    return await call.answer_odds(stateless.contest(body))


@router.post("/odds/opposed", response_model=Odds)
@refuses(AgainstRules, LimitReached, Unavailable)
async def odds_opposed(call: Call, body: OpposedOddsRequest) -> Response:
    """Get the exact odds of one pool against another, or against several."""
    return await call.answer_odds(stateless.opposed_contest(body))


@router.post("/odds/improve", response_model=Odds)
@refuses(AgainstRules, LimitReached, Unavailable)
async def odds_improve(call: Call, body: ImproveOddsRequest) -> Response:
    """Get the actor's exact odds after a spend by either side."""
    return await call.answer_odds(improving.contest(body))


@router.post("/resolve/command")
@refuses(AgainstRules)
async def resolve_command(body: CommandRequest) -> Roll:
    """Roll what someone typed in chat."""
    return stateless_commands.resolve(body)


@router.post("/odds/command", response_model=Odds)
@refuses(AgainstRules, Unavailable)
async def odds_command(call: Call, body: CommandOddsRequest) -> Response:
    """Get the exact odds of what someone typed in chat."""
    return await call.answer_odds(stateless_commands.contest(body))


@router.get("/games")
async def list_games() -> GameList:
    """List both games' names and ranges."""
    return {"items": [game.guide for game in GAMES.values()]}


@router.get("/games/{game}")
@refuses(NotFound)
async def get_game(game: str) -> GameGuide:
    """Get one game's names and ranges."""
    if (found := GAMES.get(names.key(game))) is None:
        raise NotFound(f"The games are {' and '.join(GAMES)}, not {names.quoted(game)}.")
    return found.guide


@router.get("/health")
async def health(call: ProbeCall) -> Health:
    """Check that the process answers."""
    return {"status": "ok"}


@router.get("/ready")
@refuses(Unavailable)
async def ready(call: ProbeCall) -> Health:
    """Check that the database answers."""
    await call.services.store.database.check()
    return {"status": "ok"}
