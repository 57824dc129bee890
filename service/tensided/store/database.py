"""Runs transactions on threads, at which campaigns take turns."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from tensided.core.refusals import Unavailable
from tensided.store import engine, jobs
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
# While a request waits: how often to look for its client, and how often to probe the database.
_TICK_SECONDS = 0.25
_PROBE_EVERY_SECONDS = 4
_GIVE_UP_SECONDS = 20

log = logging.getLogger("tensided")


class Database:
    def __init__(self, url: URL) -> None:
        self.engine = engine.open_engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.health = Health(self.engine)
        # Counts the times that PostgreSQL was found to be a standby.
        self.failovers = 0
        # SQLite has one writer at a time, and a queue is fairer than its sleep-and-retry.
        writers = 1 if self.is_sqlite else engine.CONNECTIONS - _READERS
        # A campaign gets one thread of each pool. Its writes would only wait for its lock, and
        # each of its reads would take a share of the one interpreter from everybody else.
        self._writers = FairPool(writers, "tensided-write")
        self._readers = FairPool(_READERS, "tensided-read")
        self._long_readers = FairPool(_LONG_READERS, "tensided-export")

    async def read(
        self, work: Work[T], campaign_id: str = _NO_CAMPAIGN, is_gone: IsGone | None = None
    ) -> T:
        return await self._run(self._readers, work, campaign_id, _GIVE_UP_SECONDS, is_gone)

    async def write(self, work: Work[T], campaign_id: str = _NO_CAMPAIGN) -> T:
        """Returns only once the commit has succeeded."""
        return await self._run(self._writers, work, campaign_id, _GIVE_UP_SECONDS, None)

    async def read_at_length(
        self, work: Work[T], campaign_id: str = _NO_CAMPAIGN, is_gone: IsGone | None = None
    ) -> T:
        """One snapshot, for as long as the database answers and the client waits."""
        return await self._run(self._long_readers, work, campaign_id, math.inf, is_gone)

    async def check(self) -> None:
        await self.health.check()

    async def _run(
        self, pool: FairPool, work: Work[T], key: str, seconds: float, is_gone: IsGone | None
    ) -> T:
        if self.health.failed_lately:
            await self.check()
        job, began = jobs.Job(), time.monotonic()
        probe_at = began + _PROBE_EVERY_SECONDS
        transact = partial(self._transact, job, work, pool is self._writers)
        result = asyncio.wrap_future(pool.submit(key, transact))
        try:
            while not (await asyncio.wait([result], timeout=_TICK_SECONDS))[0]:
                if is_gone and await is_gone():
                    raise jobs.Abandoned
                if time.monotonic() > began + seconds:
                    raise self._give_up(job, key)
                if time.monotonic() > probe_at:
                    await self._check_unless_done(result)
                    probe_at = time.monotonic() + _PROBE_EVERY_SECONDS
            return result.result()
        finally:
            job.abandoned = True
            result.cancel()

    async def _check_unless_done(self, result: asyncio.Future[T]) -> None:
        try:
            await self.check()
        except Unavailable:
            if not result.done():
                raise

    def _give_up(self, job: jobs.Job, campaign_id: str) -> Unavailable:
        job.abandoned = True
        if job.connection:
            self.health.sockets.shut_down(job.connection)
        log.warning("A request in campaign %r took over %s s.", campaign_id, _GIVE_UP_SECONDS)
        return Unavailable(
            "The server is too busy to finish this. Try again, with the same Idempotency-Key."
        )

    def _transact(self, job: jobs.Job, work: Work[T], write: bool) -> T:
        jobs.current.set(job)
        try:
            with engine.transaction(self.engine, write=write) as connection:
                job.connection = connection.info.get("socket")
                answer = work(connection)
                # A caller who has been told that a write failed must not find it committed.
                jobs.stop_if_abandoned()
                return answer
        except DBAPIError as error:
            down = isinstance(error, OperationalError | InterfaceError)
            if not (down or error.connection_invalidated):
                raise
            self.failovers += engine.is_from_standby(error.orig)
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
