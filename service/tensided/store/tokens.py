"""Members' tokens: 256 random bits, of which only a hash is kept."""

import hashlib
import secrets
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, or_, select, update

from tensided.store.tables import members
from tensided.store.transaction import bump_revision

_FIND = select(members.c.campaign_id, members.c.token_hash).where(
    or_(members.c.token_hash == bindparam("hash"), members.c.next_token_hash == bindparam("hash"))
)


class Found(NamedTuple):
    campaign_id: str
    # For a member's own new token, until its first use: the hash of the one that it replaces.
    token_hash: str


def hashed(text: str) -> str:
    # A token is too random to guess, so a slow hash would add nothing.
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def issue(connection: Connection, member_id: str, *, at_first_use: bool = False) -> str:
    token = secrets.token_hex(32)
    hashes = {"token_hash": hashed(token), "next_token_hash": None}
    if at_first_use:
        hashes = {"next_token_hash": hashed(token)}
    connection.execute(update(members).where(members.c.id == member_id).values(hashes))
    return token


def find(connection: Connection, token_hash: str) -> Found | None:
    row = connection.execute(_FIND, {"hash": token_hash}).first()
    return None if row is None else Found(*row)


def take_up(connection: Connection, campaign_id: str, token_hash: str) -> int:
    """Makes a member's own new token their only one. Gives the campaign's new revision."""
    revision = bump_revision(connection, campaign_id)
    waiting = update(members).where(members.c.next_token_hash == token_hash)
    connection.execute(waiting.values(token_hash=token_hash, next_token_hash=None))
    return revision
