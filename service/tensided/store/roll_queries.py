"""Pages of rolls, read from indexes in which what the caller may not see is out of the way."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, bindparam, or_, select, union

from tensided.campaign.storage import RollSearch
from tensided.store.rows import select_records
from tensided.store.tables import characters, rolls
from tensided.wire.paging import LAST_SEQ
from tensided.wire.roll_requests import VISIBILITIES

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


def _ranges(gm: bool, by_character: bool, visibility: str | None) -> Sequence[ColumnElement[bool]]:
    """Conditions that each pick one run of an index, and together all that the caller sees."""
    seen = [
        _ROLL.visibility == each
        for each in (VISIBILITIES if gm else ["table"])
        if visibility in (None, each)
    ]
    if by_character:
        seen += [] if gm else [_PRIVATE & or_(*_INSIDER)]
        sides = (_ROLL.actor_id, _ROLL.opponent_id)
        return [(side == bindparam("character")) & each for side in sides for each in seen]
    in_campaign = [_IN_CAMPAIGN & each for each in seen]
    return in_campaign + ([] if gm else [_PRIVATE & each for each in _INSIDER])


@cache
def _statement(
    gm: bool, by_character: bool, status: str | None, visibility: str | None
) -> Select[Any]:
    newest, most = _ROLL.position.desc(), bindparam("most", type_=BigInteger)
    conditions = [_ROLL.position < bindparam("before")]
    conditions += [_ROLL.status == status] if status else []
    # Far fewer rolls wait than a character has made, and this opens the index of statuses.
    conditions += [_IN_CAMPAIGN] if by_character and status == "waiting" else []
    runs = [
        select(_ROLL.id, _ROLL.position).where(each, *conditions).order_by(newest).limit(most)
        for each in _ranges(gm, by_character, visibility)
    ]
    merged = union(*(select(run.subquery()) for run in runs)).subquery()
    page = select(merged.c.id).order_by(merged.c.position.desc()).limit(most)
    return select_records("roll").where(_ROLL.id.in_(page)).order_by(newest)


def finding(search: RollSearch, gm: bool) -> tuple[Select[Any], dict[str, object]]:
    statement = _statement(gm, search.character_id is not None, search.status, search.visibility)
    before = LAST_SEQ if search.cursor is None else search.cursor
    return statement, {"character": search.character_id, "before": before, "most": search.limit}
