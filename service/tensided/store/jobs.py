"""Lets long work on a thread stop when nobody waits for it, and give way to short work."""

import socket
import time
from contextvars import ContextVar
from dataclasses import dataclass, field

# A job that has had the processor for this long is long work.
_SHORT_SECONDS = 0.005
# Nobody gives way to a job that is older than this, as it is waiting for something else.
_STALE_SECONDS = 0.2
# Long work pauses for this long at most, and then runs for at least this long.
_PAUSE_SECONDS = 0.01
_RUN_SECONDS = 0.002


class Abandoned(Exception):
    """The client has gone, or has been told that its request failed."""


@dataclass(slots=True, eq=False)
class Job:
    campaign_id: str
    # Every job of the process that has been asked for and has not been answered yet.
    unanswered: set["Job"]
    began: float = field(default_factory=time.monotonic)
    # Its thread's processor time when it started there.
    started_at: float = 0
    look_again_at: float = 0
    is_long: bool = False
    abandoned: bool = False
    # While it holds what other campaigns wait for, a pause would only delay them.
    holds_lock: bool = False
    # Its connection to PostgreSQL, while it has one.
    connection: socket.socket | None = None

    def start(self) -> None:
        """Call this on its thread."""
        current.set(self)
        self.started_at = time.thread_time()
        self.look_again_at = time.monotonic() + _SHORT_SECONDS

    def _quiet_campaigns_wait(self) -> bool:
        unanswered, since = self.unanswered.copy(), time.monotonic() - _STALE_SECONDS
        busy = {each.campaign_id for each in unanswered if each.is_long}
        return any(each.began > since and each.campaign_id not in busy for each in unanswered)

    def give_way(self) -> None:
        """Threads share one interpreter, and a short request needs it dozens of times. Beside a
        busy thread it would wait each time, and take several times as long."""
        now = time.monotonic()
        if self.holds_lock or now < self.look_again_at:
            return
        self.is_long = self.is_long or time.thread_time() > self.started_at + _SHORT_SECONDS
        if self.is_long and self._quiet_campaigns_wait():
            while time.monotonic() < now + _PAUSE_SECONDS and self._quiet_campaigns_wait():
                time.sleep(0.001)
            self.look_again_at = time.monotonic() + _RUN_SECONDS


current: ContextVar[Job | None] = ContextVar("job", default=None)


def checkpoint() -> None:
    """Call this between the steps of work that may be long."""
    if job := current.get():
        job.give_way()
        if job.abandoned:
            raise Abandoned
