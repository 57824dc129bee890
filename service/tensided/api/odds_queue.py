"""Works out odds: small ones at once, large ones on a thread with a bounded queue."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from pydantic_core import to_json
from starlette.responses import Response

from tensided.campaign.rolls.odds import Contest
from tensided.core.refusals import Unavailable

_DICE_AT_ONCE = 40
_QUEUE = 64


def _answer(contest: Contest) -> Response:
    return Response(to_json(contest.odds()), media_type="application/json")


class OddsQueue:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "tensided-odds")
        self._waiting = 0

    async def answer(self, contest: Contest) -> Response:
        if contest.dice <= _DICE_AT_ONCE:
            return _answer(contest)
        if self._waiting >= _QUEUE:
            raise Unavailable("Too many large odds are being worked out: try again.")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, _answer, contest)
        finally:
            self._waiting -= 1
