"""Opens a campaign's state for one request, and saves what the request changed."""

import secrets
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import (
    Connection,
    bindparam,
    delete,
    func,
    insert,
    literal_column,
    select,
    update,
)

from tensided.campaign.kinds import record_kinds
from tensided.campaign.log.records import EventRecord
from tensided.campaign.members.records import MemberRecord
from tensided.campaign.records import CampaignRecord
from tensided.campaign.state import EVERYONE, CampaignState
from tensided.core.dice import SERVER_DICE
from tensided.core.refusals import Forbidden, NotFound, Unauthenticated
from tensided.games.registry import GAMES
from tensided.store import driver, jobs, tables
from tensided.store.driver import Statement, Write
from tensided.store.rows import in_campaign, record_of, row_of, select_records, side_rows
from tensided.store.storage import SqlStorage
from tensided.store.tables import campaigns, members
from tensided.wire.base import timestamp

CHANNEL = "tensided"

# Built once: making a statement takes longer than running it.
_CAMPAIGN = (
    select_records("campaign")
    .add_columns(campaigns.c.revision)
    .where(campaigns.c.id == bindparam("campaign"), campaigns.c.closed_at.is_(None))
)
_LOCK_CAMPAIGN = _CAMPAIGN.with_for_update(key_share=True)
_REVISION = select(campaigns.c.revision).where(campaigns.c.id == bindparam("campaign"))
_MEMBERS = in_campaign("member").add_columns(members.c.token_hash).order_by(members.c.position)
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


@cache
def inserting(kind: str) -> Statement:
    return insert(tables.of_kind(kind))


@cache
def _updating(kind: str) -> Statement:
    return update(tables.of_kind(kind)).where(tables.of_kind(kind).c.id == bindparam("row"))


@cache
def _deleting(kind: str) -> Statement:
    return delete(tables.of_kind(kind)).where(tables.of_kind(kind).c.id == bindparam("row"))


def new_id() -> str:
    return secrets.token_hex(16)


def now() -> str:
    return timestamp(datetime.now(UTC))


def unknown_token() -> Unauthenticated:
    return Unauthenticated("This token is unknown, or has been replaced: ask the GM for a new one.")


def bump_revision(connection: Connection, campaign_id: str, **values: object) -> int:
    """Updates a campaign's row, so that every process wakes its listeners after the commit."""
    statement = _BUMP if connection.dialect.name == "sqlite" else _BUMP_AND_NOTIFY
    return driver.scalar(connection, statement, {"row": campaign_id, **values}) or 0


class Caller(NamedTuple):
    campaign_id: str
    token_hash: str
    act_as: str | None = None


def acting_as(everyone: dict[str, MemberRecord], bearer_id: str, act_as: str, write: bool) -> str:
    if everyone[bearer_id].role != "gm":
        raise Forbidden("Only a GM may send `Act-As`.")
    if act_as != EVERYONE and act_as not in everyone:
        raise NotFound("`Act-As` names no member of this campaign.")
    if act_as == EVERYONE and write:
        raise Forbidden("`Act-As: table` only reads: act as a member to write.")
    return act_as


@dataclass
class OpenCampaign:
    """A campaign and its members, as one transaction found them."""

    connection: Connection
    record: CampaignRecord
    revision: int
    members: dict[str, MemberRecord]
    # Members' ids, by the hash of their token.
    bearers: dict[str, str]
    # Shared by every viewer's state.
    loaded: defaultdict[str, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))
    memo: dict[object, Any] = field(default_factory=dict)

    @classmethod
    def load(cls, connection: Connection, campaign_id: str, *, lock: bool) -> "OpenCampaign":
        """The lock rules out double spends, and puts `seq` in the order of commits."""
        key = {"campaign": campaign_id}
        row = next(driver.rows(connection, _LOCK_CAMPAIGN if lock else _CAMPAIGN, key), None)
        if row is None:
            raise unknown_token()
        rows = list(driver.rows(connection, _MEMBERS, key))
        everyone = {each[0]: record_of("member", each) for each in rows}
        bearers = {each[-1]: each[0] for each in rows}
        return cls(connection, record_of("campaign", row), row[-1], everyone, bearers)

    def viewer_of(self, caller: Caller, *, write: bool) -> str:
        if (bearer_id := self.bearers.get(caller.token_hash)) is None:
            raise unknown_token()
        if caller.act_as is None:
            return bearer_id
        return acting_as(self.members, bearer_id, caller.act_as, write)

    def state_for(self, viewer_id: str) -> CampaignState:
        game = GAMES[self.record.game]
        is_gm = viewer_id in self.members and self.members[viewer_id].role == "gm"
        return CampaignState(
            campaign=self.record,
            game=game,
            kinds=record_kinds(game),
            members=self.members,
            viewer_id=viewer_id,
            now=now(),
            random_dice=SERVER_DICE,
            new_id=new_id,
            storage=SqlStorage(self.connection, self.record, viewer_id, is_gm),
            checkpoint=jobs.checkpoint,
            loaded=self.loaded,
            memo=self.memo,
        )

    def all_events(self, after: int, until: int) -> list[EventRecord]:
        """Whoever may see them."""
        storage = SqlStorage(self.connection, self.record, "", viewer_is_gm=True)
        return storage.events(after, until, until - after, None) if after < until else []


@dataclass
class Transaction:
    connection: Connection
    state: CampaignState
    # Whose token it is, whoever they act as.
    bearer_id: str
    revision: int

    def __post_init__(self) -> None:
        self._saved_campaign = dict(vars(self.state.campaign))

    @classmethod
    def open(cls, connection: Connection, caller: Caller, *, write: bool) -> "Transaction":
        campaign = OpenCampaign.load(connection, caller.campaign_id, lock=write)
        state = campaign.state_for(campaign.viewer_of(caller, write=write))
        return cls(connection, state, campaign.bearers[caller.token_hash], campaign.revision)

    def is_current(self) -> bool:
        """Whether nothing has been written to the campaign since it was opened."""
        key = {"campaign": self.state.campaign.id}
        return bool(driver.scalar(self.connection, _REVISION, key) == self.revision)

    def changes(self) -> list[Write]:
        """What the state has changed, with one statement for each kind of change."""
        state, own = self.state, {"campaign_id": self.state.campaign.id}
        rows: defaultdict[Statement, list[dict[str, Any]]] = defaultdict(list)
        for record in state.changed.values():
            jobs.checkpoint()
            row = row_of(state.game, record.KIND, record)
            row["row"] = row.pop("id")
            rows[_updating(record.KIND)].append(row)
            if side_rows(record):
                rows[_deleting("roll_side")].append({"row": record.id})
        for record in state.added.values():
            rows[inserting(record.KIND)].append(row_of(state.game, record.KIND, record) | own)
        for record in (*state.added.values(), *state.changed.values()):
            for row in side_rows(record):
                rows[inserting("roll_side")].append(row | own)
        for record in state.removed:
            rows[_deleting(record.KIND)].append({"row": record.id})
        for event in state.events:
            rows[inserting("event")].append(vars(event) | own)
        state.added, state.changed, state.removed, state.events = {}, {}, [], []
        return [Write.of(self.connection.dialect, *each) for each in rows.items()]

    def save(self, changes: list[Write] | None = None) -> None:
        if changes := self.changes() if changes is None else changes:
            for write in changes:
                write.run(self.connection)
            before, after = self._saved_campaign, dict(vars(self.state.campaign))
            self._saved_campaign = after
            self.bump_revision(**{name: new for name, new in after.items() if new != before[name]})

    def bump_revision(self, **values: object) -> None:
        self.revision = bump_revision(self.connection, self.state.campaign.id, **values)
