"""Pages of rolls, read from indexes in which what the caller may not see is out of the way."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, bindparam, or_, select, union

from tensided.campaign import access, views
from tensided.store.rolls import load_for_can
from tensided.store.tables import characters, rolls
from tensided.store.transaction import Transaction, select_records
from tensided.wire.paging import LAST_SEQ, listed
from tensided.wire.roll_requests import VISIBILITIES, RollList, RollQuery

_ROLL = rolls.c
_OWNED = select(characters.c.id).where(characters.c.owner_id == bindparam("viewer"))
_IN_CAMPAIGN = _ROLL.campaign_id == bindparam("campaign")
_PRIVATE = _ROLL.visibility == "private"
_INSIDER = (
    _ROLL.author_id == bindparam("viewer"),
    _ROLL.actor_id.in_(_OWNED),
    _ROLL.opponent_id.in_(_OWNED),
)
# `access.sees_roll`, for a player, as SQL. It only saves work: that function has the last word.
SEEN_BY_PLAYER = or_(_ROLL.visibility == "table", _PRIVATE & or_(*_INSIDER))


def _ranges(gm: bool, by_character: bool) -> Sequence[ColumnElement[bool]]:
    """Conditions that each pick one run of an index, and together all that the caller sees."""
    seen = [_ROLL.visibility == each for each in (VISIBILITIES if gm else ["table"])]
    if by_character:
        seen += [] if gm else [_PRIVATE & or_(*_INSIDER)]
        sides = (_ROLL.actor_id, _ROLL.opponent_id)
        return [(side == bindparam("character")) & each for side in sides for each in seen]
    in_campaign = [_IN_CAMPAIGN & each for each in seen]
    return in_campaign + ([] if gm else [_PRIVATE & each for each in _INSIDER])


@cache
def _statement(gm: bool, by_character: bool, status: str | None) -> Select[Any]:
    newest, most = _ROLL.position.desc(), bindparam("most", type_=BigInteger)
    conditions = [_ROLL.position < bindparam("before")]
    conditions += [_ROLL.status == status] if status else []
    # Far fewer rolls wait than a character has made, and this opens the index of statuses.
    conditions += [_IN_CAMPAIGN] if by_character and status == "waiting" else []
    runs = [
        select(_ROLL.id, _ROLL.position).where(each, *conditions).order_by(newest).limit(most)
        for each in _ranges(gm, by_character)
    ]
    merged = union(*(select(run.subquery()) for run in runs)).subquery()
    page = select(merged.c.id).order_by(merged.c.position.desc()).limit(most)
    return select_records("roll").where(_ROLL.id.in_(page)).order_by(newest)


def search(tx: Transaction, query: RollQuery) -> RollList:
    table = tx.table
    if query.character_id is not None:
        tx.load("character", [query.character_id])
        character = table.characters.get(query.character_id)
        if character is None or not access.knows_of(table, character):
            return {"items": []}
    page, cursor = query.cut(
        tx.fetch(
            "roll",
            _statement(table.is_gm, query.character_id is not None, query.status),
            viewer=table.viewer_id,
            character=query.character_id,
            before=int(query.cursor or LAST_SEQ),
            most=query.limit + 1,
        )
    )
    tx.load_related()
    load_for_can(tx, page)
    shown = [views.show_roll(table, roll) for roll in page if access.sees_roll(table, roll)]
    found: RollList = listed(shown, cursor)
    return found
