"""Records as rows: a table's columns are its record's fields."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from typing import Any, cast, get_args

from pydantic import TypeAdapter
from sqlalchemy import Select, bindparam, select

from tensided.campaign.game import Game
from tensided.campaign.kinds import record_kinds
from tensided.campaign.log.records import EventRecord
from tensided.campaign.records import CampaignRecord
from tensided.campaign.rolls.records import RollRecord
from tensided.games.registry import GAMES
from tensided.store import tables

_RECORDS: dict[str, Any] = {"campaign": CampaignRecord, "event": EventRecord} | {
    name: kind.record for game in GAMES.values() for name, kind in record_kinds(game).items()
}
FIELDS = {kind: [each.name for each in fields(record)] for kind, record in _RECORDS.items()}
# The JSON columns that hold typed values, with what turns them back into those.
_TYPED = {
    kind: {
        each.name: TypeAdapter(cast(Any, each.type)).validate_python
        for each in fields(record)
        if any(map(is_dataclass, (each.type, *get_args(each.type))))
    }
    for kind, record in _RECORDS.items()
}


def select_records(kind: str) -> Select[Any]:
    return select(*(tables.of_kind(kind).c[name] for name in FIELDS[kind]))


def in_campaign(kind: str) -> Select[Any]:
    return select_records(kind).where(tables.of_kind(kind).c.campaign_id == bindparam("campaign"))


def record_of(kind: str, row: Iterable[Any]) -> Any:
    """The record in a row that starts with the columns of `select_records`."""
    values = dict(zip(FIELDS[kind], row, strict=False))
    for name, read in _TYPED[kind].items():
        values[name] = read(values[name])
    return _RECORDS[kind](**values)


def row_of(game: Game, kind: str, record: Any) -> dict[str, Any]:
    derived = record_kinds(game)[kind].derived if kind != "event" else {}
    return {**vars(record), **{name: value(game, record) for name, value in derived.items()}}


def side_rows(record: object) -> list[dict[str, Any]]:
    """The rows of `roll_sides` that go with a record."""
    if not isinstance(record, RollRecord):
        return []
    shared = {"id": record.id, "visibility": record.visibility, "position": record.position}
    further = {side.character_id for side in record.sides[2:]}
    return [shared | {"character_id": each} for each in further if each]
