"""Wakes this process's listeners. It carries no events: each reads its own from the log."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from tensided.wire.paging import LAST_SEQ

# Stands for a revision that cannot be known, and so wakes whatever has been read.
UNKNOWN = LAST_SEQ


class Listener:
    def __init__(self) -> None:
        # The newest revision that it has heard of since it last said that the campaign had moved.
        self._latest = 0
        self._known = 0
        self._moved: asyncio.Future[bool] | None = None

    def notify(self, revision: int) -> None:
        self._latest = max(self._latest, revision)
        self._check()

    def _check(self) -> None:
        if self._moved and not self._moved.done() and self._latest > self._known:
            self._latest = 0
            self._moved.set_result(True)

    def moves_past(self, revision: int, seconds: float) -> asyncio.Future[bool]:
        """Becomes true once the campaign is past `revision`, or false after `seconds`."""
        loop = asyncio.get_running_loop()
        moved: asyncio.Future[bool] = loop.create_future()
        timer = loop.call_later(seconds, lambda: None if moved.done() else moved.set_result(False))
        moved.add_done_callback(lambda _: timer.cancel())
        self._known, self._moved = revision, moved
        self._check()
        return moved

    def stop(self) -> None:
        if self._moved:
            self._moved.cancel()


class Notifier:
    def __init__(self) -> None:
        self.closed = False
        self._listeners: dict[str, set[Listener]] = {}

    def campaign_ids(self) -> list[str]:
        """Safe to call from another thread."""
        return list(self._listeners)

    def count_listeners(self, campaign_id: str) -> int:
        """Safe to call from another thread."""
        return len(self._listeners.get(campaign_id, ()))

    @contextmanager
    def listening(self, campaign_id: str) -> Iterator[Listener]:
        """Enter this before the first read, so that no write falls between the two."""
        listener = Listener()
        self._listeners.setdefault(campaign_id, set()).add(listener)
        try:
            yield listener
        finally:
            listener.stop()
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
