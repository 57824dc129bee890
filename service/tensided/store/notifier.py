"""Wakes this process's listeners. It carries no events: each reads its own from the log."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from tensided.wire.paging import LAST_SEQ

# Stands for a revision that cannot be known, and so wakes whatever has been read.
UNKNOWN = LAST_SEQ


class Listener:
    def __init__(self) -> None:
        self._latest = 0
        self._changed = asyncio.Event()

    def notify(self, revision: int) -> None:
        if revision > self._latest:
            self._latest = revision
            self._changed.set()

    async def wait_past(self, revision: int, seconds: float) -> bool:
        """Waits until the campaign has moved past `revision`, and says whether it has."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._latest <= revision:
                    self._changed.clear()
                    await self._changed.wait()
        moved, self._latest = self._latest > revision, 0
        return moved


class Notifier:
    def __init__(self) -> None:
        self.closed = False
        self._listeners: dict[str, set[Listener]] = {}

    def campaign_ids(self) -> list[str]:
        """Safe to call from another thread."""
        return list(self._listeners)

    def has_listeners(self, campaign_id: str) -> bool:
        """Safe to call from another thread."""
        return campaign_id in self._listeners

    @contextmanager
    def listening(self, campaign_id: str) -> Iterator[Listener]:
        """Enter this before the first read, so that no write falls between the two."""
        listener = Listener()
        self._listeners.setdefault(campaign_id, set()).add(listener)
        try:
            yield listener
        finally:
            self._listeners[campaign_id].remove(listener)
            if not self._listeners[campaign_id]:
                del self._listeners[campaign_id]

    def wake(self, revisions: Mapping[str, int]) -> None:
        for campaign_id, revision in revisions.items():
            for listener in self._listeners.get(campaign_id, ()):
                listener.notify(revision)

    def wake_all(self) -> None:
        self.wake(dict.fromkeys(self._listeners, UNKNOWN))

    def close(self) -> None:
        self.closed = True
        self.wake_all()
