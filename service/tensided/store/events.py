"""Reading the log."""

from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Select, bindparam, or_, select, true

from tensided.campaign import access, feed
from tensided.campaign.records import EventRecord
from tensided.store.roll_lists import SEEN_BY_PLAYER
from tensided.store.rolls import load_for_can
from tensided.store.tables import events, rolls
from tensided.store.transaction import Transaction, in_campaign, record_of
from tensided.wire.events import Event

# One call looks at no more events than this, however few of them the caller may see.
WINDOW = 2_000
_LEAST_BATCH = 50


class Batch(NamedTuple):
    items: list[Event]
    last_seq: int
    more: bool
    revision: int


@cache
def _statement(gm: bool, by_character: bool) -> Select[Any]:
    wanted = true() if gm else SEEN_BY_PLAYER
    if by_character:
        character = bindparam("character", type_=rolls.c.actor_id.type)
        wanted &= or_(rolls.c.actor_id == character, rolls.c.opponent_id == character)
    # A subquery for each event, since a join might be planned as a scan of every roll.
    roll_wanted = select(wanted).where(rolls.c.id == events.c.roll_id).scalar_subquery()
    statement = in_campaign("event").where(
        events.c.seq > bindparam("after"), events.c.seq <= bindparam("until")
    )
    if by_character or not gm:
        statement = statement.where(or_(events.c.roll_id.is_(None), roll_wanted))
    return statement.order_by(events.c.seq).limit(bindparam("most", type_=BigInteger))


def _load_subjects(tx: Transaction, records: list[EventRecord]) -> None:
    named = [reference for record in records for reference in record.references()]
    ids = {kind: [each for of, each in named if of == kind] for kind in access.HIDEABLE}
    for kind in ("advantage", "drama_token", "roll"):
        tx.load(kind, ids[kind])
    tx.load_related(*ids["character"])
    load_for_can(tx, [tx.table.rolls[record.roll_id] for record in records if record.roll_id])


def read(tx: Transaction, after: int | None, limit: int, character_id: str | None) -> Batch:
    """The events past `after` that the caller may see. With no `after`, it starts from now."""
    table, head = tx.table, tx.table.campaign.last_seq
    looked = head if after is None else min(after, head)
    until, most = min(looked + WINDOW, head), max(limit, _LEAST_BATCH)
    statement = _statement(table.is_gm, character_id is not None)
    items: list[Event] = []
    while looked < until:
        rows = tx.execute(
            statement,
            viewer=table.viewer_id,
            character=character_id,
            after=looked,
            until=until,
            most=most,
        )
        records = [record_of("event", row) for row in rows]
        _load_subjects(tx, records)
        for record in records:
            event = feed.show_event(table, record)
            if event and (character_id is None or feed.concerns(event, character_id)):
                items.append(event)
                if len(items) == limit:
                    return Batch(items, record.seq, record.seq < head, tx.revision)
        looked = records[-1].seq if len(records) == most else until
    return Batch(items, looked, looked < head, tx.revision)
