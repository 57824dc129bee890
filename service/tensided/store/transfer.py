"""Export and import. Both go through a temporary file, so a slow client holds nothing else."""

import asyncio
import io
import json
import pickle
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any

from sqlalchemy import Connection, bindparam, insert, update

from tensided.campaign.transfer import export as export_format
from tensided.campaign.transfer.importing import LONGEST_LINE, Import
from tensided.core.refusals import BadJson, Unavailable
from tensided.games.registry import GAMES
from tensided.store import cleanup, jobs, tables
from tensided.store.campaigns import first_token
from tensided.store.database import Database, IsGone, Work
from tensided.store.driver import Write
from tensided.store.rows import FIELDS, in_campaign, row_of, side_rows
from tensided.store.store import Store
from tensided.store.transaction import Caller, Transaction, inserting
from tensided.wire.campaigns import CampaignToken

_BATCH_ROWS = 250
_BATCH_BYTES = 1024 * 1024


def _rows(tx: Transaction) -> Iterator[tuple[str, dict[str, Any]]]:
    """Every row, read a batch at a time. PostgreSQL would otherwise send a table whole."""
    for kind in (*tx.state.kinds, "event"):
        columns = tables.of_kind(kind).c
        order = columns.seq if kind == "event" else columns.position
        statement = in_campaign(kind).where(order > bindparam("after")).order_by(order)
        values = {"campaign": tx.state.campaign.id, "after": 0}
        while rows := tx.connection.execute(statement.limit(_BATCH_ROWS), values).all():
            jobs.checkpoint()
            for row in rows:
                fields = dict(zip(FIELDS[kind], row, strict=True))
                values["after"] = fields[order.name]
                yield kind, fields


async def export(database: Database, caller: Caller, file: IO[bytes], is_gone: IsGone) -> None:
    """Writes one snapshot of the caller's campaign."""

    def snapshot(connection: Connection) -> None:
        tx = Transaction.open(connection, caller, write=False)
        tx.state.require_gm("export the campaign")
        file.writelines(export_format.lines(tx.state.campaign, _rows(tx)))

    await database.read_at_length(snapshot, caller.campaign_id, is_gone)


def _lines(file: IO[bytes]) -> Iterator[str]:
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    # A byte that is not text becomes half a surrogate pair, which is refused with its line.
    text = io.TextIOWrapper(file, encoding, errors="surrogateescape")
    try:
        yield from iter(partial(text.readline, LONGEST_LINE + 1), "")
    except UnicodeDecodeError:
        raise BadJson("The export is not text: send UTF-8 or UTF-16.") from None


def _check(upload: IO[bytes], batches: IO[bytes], go_on: Callable[[], None]) -> Import:
    """Checks the whole upload, leaving its rows in `batches`, ready to be written."""
    incoming = Import(GAMES, secrets.token_bytes(32))
    # A batch may hold several kinds, or a file that mixes them would be written a row at a time.
    batch: dict[str, list[dict[str, Any]]] = {}
    start = 0
    for count, (kind, record) in enumerate(incoming.records(_lines(upload)), 1):
        own = {"campaign_id": incoming.campaign.id}
        batch.setdefault(kind, []).append(row_of(incoming.game, kind, record) | own)
        for row in side_rows(record):
            batch.setdefault("roll_side", []).append(row | own)
        if count % _BATCH_ROWS == 0 or upload.tell() - start > _BATCH_BYTES:
            go_on()
            pickle.dump(batch, batches)
            batch, start = {}, upload.tell()
    pickle.dump(batch, batches)
    return incoming


def _set_closed_at(connection: Connection, campaign_id: str, closed_at: int | None) -> None:
    campaign = tables.campaigns.c
    filling = update(tables.campaigns).where(
        campaign.id == campaign_id, campaign.closed_at > cleanup.ERASING
    )
    if not connection.execute(filling.values(closed_at=closed_at)).rowcount:
        raise Unavailable("The import stalled and was removed: send it again.")


async def _write(
    database: Database, incoming: Import, batches: IO[bytes], go_on: Callable[[], None]
) -> CampaignToken:
    campaign = incoming.campaign

    def begin(connection: Connection) -> None:
        closed = {"revision": 0, "closed_at": int(time.time())}
        connection.execute(insert(tables.campaigns), vars(campaign) | closed)

    def prepare_batch(connection: Connection) -> Work[None]:
        inserts = [
            Write.of(connection.dialect, inserting(kind), rows)
            for kind, rows in pickle.load(batches).items()
            if rows
        ]

        def write_batch(connection: Connection) -> None:
            _set_closed_at(connection, campaign.id, int(time.time()))
            for each in inserts:
                each.run(connection)

        return write_batch

    def reveal(connection: Connection) -> CampaignToken:
        _set_closed_at(connection, campaign.id, None)
        return first_token(connection, campaign, incoming.first_gm)

    size = batches.tell()
    batches.seek(0)
    await database.write(begin)
    while batches.tell() < size:
        await database.prepare_and_write(prepare_batch, campaign.id)
        await cleanup.let_others_write(database)
        go_on()
    return await database.write(reveal)


async def _undo(store: Store, campaign_id: str) -> None:
    """What this leaves, the next round of tidying finds."""
    doomed = update(tables.campaigns).where(tables.campaigns.c.id == campaign_id)
    with suppress(Unavailable):
        await store.database.write(
            lambda connection: connection.execute(doomed.values(closed_at=cleanup.ERASING))
        )
        if not store.notifier.closed:
            await cleanup.erase(store.database, campaign_id)


async def import_(store: Store, upload: IO[bytes], abandoned: Callable[[], bool]) -> CampaignToken:
    """The campaign stays closed until its last row is in, so it appears whole or not at all."""

    def go_on() -> None:
        # If the client has gone, no one would ever hold the campaign's token.
        if store.notifier.closed or abandoned():
            raise Unavailable("The import was interrupted, and nothing was kept: send it again.")

    with TemporaryFile() as batches:
        incoming = await asyncio.to_thread(_check, upload, batches, go_on)
        try:
            return await _write(store.database, incoming, batches, go_on)
        except Exception:
            await _undo(store, incoming.campaign.id)
            raise
