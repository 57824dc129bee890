"""Lets a transaction on a thread find out that nobody is waiting for it any more."""

import socket
from contextvars import ContextVar
from dataclasses import dataclass


class Abandoned(Exception):
    """The client has gone, or has been told that its request failed."""


@dataclass(slots=True)
class Job:
    abandoned: bool = False
    # Its connection to PostgreSQL, while it has one.
    connection: socket.socket | None = None


current: ContextVar[Job | None] = ContextVar("job", default=None)


def stop_if_abandoned() -> None:
    """Call this between steps of long work."""
    if (job := current.get()) and job.abandoned:
        raise Abandoned
