"""Lets long work on a thread stop when nobody waits for it, and give way to short work."""

import socket
import time
from contextvars import ContextVar
from dataclasses import dataclass, field

# A request that is older than this is long work.
_SHORT_SECONDS = 0.01
# Long work pauses for this long at most, and then runs for at least this long.
_PAUSE_SECONDS = 0.008
_RUN_SECONDS = 0.002


class Abandoned(Exception):
    """The client has gone, or has been told that its request failed."""


@dataclass(slots=True, eq=False)
class Job:
    campaign_id: str
    # Every job of the process that has been asked for and has not been answered yet.
    unanswered: set["Job"]
    began: float = field(default_factory=time.monotonic)
    resumed: float = 0
    abandoned: bool = False
    # While it holds what other campaigns wait for, a pause would only delay them.
    holds_lock: bool = False
    # Its connection to PostgreSQL, while it has one.
    connection: socket.socket | None = None

    def _others_are_short(self) -> bool:
        since = time.monotonic() - _SHORT_SECONDS
        return any(
            each.began > since and each.campaign_id != self.campaign_id
            for each in self.unanswered.copy()
        )

    def give_way(self) -> None:
        """Threads share one interpreter, and a short request needs it dozens of times. Beside a
        busy thread it would wait each time, and take several times as long."""
        now = time.monotonic()
        if self.holds_lock or now < max(self.began + _SHORT_SECONDS, self.resumed + _RUN_SECONDS):
            return
        while self._others_are_short() and time.monotonic() < now + _PAUSE_SECONDS:
            time.sleep(0.001)
            self.resumed = time.monotonic()


current: ContextVar[Job | None] = ContextVar("job", default=None)


def checkpoint() -> None:
    """Call this between the steps of work that may be long."""
    if job := current.get():
        job.give_way()
        if job.abandoned:
            raise Abandoned
