"""Moves records between the database and a `Table`, within one transaction."""

import secrets
from collections.abc import Iterable
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    Select,
    bindparam,
    func,
    insert,
    literal_column,
    or_,
    select,
    update,
)

from tensided.campaign.records import KINDS, CampaignRecord, EventRecord, MemberRecord
from tensided.campaign.state import EVERYONE, Table
from tensided.core.refusals import Forbidden, NotFound, Unauthenticated
from tensided.store import tables
from tensided.store.tables import advantages, campaigns, events, members
from tensided.wire.base import timestamp
from tensided.wire.paging import PageQuery
from tensided.wire.referee import SERVER_DICE

CHANNEL = "tensided"

_RECORDS: dict[str, Any] = {**KINDS, "event": EventRecord, "campaign": CampaignRecord}
_KIND_OF = {record: kind for kind, record in KINDS.items()}
FIELDS = {kind: [each.name for each in fields(record)] for kind, record in _RECORDS.items()}


def select_records(kind: str) -> Select[Any]:
    return select(*(tables.of_kind(kind).c[name] for name in FIELDS[kind]))


def record_of(kind: str, row: Iterable[Any]) -> Any:
    """The record in a row that starts with the columns of `select_records`."""
    return _RECORDS[kind](**dict(zip(FIELDS[kind], row, strict=False)))


def in_campaign(kind: str) -> Select[Any]:
    return select_records(kind).where(tables.of_kind(kind).c.campaign_id == bindparam("campaign"))


# Built once: making a statement takes longer than running it.
_CAMPAIGN = (
    select_records("campaign")
    .add_columns(campaigns.c.revision)
    .where(campaigns.c.id == bindparam("campaign"), campaigns.c.closed_at.is_(None))
)
_LOCK_CAMPAIGN = _CAMPAIGN.with_for_update(key_share=True)
_MEMBERS = in_campaign("member").add_columns(members.c.token_hash).order_by(members.c.position)
# The campaign is checked on the rows found, so that the only index to choose is the id's.
_BY_ID = {
    kind: select_records(kind)
    .add_columns(tables.of_kind(kind).c.campaign_id)
    .where(tables.of_kind(kind).c.id.in_(bindparam("ids", expanding=True)))
    for kind in KINDS
}
_USABLE_ADVANTAGES = (
    in_campaign("advantage")
    .where(advantages.c.uses > 0)
    .where(or_(advantages.c.holder_id.is_(None), advantages.c.holder_id.in_(bindparam("ids"))))
    .order_by(advantages.c.position)
)
_INSERT = {kind: insert(tables.of_kind(kind)) for kind in KINDS}
_UPDATE = {
    kind: update(tables.of_kind(kind)).where(tables.of_kind(kind).c.id == bindparam("row"))
    for kind in KINDS
}
_APPEND = insert(events)
_BUMP = (
    update(campaigns)
    .where(campaigns.c.id == bindparam("row"))
    .values(revision=campaigns.c.revision + 1)
    .returning(campaigns.c.revision)
)
_BUMP_AND_NOTIFY = _BUMP.returning(
    func.pg_notify(
        CHANNEL, func.concat(campaigns.c.id, literal_column("' '"), campaigns.c.revision)
    )
)


def new_id() -> str:
    return secrets.token_hex(16)


def now() -> str:
    return timestamp(datetime.now(UTC))


def unknown_token() -> Unauthenticated:
    return Unauthenticated("This token is unknown, or has been replaced: ask the GM for a new one.")


def bump_revision(connection: Connection, campaign_id: str, **values: object) -> int:
    """Updates a campaign's row, so that every process wakes its listeners after the commit."""
    statement = _BUMP if connection.dialect.name == "sqlite" else _BUMP_AND_NOTIFY
    return connection.execute(statement, {"row": campaign_id, **values}).scalar() or 0


class Caller(NamedTuple):
    campaign_id: str
    token_hash: str
    act_as: str | None = None


class Transaction:
    def __init__(self, connection: Connection, table: Table, bearer_id: str, revision: int) -> None:
        self.connection = connection
        self.table = table
        # Whose token it is, whoever they act as.
        self.bearer_id = bearer_id
        self.revision = revision

    @classmethod
    def open(cls, connection: Connection, caller: Caller, *, write: bool) -> "Transaction":
        """A write first locks the campaign, which rules out double spends and orders `seq`."""
        key = {"campaign": caller.campaign_id}
        row = connection.execute(_LOCK_CAMPAIGN if write else _CAMPAIGN, key).first()
        seated = connection.execute(_MEMBERS, key).all()
        bearer_id = next((each[0] for each in seated if each[-1] == caller.token_hash), None)
        if row is None or bearer_id is None:
            raise unknown_token()
        everyone: dict[str, MemberRecord] = {each[0]: record_of("member", each) for each in seated}
        table = Table(record_of("campaign", row), everyone, bearer_id, now(), SERVER_DICE, new_id)
        if caller.act_as is not None:
            table.require_gm("send `Act-As`")
            if caller.act_as != EVERYONE and caller.act_as not in everyone:
                raise NotFound("`Act-As` names no member of this campaign.")
            if caller.act_as == EVERYONE and write:
                raise Forbidden("`Act-As: table` only reads: act as a member to write.")
            table.viewer_id = caller.act_as
        return cls(connection, table, bearer_id, row[-1])

    def execute(self, statement: Executable, **parameters: object) -> Any:
        return self.connection.execute(
            statement, {"campaign": self.table.campaign.id, **parameters}
        )

    def _shelve(self, kind: str, rows: Iterable[Any]) -> list[Any]:
        # What is loaded already may have been changed, so it stays.
        shelf = self.table.shelf(kind)
        return [shelf.setdefault(row[0], record_of(kind, row)) for row in rows]

    def fetch(self, kind: str, statement: Executable, **parameters: object) -> list[Any]:
        return self._shelve(kind, self.execute(statement, **parameters))

    def fetch_where(self, kind: str, *conditions: ColumnElement[bool]) -> list[Any]:
        ordered = in_campaign(kind).where(*conditions).order_by(tables.of_kind(kind).c.position)
        return self.fetch(kind, ordered)

    def page(
        self, kind: str, query: PageQuery, *conditions: ColumnElement[bool]
    ) -> tuple[list[Any], str | None]:
        """Oldest first: a page of records, and the cursor of the next."""
        position = tables.of_kind(kind).c.position
        statement = in_campaign(kind).where(position > int(query.cursor or 0), *conditions)
        return query.cut(self.fetch(kind, statement.order_by(position).limit(query.limit + 1)))

    def load(self, kind: str, ids: Iterable[str | None]) -> None:
        shelf, campaign_id = self.table.shelf(kind), self.table.campaign.id
        if missing := {each for each in ids if each and each not in shelf}:
            rows = self.connection.execute(_BY_ID[kind], {"ids": list(missing)})
            self._shelve(kind, (row for row in rows if row[-1] == campaign_id))

    def load_related(self, *character_ids: str | None) -> None:
        """Loads what decides who may see the records loaded so far, and these characters too."""
        table = self.table
        made_by = [each.roll_id for each in table.advantages.values()]
        self.load("roll", made_by + [each.roll_id for each in table.drama_tokens.values()])
        self.load(
            "character",
            [
                *character_ids,
                *(each for roll in table.rolls.values() for each in roll.character_ids()),
                *(each.holder_id for each in table.advantages.values()),
                *(each.character_id for each in table.drama_tokens.values()),
            ],
        )

    def load_usable_advantages(self, character_ids: Iterable[str | None]) -> None:
        """Loads the Advantages that `can` may offer these characters."""
        if self.table.game == "totals" and (ids := [each for each in character_ids if each]):
            self.fetch("advantage", _USABLE_ADVANTAGES, ids=ids)

    def save(self) -> None:
        """Writes what the table has changed."""
        table, run = self.table, self.connection.execute
        campaign = {"campaign_id": table.campaign.id}
        for record in table.added.values():
            run(_INSERT[_KIND_OF[type(record)]], vars(record) | campaign)
        for record in table.changed.values():
            values = {name: value for name, value in vars(record).items() if name != "id"}
            run(_UPDATE[_KIND_OF[type(record)]], values | {"row": record.id})
        if table.events:
            run(_APPEND, [vars(event) | campaign for event in table.events])
            values = {"last_seq": table.campaign.last_seq}
            if any(event.kind == "campaign.changed" for event in table.events):
                values = {
                    name: getattr(table.campaign, name) for name in ("name", "settings", *values)
                }
            self.bump_revision(**values)
        table.added, table.changed, table.events = {}, {}, []

    def bump_revision(self, **values: object) -> None:
        self.revision = bump_revision(self.connection, self.table.campaign.id, **values)
