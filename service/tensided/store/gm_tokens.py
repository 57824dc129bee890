"""What an operator does for a GM who has lost their token."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from tensided.store import tokens
from tensided.store.tables import campaigns, members
from tensided.store.transaction import bump_revision


class Gm(NamedTuple):
    campaign_id: str
    campaign: str
    game: str
    id: str
    name: str


def list_gms(connection: Connection) -> list[Gm]:
    columns = campaigns.c.id, campaigns.c.name, campaigns.c.game, members.c.id, members.c.name
    found = (
        select(*columns)
        .join_from(campaigns, members)
        .where(members.c.role == "gm", campaigns.c.closed_at.is_(None))
        .order_by(campaigns.c.created_at, campaigns.c.id, members.c.position)
    )
    return [Gm(*row) for row in connection.execute(found)]


def replace_token(connection: Connection, gm: Gm) -> str:
    bump_revision(connection, gm.campaign_id)
    return tokens.issue(connection, gm.id)
