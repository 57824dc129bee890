"""Waiting for events. Between reads a listener holds no connection and no thread."""

import asyncio
import time
from collections.abc import AsyncGenerator
from typing import NamedTuple

from tensided.campaign.log import reading
from tensided.core.refusals import Refusal, Unavailable
from tensided.store.store import Store
from tensided.store.transaction import Caller
from tensided.wire.events import Event, EventList, EventQuery

# Proxies close a connection that has been silent for a minute.
_PING_SECONDS = 15
_RETRY_SECONDS = 1
_STREAM_BATCH = 100


class _Batch(NamedTuple):
    items: list[Event]
    last_seq: int
    more: bool
    revision: int


async def _read(
    store: Store, caller: Caller, after: int | None, limit: int, character_id: str | None
) -> _Batch:
    return await store.read(
        caller, lambda tx: _Batch(*reading.read(tx.state, after, limit, character_id), tx.revision)
    )


async def poll(store: Store, caller: Caller, query: EventQuery) -> EventList:
    deadline, after = time.monotonic() + query.wait, query.after
    with store.notifier.listening(caller.campaign_id) as listener:
        while True:
            batch = await _read(store, caller, after, query.limit, query.character_id)
            after, left = batch.last_seq, deadline - time.monotonic()
            if batch.items or left <= 0 or store.notifier.closed:
                break
            if not (batch.more or await listener.wait_past(batch.revision, left)):
                break
    found: EventList = {"items": batch.items, "last_seq": batch.last_seq}
    if batch.more:
        found["more"] = True
    return found


async def follow(
    store: Store, caller: Caller, after: int | None, character_id: str | None
) -> AsyncGenerator[list[Event]]:
    """Batches of events, and an empty one now and then. Only the first read can be refused."""
    with store.notifier.listening(caller.campaign_id) as listener:
        batch = await _read(store, caller, after, _STREAM_BATCH, character_id)
        yield batch.items
        # Counted from the last thing sent, since hidden events wake a listener and send nothing.
        ping_at = time.monotonic() + _PING_SECONDS
        while not store.notifier.closed:
            items: list[Event] = []
            if batch.more or await listener.wait_past(batch.revision, ping_at - time.monotonic()):
                try:
                    batch = await _read(store, caller, batch.last_seq, _STREAM_BATCH, character_id)
                    items = batch.items
                except Unavailable:
                    batch = batch._replace(more=True)
                    await asyncio.sleep(_RETRY_SECONDS)
                except Refusal:
                    # The token, its member, its right to act as another, or the campaign is gone.
                    return
            if items or time.monotonic() >= ping_at:
                yield items
                ping_at = time.monotonic() + _PING_SECONDS
