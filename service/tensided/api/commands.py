"""The routes that take a chat command in a campaign."""

from starlette.responses import Response

from tensided import stateless_commands
from tensided.api.callers import MemberCall
from tensided.api.routing import group, refuses
from tensided.campaign.commands import rolling
from tensided.core.refusals import AgainstRules, LimitReached, NotEnough, WrongState
from tensided.wire.commands import (
    CompletionList,
    CompletionRequest,
    NewCommandRoll,
)
from tensided.wire.odds import Odds
from tensided.wire.rolls import Roll

router = group("rolls")

_PAYING = (AgainstRules, NotEnough, LimitReached, WrongState)


@router.post("/rolls/command", status_code=201)
@refuses(*_PAYING)
async def roll_command(call: MemberCall, body: NewCommandRoll) -> Roll:
    """Roll and store what someone typed in chat."""
    return await call.write(rolling.roll, body, stateless_commands.NOTATIONS)


@router.post("/rolls/command/preview", response_model=Odds)
@refuses(*_PAYING)
async def preview_command(call: MemberCall, body: NewCommandRoll) -> Response:
    """Get the odds of a command without rolling it."""
    return await call.answer_odds(await call.read(rolling.preview, body))


@router.post("/rolls/command/complete")
async def complete_command(call: MemberCall, body: CompletionRequest) -> CompletionList:
    """List ways to finish a command that is being typed, or examples for an empty one."""
    return await call.read(rolling.complete, body)
