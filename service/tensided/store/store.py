"""The one way in for a member's request."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import TypeVar

from sqlalchemy import URL, Connection

from tensided.campaign.log.reading import Wanted
from tensided.campaign.state import CampaignState
from tensided.core.refusals import Unauthenticated
from tensided.store import cleanup, idempotency, tokens
from tensided.store.database import Database, IsGone, Work
from tensided.store.driver import Write
from tensided.store.idempotency import Attempt
from tensided.store.notifier import Notifier
from tensided.store.shared_reads import Batch, SharedReads
from tensided.store.transaction import Caller, Transaction
from tensided.store.watcher import Watcher

T = TypeVar("T")

_REMEMBERED_TOKENS = 20_000
# About how long the event loop takes to send one listener a page.
_SECONDS_EACH_LISTENER = 0.0002


def _save(tx: Transaction, outcome: idempotency.Outcome[T], changes: list[Write]) -> tuple[T, int]:
    opened_at = tx.revision
    tx.save(changes)
    idempotency.keep(tx.connection, outcome)
    # Another process with the same key must find that the campaign has been written to.
    if outcome.row and tx.revision == opened_at:
        tx.bump_revision()
    return outcome.answer, tx.revision


class Store:
    def __init__(self, url: URL) -> None:
        self.database = Database(url)
        self.notifier = Notifier()
        self._shared_reads = SharedReads(self.database)
        # Only a hint of which campaign to open: every transaction checks the token afresh.
        self._campaign_of: OrderedDict[str, str] = OrderedDict()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        watcher = Watcher(self.database, self.notifier)
        tidying = asyncio.create_task(cleanup.keep_tidy(self.database))
        try:
            yield
        finally:
            tidying.cancel()
            watcher.stop()
            self.database.close()
            watcher.join()

    async def campaign_of(self, token_hash: str) -> str | None:
        """The campaign that a token opens, if it is valid."""
        if token_hash in self._campaign_of:
            self._campaign_of.move_to_end(token_hash)
            return self._campaign_of[token_hash]
        found = await self.database.read(lambda connection: tokens.find(connection, token_hash))
        if found is None:
            return None
        campaign_id = found.campaign_id
        if found.token_hash != token_hash:
            revision = await self.database.write(
                lambda connection: tokens.take_up(connection, campaign_id, token_hash), campaign_id
            )
            self.notifier.wake({campaign_id: revision})
        self._campaign_of[token_hash] = campaign_id
        if len(self._campaign_of) > _REMEMBERED_TOKENS:
            self._campaign_of.popitem(last=False)
        return campaign_id

    @contextmanager
    def _forgetting_if_unknown(self, caller: Caller) -> Iterator[None]:
        try:
            yield
        except Unauthenticated:
            self._campaign_of.pop(caller.token_hash, None)
            raise

    async def read(
        self, caller: Caller, work: Callable[[Transaction], T], is_gone: IsGone | None = None
    ) -> T:
        def read(connection: Connection) -> T:
            return work(Transaction.open(connection, caller, write=False))

        with self._forgetting_if_unknown(caller):
            return await self.database.read(read, caller.campaign_id, is_gone)

    async def read_log(
        self, caller: Caller, wanted: Wanted, if_moved: asyncio.Future[bool] | None = None
    ) -> Batch:
        """Shares the work with the campaign's other listeners."""
        self._give_way(caller.campaign_id)
        try:
            with self._forgetting_if_unknown(caller):
                return await self._shared_reads.read(caller, wanted, if_moved)
        finally:
            self._give_way(caller.campaign_id)

    def _give_way(self, campaign_id: str) -> None:
        """A listener's arrival, page or leaving is short work, but a crowd's is long."""
        seconds = self.notifier.count_listeners(campaign_id) * _SECONDS_EACH_LISTENER
        self.database.workload.note_work(campaign_id, seconds)
        self.database.workload.pause_event_loop(campaign_id)

    async def play(
        self, caller: Caller, work: Callable[[CampaignState], T], attempt: Attempt | None
    ) -> T:
        """A write that only changes the campaign's state, and so may be worked out twice.

        SQLite has one lock for all campaigns. There the work is done before taking it, and is done
        again only if another process has written to this campaign meanwhile.
        """
        prepare = partial(self._prepare, caller, work, attempt)
        writing = self.database.prepare_and_write(prepare, caller.campaign_id)
        return await self._commit(caller, writing)

    def _prepare(
        self,
        caller: Caller,
        work: Callable[[CampaignState], T],
        attempt: Attempt | None,
        connection: Connection,
    ) -> Work[tuple[T, int]]:
        tx = Transaction.open(connection, caller, write=True)
        outcome = idempotency.once(tx, attempt, lambda tx: work(tx.state))
        changes = tx.changes()

        def finish(connection: Connection) -> tuple[T, int]:
            if self.database.is_sqlite and not tx.is_current():
                return self._prepare(caller, work, attempt, connection)(connection)
            return _save(tx, outcome, changes)

        return finish

    async def write(
        self, caller: Caller, work: Callable[[Transaction], T], attempt: Attempt | None
    ) -> T:
        """A write that may use the database itself, and so holds the lock throughout."""

        def change(connection: Connection) -> tuple[T, int]:
            tx = Transaction.open(connection, caller, write=True)
            outcome = idempotency.once(tx, attempt, work)
            return _save(tx, outcome, tx.changes())

        return await self._commit(caller, self.database.write(change, caller.campaign_id))

    async def _commit(self, caller: Caller, writing: Awaitable[tuple[T, int]]) -> T:
        """Listeners are woken, and the caller is answered, only after the commit."""
        with self._forgetting_if_unknown(caller):
            answer, revision = await writing
        self.notifier.wake({caller.campaign_id: revision})
        return answer
