"""Removes what is no longer wanted, in batches small enough to stall no one."""

import asyncio
import logging
import time
from functools import partial

from sqlalchemy import Connection, Table, delete, select, update

from tensided.core.refusals import Unavailable
from tensided.store import idempotency, tables
from tensided.store.database import Database
from tensided.store.tables import campaigns

ERASING = 0

_BATCH = 250
_ROUND_SECONDS = 600
# An import that has written nothing for this long has lost its process.
_ABANDONED_SECONDS = 600

log = logging.getLogger("tensided")


async def let_others_write(database: Database) -> None:
    """Another process waits for SQLite's lock by sleeping, so it needs a gap in which to wake."""
    await asyncio.sleep(0.03 if database.is_sqlite else 0)


def _erase_some(table: Table, campaign_id: str, connection: Connection) -> bool:
    own = table.c.campaign_id == campaign_id
    key = table.c.seq if table is tables.events else table.c.id
    some = key.in_(select(key).where(own).limit(_BATCH))
    gone = connection.execute(delete(table).where(some & own if table is tables.events else some))
    return gone.rowcount == _BATCH


async def erase(database: Database, campaign_id: str) -> None:
    """Erases a campaign that has been closed."""
    for table in tables.metadata.sorted_tables:
        while table is not campaigns and await database.write(
            partial(_erase_some, table, campaign_id), campaign_id
        ):
            await let_others_write(database)
    last = delete(campaigns).where(campaigns.c.id == campaign_id)
    await database.write(lambda connection: connection.execute(last))


def _claim_abandoned(connection: Connection) -> list[str]:
    abandoned = campaigns.c.closed_at < int(time.time()) - _ABANDONED_SECONDS
    claim = update(campaigns).where(abandoned).values(closed_at=ERASING).returning(campaigns.c.id)
    return list(connection.scalars(claim))


async def keep_tidy(database: Database) -> None:
    while True:
        # Whatever goes wrong, the next round tries again.
        try:
            while await database.write(idempotency.remove_some_expired):
                await let_others_write(database)
            for campaign_id in await database.write(_claim_abandoned):
                await erase(database, campaign_id)
        except Unavailable:
            pass
        except Exception as error:
            log.error("Old records could not be removed: %s", type(error).__name__)
        await asyncio.sleep(_ROUND_SECONDS)
