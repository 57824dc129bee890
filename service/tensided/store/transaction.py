"""Opens a campaign's state for one request, and saves what the request changed."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import (
    Connection,
    Executable,
    bindparam,
    delete,
    func,
    insert,
    literal_column,
    update,
)

from tensided.campaign.kinds import record_kinds
from tensided.campaign.members.records import MemberRecord
from tensided.campaign.records import CampaignRecord, Record
from tensided.campaign.state import EVERYONE, CampaignState
from tensided.core.dice import SERVER_DICE
from tensided.core.refusals import Forbidden, NotFound, Unauthenticated
from tensided.games.registry import GAMES
from tensided.store import tables
from tensided.store.rows import in_campaign, record_of, row_of, select_records, side_rows
from tensided.store.storage import SqlStorage
from tensided.store.tables import campaigns, members, roll_sides
from tensided.wire.base import timestamp

CHANNEL = "tensided"

# Built once: making a statement takes longer than running it.
_CAMPAIGN = (
    select_records("campaign")
    .add_columns(campaigns.c.revision)
    .where(campaigns.c.id == bindparam("campaign"), campaigns.c.closed_at.is_(None))
)
_LOCK_CAMPAIGN = _CAMPAIGN.with_for_update(key_share=True)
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
def _inserting(kind: str) -> Executable:
    return insert(tables.of_kind(kind))


@cache
def _updating(kind: str) -> Executable:
    return update(tables.of_kind(kind)).where(tables.of_kind(kind).c.id == bindparam("row"))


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


def open_state(
    connection: Connection, campaign: CampaignRecord, everyone: dict[str, MemberRecord], viewer: str
) -> CampaignState:
    game = GAMES[campaign.game]
    is_gm = viewer in everyone and everyone[viewer].role == "gm"
    return CampaignState(
        campaign=campaign,
        game=game,
        kinds=record_kinds(game),
        members=everyone,
        viewer_id=viewer,
        now=now(),
        random_dice=SERVER_DICE,
        new_id=new_id,
        storage=SqlStorage(connection, campaign, viewer, is_gm),
    )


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
        """A write first locks the campaign, which rules out double spends and orders `seq`."""
        key = {"campaign": caller.campaign_id}
        row = connection.execute(_LOCK_CAMPAIGN if write else _CAMPAIGN, key).first()
        rows = connection.execute(_MEMBERS, key).all()
        bearer_id = next((each[0] for each in rows if each[-1] == caller.token_hash), None)
        if row is None or bearer_id is None:
            raise unknown_token()
        everyone = {each[0]: record_of("member", each) for each in rows}
        viewer_id = bearer_id
        if caller.act_as is not None:
            viewer_id = acting_as(everyone, bearer_id, caller.act_as, write)
        state = open_state(connection, record_of("campaign", row), everyone, viewer_id)
        return cls(connection, state, bearer_id, row[-1])

    def _rows(self, records: Iterable[Record]) -> dict[str, list[dict[str, Any]]]:
        by_kind = defaultdict(list)
        for record in records:
            by_kind[record.KIND].append(row_of(self.state.game, record.KIND, record))
        return by_kind

    def save(self) -> None:
        """Writes what the state has changed, with one statement for each kind of change."""
        state, run = self.state, self.connection.execute
        campaign = state.campaign
        own = {"campaign_id": campaign.id}
        for kind, rows in self._rows(state.added.values()).items():
            run(_inserting(kind), [row | own for row in rows])
        for kind, rows in self._rows(state.changed.values()).items():
            keyed = [{"row" if name == "id" else name: row[name] for name in row} for row in rows]
            run(_updating(kind), keyed)
        saved = [*state.added.values(), *state.changed.values()]
        if sides := [row | own for record in saved for row in side_rows(record)]:
            if stale := {row["id"] for row in sides}.difference(state.added):
                run(delete(roll_sides).where(roll_sides.c.id.in_(stale)))
            run(_inserting("roll_side"), sides)
        for record in state.removed:
            table = tables.of_kind(record.KIND)
            run(delete(table).where(table.c.id == record.id))
        if state.events:
            run(_inserting("event"), [vars(event) | own for event in state.events])
            before, self._saved_campaign = self._saved_campaign, dict(vars(campaign))
            changed = {name: new for name, new in vars(campaign).items() if new != before[name]}
            self.bump_revision(**changed)
        state.added, state.changed, state.removed, state.events = {}, {}, [], []

    def bump_revision(self, **values: object) -> None:
        self.revision = bump_revision(self.connection, self.state.campaign.id, **values)
