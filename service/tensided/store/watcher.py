"""One thread per process that hears of other processes' writes and tells the notifier."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, bindparam, select
from sqlalchemy.exc import DBAPIError

from tensided.store.database import Database
from tensided.store.notifier import UNKNOWN, Notifier
from tensided.store.tables import campaigns
from tensided.store.transaction import CHANNEL

_POLL_SECONDS = 0.025
_RETRY_SECONDS = 0.5
_REVISIONS = select(campaigns.c.id, campaigns.c.revision).where(
    campaigns.c.id.in_(bindparam("ids"))
)


class Watcher:
    def __init__(self, database: Database, notifier: Notifier) -> None:
        self._database = database
        self._notifier = notifier
        self._loop = asyncio.get_running_loop()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="tensided-watch", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()

    def join(self) -> None:
        """Call this once the database is closed, which wakes a thread that waits on PostgreSQL.

        On SQLite, the last connection to close folds the write-ahead log into the database's file.
        """
        self._thread.join(1)

    def _tell(self, call: Callable[..., None], *arguments: object) -> None:
        # The loop may have closed a moment ago.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(call, *arguments)

    def _run(self) -> None:
        watch = self._poll_sqlite if self._database.is_sqlite else self._listen_to_postgresql
        driver_error = self._database.engine.dialect.loaded_dbapi.Error
        while not self._stopped.is_set():
            try:
                with self._database.engine.connect() as connection:
                    try:
                        watch(connection)
                    finally:
                        # It may be broken or still listening, so it never returns to the pool.
                        connection.invalidate()
            except (DBAPIError, driver_error):
                if not self._stopped.wait(_RETRY_SECONDS):
                    self._database.health.report_failure("other processes' writes cannot be heard")

    def _listen_to_postgresql(self, connection: Connection) -> None:
        driver: Any = connection.connection.driver_connection
        driver.execute(f"LISTEN {CHANNEL}")
        # Anything may have been written while no one was listening.
        self._tell(self._notifier.wake_all)
        # After a failover this connection leads to a server that no longer takes writes.
        failovers = self._database.failovers
        while not self._stopped.is_set() and failovers == self._database.failovers:
            for notice in driver.notifies(timeout=1):
                campaign_id, _, revision = notice.payload.partition(" ")
                if revision.isdecimal() and self._notifier.count_listeners(campaign_id):
                    self._tell(self._notifier.wake, {campaign_id: int(revision)})

    def _poll_sqlite(self, connection: Connection) -> None:
        seen = None
        while not self._stopped.wait(_POLL_SECONDS):
            if not self._notifier.campaign_ids():
                continue
            # This changes whenever another connection has committed.
            version = connection.exec_driver_sql("PRAGMA data_version").scalar()
            if version != seen:
                seen, ids = version, self._notifier.campaign_ids()
                found = {row[0]: row[1] for row in connection.execute(_REVISIONS, {"ids": ids})}
                self._tell(self._notifier.wake, dict.fromkeys(ids, UNKNOWN) | found)
