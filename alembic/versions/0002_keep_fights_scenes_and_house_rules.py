"""Keep fights, scenes and house rules"""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from alembic import op

from tensided.campaign.transfer.upgrades import roll_from_version_1
from tensided.core.names import index_key

revision = "0002"
down_revision = "0001"

_BATCH = 500
_OLD_TEXT = ("intent", "ties", "target_id")
_OLD_JSON = ("advantage", "actor", "opponent", "ledger")
_NEW_JSON = ("rules", "sides", "extras", "effects")
# Ordered by code point on both databases.
_SORTABLE = sa.String().with_variant(sa.String(collation="C"), "postgresql")


def _index(table: str, *columns: str, where_set: str | None = None) -> None:
    is_set = sa.text(f"{where_set} IS NOT NULL") if where_set else None
    name = "_".join(("ix", table, *columns))
    op.create_index(name, table, list(columns), sqlite_where=is_set, postgresql_where=is_set)


def _rewrite(table: sa.TableClause, change: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    """Sets, in every row, the columns that `change` gives for it."""
    connection, last = op.get_bind(), ""
    update = table.update().where(table.c.id == sa.bindparam("row"))
    ordered = table.select().order_by(table.c.id).limit(_BATCH)
    while rows := connection.execute(ordered.where(table.c.id > last)).mappings().all():
        connection.execute(update, [change(dict(row)) | {"row": row["id"]} for row in rows])
        last = rows[-1]["id"]


def _campaigns() -> None:
    op.add_column("campaigns", sa.Column("scene_id", sa.String()))
    op.add_column("campaigns", sa.Column("seed", sa.String()))
    op.add_column(
        "campaigns", sa.Column("draws", sa.BigInteger(), nullable=False, server_default="0")
    )


def _characters() -> None:
    for name, kind, default in (
        ("own_counters", sa.JSON(), "{}"),
        ("out_at", sa.Integer(), "0"),
        ("name_key", _SORTABLE, ""),
    ):
        op.add_column("characters", sa.Column(name, kind, nullable=False, server_default=default))
    table = sa.table("characters", *map(sa.column, ("id", "name", "name_key")))
    _rewrite(table, lambda row: {"name_key": index_key(row["name"])})
    op.drop_index("ix_characters_owner_id", "characters")
    _index("characters", "owner_id", "archived", "position")
    _index("characters", "campaign_id", "archived", "position")
    _index("characters", "campaign_id", "archived", "name_key")
    _index("characters", "campaign_id", "external_id", "position")


def _rolls() -> None:
    for name in _NEW_JSON:
        op.add_column("rolls", sa.Column(name, sa.JSON(), nullable=False, server_default="{}"))
    for name in ("group_id", "scene_id", "held_up_by"):
        op.add_column("rolls", sa.Column(name, sa.String()))
    op.add_column(
        "rolls",
        sa.Column("lists_opponents", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    games = {
        row.id: row.game for row in op.get_bind().execute(sa.text("SELECT id, game FROM campaigns"))
    }

    def upgraded(old: dict[str, Any]) -> dict[str, Any]:
        new = roll_from_version_1(games[old["campaign_id"]], old)
        has_outcome = old["difficulty"] is not None or old["opponent"] is not None
        held_up_by = {"waiting": "sides", "open": "gm" if has_outcome else None}.get(old["status"])
        return {name: new[name] for name in _NEW_JSON} | {"held_up_by": held_up_by}

    plain = ("id", "campaign_id", "status", "difficulty", "actor_id", "opponent_id", "held_up_by")
    columns: list[sa.ColumnClause[Any]] = [sa.column(name) for name in (*plain, *_OLD_TEXT)]
    columns += [sa.column(name, sa.JSON()) for name in (*_OLD_JSON, *_NEW_JSON)]
    _rewrite(sa.table("rolls", *columns), upgraded)
    with op.batch_alter_table("rolls") as rolls:
        for name in (*_OLD_TEXT, *_OLD_JSON):
            rolls.drop_column(name)
    _index("rolls", "group_id", "position", where_set="group_id")
    _index("rolls", "scene_id", "position", where_set="scene_id")
    _index("rolls", "campaign_id", "held_up_by", "position", where_set="held_up_by")


def _create_table(name: str, key: list[str], *columns: sa.Column[Any]) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("campaign_id", sa.String(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        *columns,
        sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"),
        sa.ForeignKeyConstraint(
            ["campaign_id"], ["campaigns.id"], name=f"fk_{name}_campaign_id", ondelete="CASCADE"
        ),
    )


def upgrade() -> None:
    _campaigns()
    _characters()
    _rolls()
    _create_table(
        "roll_sides",
        ["id", "character_id"],
        sa.Column("character_id", sa.String(), nullable=False),
        sa.Column("visibility", sa.String(), nullable=False),
    )
    _index("roll_sides", "campaign_id")
    _index("roll_sides", "character_id", "visibility", "position")
    _create_table(
        "scenes",
        ["id"],
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("order", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("current_id", sa.String()),
        sa.Column("turns", sa.JSON(), nullable=False),
        sa.Column("before_last_turn", sa.JSON()),
    )
    _index("scenes", "campaign_id", "position")
    _index("drama_tokens", "campaign_id", "spent", "withdrawn", "position")
    _index("events", "character_id", "seq", where_set="character_id")
    op.add_column("answers", sa.Column("body", sa.LargeBinary()))
