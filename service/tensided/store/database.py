"""Runs transactions off the event loop, and turns a database that is down into `unavailable`."""

import asyncio
import logging
import math
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar
from weakref import WeakSet

from sqlalchemy import URL, Connection, Engine, event, select
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from tensided.core.refusals import Unavailable
from tensided.store import engine
from tensided.store.tables import campaigns

T = TypeVar("T")
Work = Callable[[Connection], T]

TIMEOUT_SECONDS = engine.LOCK_SECONDS + 1
_PROBE_SECONDS = 2
_READERS = 4
_QUIET_SECONDS = 5
_PROBE = select(campaigns.c.id).limit(1)
# What PostgreSQL says to a write while it is a standby, as in a failover.
_READ_ONLY = "25006"

log = logging.getLogger("tensided")


def _unavailable() -> Unavailable:
    return Unavailable("The database is not answering. Try again, with the same Idempotency-Key.")


def _is_outage(error: DBAPIError) -> bool:
    return (
        isinstance(error, OperationalError | InterfaceError)
        or error.connection_invalidated
        or getattr(error.orig, "sqlstate", None) == _READ_ONLY
    )


class _Sockets:
    """The sockets to PostgreSQL. If it freezes they stay open, and a thread would wait for ever."""

    def __init__(self, database: Engine) -> None:
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._lock = threading.Lock()
        if database.dialect.name == "postgresql":
            event.listen(database, "connect", self._add, insert=True)
            event.listen(database, "close", self._forget)

    def _add(self, connection: Any, record: Any) -> None:
        # A duplicate, since the driver's own descriptor may be closed and reused at any moment.
        record.info["socket"] = copy = socket.socket(fileno=socket.dup(connection.fileno()))
        with self._lock:
            self._sockets.add(copy)

    def _forget(self, _connection: Any, record: Any) -> None:
        with self._lock:
            if copy := record.info.pop("socket", None):
                copy.close()

    def shut_down(self) -> None:
        with self._lock:
            for each in self._sockets:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)


class Database:
    def __init__(self, url: URL) -> None:
        self.engine = engine.open_engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._sockets = _Sockets(self.engine)
        # SQLite has one writer at a time, and a queue is fairer than its sleep-and-retry.
        writers = 1 if self.is_sqlite else engine.CONNECTIONS - _READERS
        self._writers = ThreadPoolExecutor(writers, "tensided-write")
        self._readers = ThreadPoolExecutor(_READERS, "tensided-read")
        self._prober = ThreadPoolExecutor(1, "tensided-probe")
        self._probing: asyncio.Task[bool] | None = None
        # After a failure, requests share one short probe rather than each wait out its timeout.
        self._failed_lately = False
        self._reported_at = -math.inf

    async def read(self, work: Work[T]) -> T:
        if self._failed_lately:
            await self.check()
        return await self._run(self._readers, work, TIMEOUT_SECONDS)

    async def write(self, work: Work[T]) -> T:
        """Returns only once the commit has succeeded."""
        if self._failed_lately:
            await self.check()
        return await self._run(self._writers, work, TIMEOUT_SECONDS)

    async def read_at_length(self, work: Work[T]) -> T:
        """One snapshot on a thread of its own, for as long as the database answers."""
        if self._failed_lately:
            await self.check()
        reading = asyncio.ensure_future(asyncio.to_thread(self._transact, work, False))
        while not (await asyncio.wait([reading], timeout=TIMEOUT_SECONDS))[0]:
            # If the database has frozen, this closes its sockets and so ends the read.
            with suppress(Unavailable):
                await self.check()
        return reading.result()

    async def check(self) -> None:
        """Refuses unless the database answers now."""
        if self._probing is None or self._probing.done():
            self._probing = asyncio.create_task(self._probe())
        if not await asyncio.shield(self._probing):
            raise _unavailable()

    async def _probe(self) -> bool:
        try:
            await self._run(self._prober, lambda each: each.execute(_PROBE).all(), _PROBE_SECONDS)
        except Unavailable as refusal:
            if isinstance(refusal.__cause__, TimeoutError):
                self._sockets.shut_down()
            return False
        self._failed_lately = False
        return True

    async def _run(self, threads: ThreadPoolExecutor, work: Work[T], seconds: float) -> T:
        write, deadline = threads is self._writers, time.monotonic() + seconds

        def in_time(connection: Connection) -> T:
            result = work(connection)
            # The caller is about to be told that this failed, so it must not commit.
            if write and time.monotonic() > deadline - 0.5:
                raise _unavailable()
            return result

        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(seconds):
                return await loop.run_in_executor(threads, self._transact, in_time, write)
        except TimeoutError as error:
            self.report_outage(f"no answer in {seconds} s")
            raise _unavailable() from error

    def _transact(self, work: Work[T], write: bool) -> T:
        try:
            with engine.transaction(self.engine, write=write) as connection:
                return work(connection)
        except DBAPIError as error:
            if not _is_outage(error):
                raise
            self.report_outage(engine.cause(error))
            raise _unavailable() from None

    def report_outage(self, cause: str) -> None:
        self._failed_lately = True
        if time.monotonic() - self._reported_at > _QUIET_SECONDS:
            self._reported_at = time.monotonic()
            log.warning("The database is unavailable: %s", cause)

    def close(self) -> None:
        for threads in (self._writers, self._readers, self._prober):
            threads.shutdown(wait=False, cancel_futures=True)
        self.engine.dispose()
        # Python does not exit while one of those threads is waiting.
        self._sockets.shut_down()
