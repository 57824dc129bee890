"""Lets long work stop when nobody waits for it, and give way to short work."""

import socket
import threading
import time
from collections.abc import Iterator
from concurrent import futures
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# A job that has had the processor for this long is long work, and its campaign is busy.
_LONG_SECONDS = 0.005
# Work shorter than this is not recorded.
_LEAST_WEIGHT = _LONG_SECONDS / 2
# Nobody gives way to a job that is older than this, as it is waiting for something else.
_STALE_SECONDS = 0.2
# How long a piece of work counts towards its campaign's weight.
_WEIGHT_SECONDS = 0.5
# After a pause of this length, long work runs for at least this long, whoever is waiting.
_PAUSE_SECONDS = 0.01
_RUN_SECONDS = 0.002


class Abandoned(Exception):
    """The client has gone, or has been told that its request failed."""


class _Work(NamedTuple):
    seconds: float
    counts_until: float


class Workload:
    """All of a process's jobs. Any thread may use it."""

    def __init__(self) -> None:
        self.unanswered: set[Job] = set()
        # Each campaign's longest recent work. It is replaced whole, so it needs no lock.
        self._longest: dict[str, _Work] = {}
        self._alone = threading.Lock()
        self._loop_runs_until = 0.0

    def _weight(self, campaign_id: str) -> float:
        """The processor time of its longest recent work."""
        work = self._longest.get(campaign_id)
        return work.seconds if work and work.counts_until > time.monotonic() else _LEAST_WEIGHT

    def note_work(self, campaign_id: str, seconds: float) -> None:
        if seconds > _LEAST_WEIGHT and seconds >= self._weight(campaign_id):
            now = time.monotonic()
            recent = {key: work for key, work in self._longest.items() if work.counts_until > now}
            self._longest = recent | {campaign_id: _Work(seconds, now + _WEIGHT_SECONDS)}

    def is_busy(self, campaign_id: str) -> bool:
        return self._weight(campaign_id) > _LONG_SECONDS

    def lighter_jobs(self, campaign_id: str) -> list["Job"]:
        """The jobs that a campaign gives way to: those of campaigns under half its weight.

        Weights are compared because on a slow machine even an ordinary roll is long work.
        """
        if not self.is_busy(campaign_id):
            return []
        half = self._weight(campaign_id) / 2
        jobs, since = self.unanswered.copy(), time.monotonic() - _STALE_SECONDS
        return [job for job in jobs if job.began > since and self._weight(job.campaign_id) < half]

    def pause_event_loop(self, campaign_id: str) -> None:
        """Call this between the steps of long work on the event loop.

        It blocks on purpose. A loop that never rests takes the interpreter straight back after
        each system call, and another campaign's thread would hardly get it.
        """
        began = time.monotonic()
        if began < self._loop_runs_until:
            return
        results = [job.result for job in self.lighter_jobs(campaign_id)]
        if running := [each for each in results if each and not each.done()]:
            futures.wait(running, _PAUSE_SECONDS, futures.FIRST_COMPLETED)
            now = time.monotonic()
            self._loop_runs_until = now + (now - began) * _RUN_SECONDS / _PAUSE_SECONDS

    @contextmanager
    def one_at_a_time(self, campaign_id: str) -> Iterator[None]:
        """Short jobs end sooner in a row than side by side, passing the interpreter to and fro.

        Nobody waits for long work here.
        """
        has_turn = not self.is_busy(campaign_id) and self._alone.acquire(timeout=_LONG_SECONDS)
        try:
            yield
        finally:
            if has_turn:
                self._alone.release()


@dataclass(slots=True, eq=False)
class Job:
    campaign_id: str
    workload: Workload
    began: float = field(default_factory=time.monotonic)
    # Its thread's processor time when it started there.
    started_at: float = 0
    look_again_at: float = 0
    result: futures.Future[Any] | None = None
    abandoned: bool = False
    # While it holds what other campaigns wait for, a pause would only delay them.
    holds_lock: bool = False
    # Its connection to PostgreSQL, while it has one.
    connection: socket.socket | None = None

    def start(self) -> None:
        """Call this on its thread."""
        current.set(self)
        self.started_at = time.thread_time()
        if not self.workload.is_busy(self.campaign_id):
            self.look_again_at = time.monotonic() + _LEAST_WEIGHT

    def give_way(self) -> None:
        """Threads share one interpreter, and a short request needs it dozens of times. Beside a
        busy thread it would wait each time, and take several times as long."""
        now = time.monotonic()
        if self.holds_lock or now < self.look_again_at:
            return
        self.workload.note_work(self.campaign_id, time.thread_time() - self.started_at)
        while self.workload.lighter_jobs(self.campaign_id):
            if time.monotonic() > now + _PAUSE_SECONDS:
                self.look_again_at = time.monotonic() + _RUN_SECONDS
                return
            time.sleep(0.001)


current: ContextVar[Job | None] = ContextVar("job", default=None)


def checkpoint() -> None:
    """Call this between the steps of work that may be long."""
    if job := current.get():
        job.give_way()
        if job.abandoned:
            raise Abandoned
