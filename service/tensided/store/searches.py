"""A `Search` as SQL. Making a statement takes longer than running it, so each is made once."""

import sys
from collections.abc import Mapping
from functools import cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    bindparam,
    exists,
    func,
    literal_column,
    or_,
    select,
)

from tensided.campaign.storage import Above, AnyOf, Search, SeenThrough, StartsWith
from tensided.store import tables
from tensided.store.rows import select_records
from tensided.wire.paging import LAST_SEQ

# For each field that a search names, how it is compared.
_Shape = tuple[tuple[str, str], ...]


def _split(where: Mapping[str, object]) -> tuple[_Shape, dict[str, object]]:
    """What a statement is made from, and the values that are bound to it."""
    shape, values = [], dict(where)
    for name, wanted in where.items():
        how = "equal"
        if isinstance(wanted, AnyOf):
            how = "any or none" if None in wanted.values else "any"
            values[name] = [each for each in wanted.values if each is not None]
        elif isinstance(wanted, Above):
            how, values[name] = "above", wanted.number
        elif isinstance(wanted, StartsWith):
            how, values[name] = "prefix", wanted.prefix
            values[f"{name}_end"] = wanted.prefix + chr(sys.maxunicode)
        shape.append((name, how))
    return tuple(shape), values


def _conditions(kind: str, shape: _Shape) -> list[ColumnElement[bool]]:
    found = []
    for name, how in shape:
        column = tables.of_kind(kind).c[name]
        among = column.in_(bindparam(name, expanding=True))
        found.append(
            {
                "equal": column == bindparam(name),
                "above": column > bindparam(name),
                # Not BETWEEN, in which PostgreSQL allows no COLLATE.
                "prefix": (column >= bindparam(name)) & (column <= bindparam(f"{name}_end")),
                "any": among,
                "any or none": or_(column.is_(None), among),
            }[how]
        )
    return found


def _seen(kind: str, through: SeenThrough) -> ColumnElement[bool]:
    character, named = tables.characters.c, tables.of_kind(kind).c[through.field]
    seen = or_(
        character.visibility.in_(through.visibilities), character.owner_id == bindparam("viewer")
    )
    if named is character.id:
        return seen
    return or_(named.is_(None), exists().where(character.id == named, seen))


@cache
def _finding(
    kind: str,
    shape: _Shape,
    through: SeenThrough | None,
    newest_first: bool,
    ordered_by: str | None,
) -> Select[Any]:
    columns, cursor = tables.of_kind(kind).c, bindparam("cursor", type_=BigInteger)
    campaign: ColumnElement[str] = columns.campaign_id
    if "owner_id" in dict(shape):
        # As an expression it suits no index, so SQLite takes the owner's and not the campaign's.
        campaign = campaign.concat(literal_column("''"))
    own = campaign == bindparam("campaign")
    statement = select_records(kind).where(own, *_conditions(kind, shape))
    if through:
        statement = statement.where(_seen(kind, through))
    if ordered_by:
        ordered = statement.order_by(columns[ordered_by])
    elif newest_first:
        ordered = statement.where(columns.position < cursor).order_by(columns.position.desc())
    else:
        ordered = statement.where(columns.position > cursor).order_by(columns.position)
    return ordered.limit(bindparam("most", type_=BigInteger))


@cache
def _counting(kind: str, shape: _Shape) -> Select[Any]:
    own = tables.of_kind(kind).c.campaign_id == bindparam("campaign")
    return select(func.count()).where(own, *_conditions(kind, shape))


@cache
def _selecting(kind: str, fields: tuple[str, ...], shape: _Shape) -> Select[Any]:
    columns = tables.of_kind(kind).c
    own = columns.campaign_id == bindparam("campaign")
    return select(*(columns[name] for name in fields)).where(own, *_conditions(kind, shape))


def selecting(
    kind: str, fields: tuple[str, ...], where: Mapping[str, object]
) -> tuple[Select[Any], dict[str, object]]:
    shape, values = _split(where)
    return _selecting(kind, fields, shape), values


def finding(kind: str, search: Search) -> tuple[Select[Any], dict[str, object]]:
    shape, values = _split(search.where)
    start = LAST_SEQ if search.newest_first else 0
    values["cursor"] = start if search.cursor is None else search.cursor
    values["most"] = search.limit or LAST_SEQ
    return _finding(
        kind, shape, search.seen_through, search.newest_first, search.ordered_by
    ), values


def counting(kind: str, where: Mapping[str, object]) -> tuple[Select[Any], dict[str, object]]:
    shape, values = _split(where)
    return _counting(kind, shape), values


@cache
def by_ids(kind: str, only_one: bool) -> Select[Any]:
    """The campaign is a last column to check, so that the only index to choose is the id's."""
    columns = tables.of_kind(kind).c
    ids = bindparam("ids", expanding=not only_one, type_=columns.id.type)
    wanted = columns.id == ids if only_one else columns.id.in_(ids)
    return select_records(kind).add_columns(columns.campaign_id).where(wanted)
