"""Tells a database that is down from one that is only busy, and notices when it is back."""

import asyncio
import logging
import math
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from sqlalchemy import Connection, Engine, event, select
from sqlalchemy.exc import DBAPIError

from tensided.core.refusals import Unavailable
from tensided.store.engine import cause
from tensided.store.tables import campaigns

# For one query on an open connection. A request waits for a probe no longer than this either.
_ANSWER_SECONDS = 2
# Connecting takes a dozen round trips, so a distant server needs far longer for that.
_CONNECT_SECONDS = 15
_LOG_EVERY_SECONDS = 5
_PROBE = select(campaigns.c.id).limit(1)

log = logging.getLogger("tensided")


def outage() -> Unavailable:
    return Unavailable("The database is not answering. Try again, with the same Idempotency-Key.")


class Sockets:
    """The sockets to PostgreSQL. If it freezes they stay open, and a thread would wait for ever."""

    def __init__(self, engine: Engine) -> None:
        self._open: WeakSet[socket.socket] = WeakSet()
        self._lock = threading.Lock()
        if engine.dialect.name == "postgresql":
            event.listen(engine, "connect", self._add, insert=True)
            event.listen(engine, "close", self._forget)

    def _add(self, connection: Any, record: Any) -> None:
        # A duplicate, since the driver's own descriptor may be closed and reused at any moment.
        record.info["socket"] = copy = socket.socket(fileno=socket.dup(connection.fileno()))
        with self._lock:
            self._open.add(copy)

    def _forget(self, _connection: Any, record: Any) -> None:
        with self._lock:
            if copy := record.info.pop("socket", None):
                copy.close()

    def shut_down(self, only: socket.socket | None = None) -> None:
        with self._lock:
            for each in [only] if only else self._open:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)


def _ask(connection: Connection) -> None:
    with connection:
        connection.execute(_PROBE).all()


class Health:
    def __init__(self, engine: Engine) -> None:
        self.sockets = Sockets(engine)
        # After a failure, requests share one short probe rather than each wait for its own.
        self.failed_lately = False
        self._engine = engine
        self._thread = ThreadPoolExecutor(1, "tensided-probe")
        self._probing: asyncio.Task[bool] | None = None
        self._logged_at = -math.inf

    async def check(self) -> None:
        """Refuses unless the database answers now. A slow probe goes on for later requests."""
        if self._probing is None or self._probing.done():
            self._probing = asyncio.create_task(self._probe())
        probing = self._probing
        await asyncio.wait([probing], timeout=_ANSWER_SECONDS)
        if not (probing.done() and probing.result()):
            raise outage()

    async def _probe(self, again: bool = True) -> bool:
        run = asyncio.get_running_loop().run_in_executor
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                connection = await run(self._thread, self._engine.connect)
            async with asyncio.timeout(_ANSWER_SECONDS):
                await run(self._thread, _ask, connection)
        except TimeoutError:
            self.report_failure("it does not answer")
            self.sockets.shut_down()
            return False
        except DBAPIError as error:
            # A pooled connection may be from before a restart.
            if again and error.connection_invalidated:
                return await self._probe(again=False)
            self.report_failure(cause(error))
            return False
        self.failed_lately = False
        return True

    def report_failure(self, reason: str) -> None:
        self.failed_lately = True
        if time.monotonic() - self._logged_at > _LOG_EVERY_SECONDS:
            self._logged_at = time.monotonic()
            log.warning("The database is unavailable: %s", reason)

    def close(self) -> None:
        if self._probing:
            self._probing.cancel()
        self._thread.shutdown(wait=False, cancel_futures=True)
        # Python does not exit while a thread is waiting on one.
        self.sockets.shut_down()
