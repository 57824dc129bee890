"""Lets long work on a thread stop when nobody waits for it, and give way to short work."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

# A job that has had the processor for this long is long work.
_SHORT_SECONDS = 0.005
# Nobody gives way to a job that is older than this, as it is waiting for something else.
_STALE_SECONDS = 0.2
# For this long after long work, all of a campaign's work counts as long from its start.
_BUSY_SECONDS = 0.5
# After a pause of this length, long work runs for at least this long, whoever is waiting.
_PAUSE_SECONDS = 0.01
_RUN_SECONDS = 0.002


class Abandoned(Exception):
    """The client has gone, or has been told that its request failed."""


class Workload:
    """All of a process's jobs. Any thread may use it."""

    def __init__(self) -> None:
        self.unanswered: set[Job] = set()
        # When each busy campaign last did long work. It is replaced whole, so it needs no lock.
        self._long_work_at: dict[str, float] = {}
        self._alone = threading.Lock()

    def _busy_campaigns(self) -> dict[str, float]:
        since = time.monotonic() - _BUSY_SECONDS
        return {name: at for name, at in self._long_work_at.items() if at > since}

    def note_long_work(self, campaign_id: str) -> None:
        self._long_work_at = self._busy_campaigns() | {campaign_id: time.monotonic()}

    def is_busy(self, campaign_id: str) -> bool:
        at = self._long_work_at.get(campaign_id)
        return at is not None and at > time.monotonic() - _BUSY_SECONDS

    def quiet_campaigns_wait(self) -> bool:
        busy, since = self._busy_campaigns(), time.monotonic() - _STALE_SECONDS
        return any(
            job.began > since and job.campaign_id not in busy for job in self.unanswered.copy()
        )

    @contextmanager
    def one_at_a_time(self, campaign_id: str) -> Iterator[None]:
        """Short jobs end sooner in a row than side by side, passing the interpreter to and fro.

        Nobody waits for long work here.
        """
        has_turn = not self.is_busy(campaign_id) and self._alone.acquire(timeout=_SHORT_SECONDS)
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
            self.look_again_at = time.monotonic() + _SHORT_SECONDS

    def give_way(self) -> None:
        """Threads share one interpreter, and a short request needs it dozens of times. Beside a
        busy thread it would wait each time, and take several times as long."""
        now = time.monotonic()
        if self.holds_lock or now < self.look_again_at:
            return
        workload = self.workload
        if time.thread_time() > self.started_at + _SHORT_SECONDS:
            workload.note_long_work(self.campaign_id)
        while workload.is_busy(self.campaign_id) and workload.quiet_campaigns_wait():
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
