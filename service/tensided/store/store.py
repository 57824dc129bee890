"""The one way in for a member's request."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from sqlalchemy import URL, Connection

from tensided.core.refusals import Unauthenticated
from tensided.store import cleanup, idempotency, tokens
from tensided.store.database import Database, IsGone
from tensided.store.notifier import Notifier
from tensided.store.transaction import Caller, Transaction
from tensided.store.watcher import Watcher

T = TypeVar("T")

_REMEMBERED_TOKENS = 20_000


class Store:
    def __init__(self, url: URL) -> None:
        self.database = Database(url)
        self.notifier = Notifier()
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

    async def read(
        self, caller: Caller, work: Callable[[Transaction], T], is_gone: IsGone | None = None
    ) -> T:
        try:
            return await self.database.read(
                lambda connection: work(Transaction.open(connection, caller, write=False)),
                caller.campaign_id,
                is_gone,
            )
        except Unauthenticated:
            self._campaign_of.pop(caller.token_hash, None)
            raise

    async def write(
        self, caller: Caller, work: Callable[[Transaction], T], attempt: idempotency.Attempt | None
    ) -> T:
        """Locks, checks, changes, logs and commits; only then wakes listeners and answers."""

        def change(connection: Connection) -> tuple[T, int]:
            tx = Transaction.open(connection, caller, write=True)
            answer = work(tx) if attempt is None else idempotency.once(tx, attempt, work)
            tx.save()
            return answer, tx.revision

        try:
            answer, revision = await self.database.write(change, caller.campaign_id)
        except Unauthenticated:
            self._campaign_of.pop(caller.token_hash, None)
            raise
        self.notifier.wake({caller.campaign_id: revision})
        return answer
