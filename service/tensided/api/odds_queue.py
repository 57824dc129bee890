"""Works out odds: small ones at once, large ones on a thread at which callers take turns."""

import asyncio
from collections import Counter
from functools import partial

from pydantic_core import to_json
from starlette.responses import Response

from tensided.campaign.rolls.odds import Contest
from tensided.core.refusals import Unavailable
from tensided.store.fair_pool import FairPool

_DICE_AT_ONCE = 40
_QUEUE_FOR_EACH = 64


def _answer(contest: Contest) -> Response:
    return Response(to_json(contest.odds()), media_type="application/json")


class OddsQueue:
    def __init__(self) -> None:
        self._thread = FairPool(1, "tensided-odds")
        self._waiting: Counter[str] = Counter()

    async def answer(self, contest: Contest, asker: str) -> Response:
        """`asker` is a campaign or an address. Each has a queue of its own."""
        if contest.dice <= _DICE_AT_ONCE:
            return _answer(contest)
        if self._waiting[asker] >= _QUEUE_FOR_EACH:
            raise Unavailable("Too many large odds are being worked out: try again.")
        self._waiting[asker] += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(asker, partial(_answer, contest)))
        finally:
            self._waiting -= Counter([asker])
