"""Runs transactions on threads, at which campaigns take turns."""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import TypeVar

from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from tensided.core.refusals import Unavailable
from tensided.store import engine, jobs, switching
from tensided.store.fair_pool import FairPool
from tensided.store.health import Health, outage

T = TypeVar("T")
Work = Callable[[Connection], T]
# Says whether the client has disconnected.
IsGone = Callable[[], Awaitable[bool]]

# Work that belongs to no open campaign, such as an import, takes its turns under this name.
_NO_CAMPAIGN = ""
_READERS = 4
_LONG_READERS = 2
_SQLITE_WRITERS = 3
# While a request waits: how often to look for its client, and how often to probe the database.
_TICK_SECONDS = 0.25
_PROBE_EVERY_SECONDS = 4
_GIVE_UP_SECONDS = 20

log = logging.getLogger("tensided")


class TooSlow(Unavailable):
    """The database answers, but this work has taken too long."""


class Database:
    def __init__(self, url: URL) -> None:
        self.engine = engine.open_engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.health = Health(self.engine)
        # Counts the times that PostgreSQL was found to be a standby.
        self.failovers = 0
        self.workload = jobs.Workload()
        # SQLite has one writer at a time, and waiting here is fairer than its sleep-and-retry.
        self._write_lock = threading.Lock() if self.is_sqlite else nullcontext()
        writers = _SQLITE_WRITERS if self.is_sqlite else engine.CONNECTIONS - _READERS
        # A campaign gets one thread of each pool. Its writes would only wait for its lock, and
        # each of its reads would take a share of the one interpreter from everybody else.
        self._writers = FairPool(writers, "tensided-write")
        self._readers = FairPool(_READERS, "tensided-read")
        self._long_readers = FairPool(_LONG_READERS, "tensided-export")

    async def read(
        self, work: Work[T], campaign_id: str = _NO_CAMPAIGN, is_gone: IsGone | None = None
    ) -> T:
        return await self._run(self._readers, self._reading(work), campaign_id, is_gone)

    async def read_at_length(
        self, work: Work[T], campaign_id: str = _NO_CAMPAIGN, is_gone: IsGone | None = None
    ) -> T:
        """One snapshot, for as long as the database answers and the client waits."""
        reading = self._reading(work)
        return await self._run(self._long_readers, reading, campaign_id, is_gone, math.inf)

    async def write(self, work: Work[T], campaign_id: str = _NO_CAMPAIGN) -> T:
        """Returns only once the commit has succeeded."""
        return await self._run(self._writers, self._writing(work), campaign_id)

    async def prepare_and_write(self, prepare: Work[Work[T]], campaign_id: str) -> T:
        """`prepare` only reads, and gives the work that writes.

        On SQLite the two are separate transactions, and only the second holds the lock.
        """

        def in_two(connection: Connection) -> T:
            with self.workload.one_at_a_time(campaign_id):
                write = self._reading(prepare)(connection)
            return self._writing(write)(connection)

        in_one = self._writing(lambda connection: prepare(connection)(connection))
        return await self._run(self._writers, in_two if self.is_sqlite else in_one, campaign_id)

    def _reading(self, work: Work[T]) -> Work[T]:
        def read(connection: Connection) -> T:
            with engine.transaction(connection, write=False):
                return work(connection)

        return read

    def _writing(self, work: Work[T]) -> Work[T]:
        def write(connection: Connection) -> T:
            with self._locked(), engine.transaction(connection, write=True):
                answer = work(connection)
                # A caller who has been told that a write failed must not find it committed.
                jobs.checkpoint()
                return answer

        return write

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self._write_lock:
            if job := jobs.current.get():
                job.holds_lock = self.is_sqlite
            jobs.checkpoint()
            yield

    async def check(self) -> None:
        await self.health.check()

    async def _run(
        self,
        pool: FairPool,
        work: Work[T],
        key: str,
        is_gone: IsGone | None = None,
        seconds: float | None = None,
    ) -> T:
        if self.health.failed_lately:
            await self.check()
        job = jobs.Job(key, self.workload)
        probe_at = job.began + _PROBE_EVERY_SECONDS
        job.result = pool.submit(key, partial(self._transact, job, work))
        result: asyncio.Future[T] = asyncio.wrap_future(job.result)
        self.workload.unanswered.add(job)
        try:
            while not (await asyncio.wait([result], timeout=_TICK_SECONDS))[0]:
                if is_gone and await is_gone():
                    raise jobs.Abandoned
                if time.monotonic() > job.began + (seconds or _GIVE_UP_SECONDS):
                    raise self._give_up(job)
                if time.monotonic() > probe_at:
                    await self._check_unless_done(result)
                    probe_at = time.monotonic() + _PROBE_EVERY_SECONDS
            return result.result()
        finally:
            job.abandoned = True
            result.cancel()
            self.workload.unanswered.remove(job)

    async def _check_unless_done(self, result: asyncio.Future[T]) -> None:
        try:
            await self.check()
        except Unavailable:
            if not result.done():
                raise

    def _give_up(self, job: jobs.Job) -> TooSlow:
        job.abandoned = True
        if job.connection:
            self.health.sockets.shut_down(job.connection)
        log.warning("A request in campaign %r took over %s s.", job.campaign_id, _GIVE_UP_SECONDS)
        return TooSlow(
            "The server is too busy to finish this. Try again, with the same Idempotency-Key."
        )

    def _transact(self, job: jobs.Job, work: Work[T]) -> T:
        job.start()
        jobs.checkpoint()
        try:
            with switching.at_work(), self.engine.connect() as connection:
                job.connection = connection.info.get("socket")
                return work(connection)
        except DBAPIError as error:
            if engine.is_from_standby(error.orig):
                self.failovers += 1
            elif not (
                isinstance(error, OperationalError | InterfaceError) or error.connection_invalidated
            ):
                raise
            if not job.abandoned:
                self.health.report_failure(engine.cause(error))
            raise outage() from None
        finally:
            job.connection = None

    def close(self) -> None:
        for pool in (self._writers, self._readers, self._long_readers):
            pool.close()
        self.engine.dispose()
        self.health.close()
