"""The routes for the log: a page, a long poll and a stream."""

import asyncio
from contextlib import aclosing
from typing import Annotated

from fastapi import Query
from fastapi.sse import KEEPALIVE_COMMENT, EventSourceResponse
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from tensided.api.callers import MemberCall
from tensided.api.routing import group
from tensided.campaign.log.reading import EventPage, Wanted
from tensided.core.refusals import Invalid
from tensided.store import feed
from tensided.wire.events import EventList, EventQuery, Seq, StreamQuery
from tensided.wire.reading import Reader

router = group("events")

_STREAM_BATCH = 100
_SEQ: Reader[int] = Reader(Seq)
_HEADERS = [
    (b"content-type", EventSourceResponse.media_type.encode()),
    # nginx would otherwise hold events back until it had a buffer full.
    (b"x-accel-buffering", b"no"),
]


def _frames(page: EventPage) -> bytes:
    pairs = zip(page.items, page.items.encoded, strict=True)
    frames = [b"data: %s\nid: %d\n\n" % (data, event["seq"]) for event, data in pairs]
    return b"".join(frames) or KEEPALIVE_COMMENT


class _Stream(Response):
    """Starts only after its first read, so that a refusal is still a problem document."""

    def __init__(self, call: MemberCall, wanted: Wanted) -> None:
        self.status_code, self.raw_headers = 200, list(_HEADERS)
        self._call = call
        self._batches = feed.follow(call.services.store, call.caller, wanted)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._call.services.rate_limits.stream(self._call.caller.token_hash):
            async with aclosing(self._batches):
                first = await anext(self._batches)
                await send(
                    {"type": "http.response.start", "status": 200, "headers": self.raw_headers}
                )
                sending = asyncio.create_task(self._send_batches(first, send))
                disconnected = asyncio.create_task(self._until_disconnected(receive))
                try:
                    await asyncio.wait([sending, disconnected], return_when=asyncio.FIRST_COMPLETED)
                finally:
                    disconnected.cancel()
                    sending.cancel()
                    await asyncio.wait([sending])
                await send({"type": "http.response.body"})
                if not sending.cancelled():
                    sending.result()

    async def _until_disconnected(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    async def _send_batches(self, batch: EventPage | None, send: Send) -> None:
        while batch is not None:
            # This waits for a slow listener, so no more than one batch is ever held for it.
            await send({"type": "http.response.body", "body": _frames(batch), "more_body": True})
            batch = await anext(self._batches, None)


@router.get("/events")
async def list_events(call: MemberCall, query: Annotated[EventQuery, Query()]) -> EventList:
    """Read the log, oldest first, or wait for its next event."""
    wanted = Wanted(query.after, query.limit, query.character_id, query.can)
    page = await feed.poll(call.services.store, call.caller, wanted, query.wait)
    found: EventList = {"items": page.items, "last_seq": page.last_seq}
    if page.more:
        found["more"] = True
    return found


@router.get("/events/stream", response_class=EventSourceResponse)
async def stream_events(call: MemberCall, query: Annotated[StreamQuery, Query()]) -> Response:
    """Follow the log as Server-Sent Events.

    Each message's `data` is an Event and its `id` is the `seq`. Resume with `Last-Event-ID`.
    """
    after = query.after
    if last := call.headers.get("last-event-id"):
        try:
            after = _SEQ.read(last)
        except Invalid:
            raise Invalid("`Last-Event-ID` must be the `id` of an event.") from None
    return _Stream(
        call, Wanted(after, _STREAM_BATCH, query.character_id, query.can, is_stream=True)
    )
