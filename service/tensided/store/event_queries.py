"""The queries that read the log."""

from functools import cache
from typing import Any

from sqlalchemy import BigInteger, Select, bindparam, or_, select, true

from tensided.store.roll_queries import HAS_CHARACTER, SEEN_BY_PLAYER
from tensided.store.rows import in_campaign, select_records
from tensided.store.tables import events, rolls

# It leaves out the campaign, which the character implies, so that only one index fits.
COUNTER_EVENTS = (
    select_records("event")
    .where(
        events.c.character_id == bindparam("character_id"),
        events.c.seq < bindparam("before"),
        events.c.kind == "counter.changed",
    )
    .order_by(events.c.seq.desc())
    .limit(bindparam("most", type_=BigInteger))
)


@cache
def reading(gm: bool, by_character: bool) -> Select[Any]:
    wanted = true() if gm else SEEN_BY_PLAYER
    if by_character:
        wanted &= HAS_CHARACTER
    # A subquery for each event, since a join might be planned as a scan of every roll.
    roll_wanted = select(wanted).where(rolls.c.id == events.c.roll_id).scalar_subquery()
    statement = in_campaign("event").where(
        events.c.seq > bindparam("after"), events.c.seq <= bindparam("until")
    )
    if by_character or not gm:
        statement = statement.where(or_(events.c.roll_id.is_(None), roll_wanted))
    return statement.order_by(events.c.seq).limit(bindparam("most", type_=BigInteger))
