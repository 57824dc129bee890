"""Waiting for events. Between reads a listener holds no connection and no thread."""

import asyncio
import time
from collections.abc import AsyncGenerator

from tensided.campaign.log.reading import EventPage, Wanted, read
from tensided.campaign.paging import Items
from tensided.core.refusals import Refusal, Unavailable
from tensided.store.database import TooSlow
from tensided.store.shared_reads import NothingNew
from tensided.store.store import Store
from tensided.store.transaction import Caller

# Proxies close a connection that has been silent for a minute.
_PING_SECONDS = 15
_RETRY_SECONDS = 1


async def poll(store: Store, caller: Caller, wanted: Wanted, seconds: float) -> EventPage:
    deadline = time.monotonic() + seconds
    with store.notifier.listening(caller.campaign_id) as listener:
        # Alone at first, since a shared read looks no further than `limit` events, seen or not.
        page, revision = await store.read(caller, lambda tx: (read(tx.state, wanted), tx.revision))
        while (
            not (page.items or store.notifier.closed) and (left := deadline - time.monotonic()) > 0
        ):
            wanted = wanted._replace(after=page.last_seq)
            moved = None if page.more else listener.moves_past(revision, left)
            try:
                page, revision = await store.read_log(caller, wanted, moved)
            except NothingNew:
                break
        return page


async def follow(store: Store, caller: Caller, wanted: Wanted) -> AsyncGenerator[EventPage]:
    """Pages of events, and an empty one now and then. Only the first read can be refused."""
    with store.notifier.listening(caller.campaign_id) as listener:
        page, revision = await store.read_log(caller, wanted)
        yield page
        # Counted from the last thing sent, since hidden events wake a listener and send nothing.
        ping_at = time.monotonic() + _PING_SECONDS
        while not store.notifier.closed:
            page, wanted = page._replace(items=Items()), wanted._replace(after=page.last_seq)
            moved = None if page.more else listener.moves_past(revision, ping_at - time.monotonic())
            try:
                page, revision = await store.read_log(caller, wanted, moved)
            except NothingNew:
                pass
            except TooSlow:
                # Trying the same read again would only add to the load. The client resumes.
                return
            except Unavailable:
                page = page._replace(more=True)
                await asyncio.sleep(_RETRY_SECONDS)
            except Refusal:
                # The token, its member, its right to act as another, or the campaign is gone.
                return
            if page.items or time.monotonic() >= ping_at:
                yield page
                ping_at = time.monotonic() + _PING_SECONDS
