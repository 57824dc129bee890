"""A pool of threads at which campaigns take turns."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


class FairPool:
    """Each key has a queue of its own, and one thread at most.

    After each job the key goes to the back of the line. So a job waits for one job of each busy
    key, however many those keys have queued.
    """

    def __init__(self, threads: int, name: str) -> None:
        self._threads = ThreadPoolExecutor(threads, name)
        self._lock = threading.Lock()
        # A key is here for as long as it is in the line or on a thread.
        self._queues: dict[str, deque[tuple[Future[Any], Callable[[], Any]]]] = {}

    def submit(self, key: str, job: Callable[[], T]) -> Future[T]:
        """A job whose future is cancelled while it waits is never run."""
        future: Future[T] = Future()
        with self._lock:
            if key not in self._queues:
                self._threads.submit(self._take_turn, key)
            self._queues.setdefault(key, deque()).append((future, job))
        return future

    def _take_turn(self, key: str) -> None:
        with self._lock:
            future, job = self._queues[key].popleft()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except BaseException as error:
                future.set_exception(error)
        # Submitting fails once the pool has been closed.
        with self._lock, suppress(RuntimeError):
            if self._queues[key]:
                self._threads.submit(self._take_turn, key)
            else:
                del self._queues[key]

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
