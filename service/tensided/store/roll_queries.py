"""Pages of rolls, read from indexes in which what the caller may not see is out of the way."""

from functools import cache
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, bindparam, exists, or_, select, union

from tensided.campaign.storage import RollSearch
from tensided.store.rows import select_records
from tensided.store.tables import characters, roll_sides, rolls
from tensided.wire.paging import LAST_SEQ
from tensided.wire.roll_requests import VISIBILITIES

_ROLL, _SIDE = rolls.c, roll_sides.c
_OWNED = select(characters.c.id).where(characters.c.owner_id == bindparam("viewer"))
_CHARACTER = bindparam("character_id", type_=_ROLL.actor_id.type)
_IN_CAMPAIGN = _ROLL.campaign_id == bindparam("campaign")
_PRIVATE = _ROLL.visibility == "private"
_INSIDER = (
    _ROLL.author_id == bindparam("viewer"),
    _ROLL.actor_id.in_(_OWNED),
    _ROLL.opponent_id.in_(_OWNED),
)
_FURTHER = roll_sides.alias("further")
_HAS_FURTHER_SIDE = exists().where(_FURTHER.c.id == _ROLL.id).correlate(rolls)
_OWNS_A_SIDE = or_(*_INSIDER, _HAS_FURTHER_SIDE.where(_FURTHER.c.character_id.in_(_OWNED)))

# `access.sees_roll`, for a player, as SQL. It only saves work: that function has the last word.
SEEN_BY_PLAYER = or_(_ROLL.visibility == "table", _PRIVATE & _OWNS_A_SIDE)
HAS_CHARACTER = or_(
    _ROLL.actor_id == _CHARACTER,
    _ROLL.opponent_id == _CHARACTER,
    _HAS_FURTHER_SIDE.where(_FURTHER.c.character_id == _CHARACTER),
)
# Each of these filters has a small index of its own.
_NARROW = ("group_id", "held_up_by", "scene_id")
_FILTERS = (*_NARROW, "status", "visibility", "character_id")


def _run(*conditions: ColumnElement[bool], by_side: bool = False) -> Select[Any]:
    """The newest rolls in one run of an index, of `rolls` or else of `roll_sides`."""
    position = _SIDE.position if by_side else _ROLL.position
    run = select(_ROLL.id, position).where(*conditions, position < bindparam("before"))
    if by_side:
        run = run.join_from(roll_sides, rolls, _SIDE.id == _ROLL.id)
    return run.order_by(position.desc())


def _runs(gm: bool, filters: tuple[str, ...], visibilities: tuple[str, ...]) -> list[Select[Any]]:
    """Runs that together hold all that the caller sees."""
    if set(filters) & set(_NARROW):
        wanted = [HAS_CHARACTER] if "character_id" in filters else []
        return [_run(_IN_CAMPAIGN, *wanted, *([] if gm else [SEEN_BY_PLAYER]))]
    if "character_id" not in filters:
        if gm:
            return [_run(_IN_CAMPAIGN, _ROLL.visibility == each) for each in visibilities]
        return [
            _run(_IN_CAMPAIGN, _ROLL.visibility == "table"),
            *(_run(_PRIVATE, each) for each in _INSIDER),
            _run(_SIDE.visibility == "private", _SIDE.character_id.in_(_OWNED), by_side=True),
        ]
    runs = []
    for each in visibilities if gm else ("table", "private"):
        seen = [_OWNS_A_SIDE] if each == "private" and not gm else []
        for column in (_ROLL.actor_id, _ROLL.opponent_id, _SIDE.character_id):
            visibility = column.table.c.visibility == each
            runs.append(
                _run(column == _CHARACTER, visibility, *seen, by_side=column.table is roll_sides)
            )
    return runs


@cache
def _statement(
    gm: bool, filters: tuple[str, ...], status: str | None, visibility: str | None, actions: bool
) -> Select[Any]:
    most = bindparam("most", type_=BigInteger)
    conditions = [_ROLL[name] == bindparam(name) for name in filters if name in _NARROW]
    conditions += [_ROLL.status == status] if status else []
    conditions += [_ROLL.visibility == visibility] if visibility else []
    # Far fewer rolls wait than a character has made, and this opens the index of statuses.
    conditions += [_IN_CAMPAIGN] if status == "waiting" else []
    runs = _runs(gm, filters, (visibility,) if visibility else VISIBILITIES)
    merged = union(*(select(run.where(*conditions).limit(most).subquery()) for run in runs))
    newest = merged.subquery()
    page = select(newest.c.id).order_by(newest.c.position.desc()).limit(most)
    wanted = select(_ROLL.id, _ROLL.position, _ROLL.action) if actions else select_records("roll")
    return wanted.where(_ROLL.id.in_(page)).order_by(_ROLL.position.desc())


def finding(
    search: RollSearch, gm: bool, *, actions_only: bool = False
) -> tuple[Select[Any], dict[str, object]]:
    values = {name: value for name in _FILTERS if (value := getattr(search, name)) is not None}
    statement = _statement(gm, tuple(values), search.status, search.visibility, actions_only)
    before = LAST_SEQ if search.cursor is None else search.cursor
    return statement, values | {"before": before, "most": search.limit}
