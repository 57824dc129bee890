"""First answers kept for `Idempotency-Key`. The campaign's lock settles two that race."""

import time
import zlib
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar, cast

from pydantic_core import from_json
from sqlalchemy import Connection, bindparam, delete, insert, select

from tensided.campaign.paging import encode
from tensided.core.refusals import IdempotencyKeyReused
from tensided.store.tables import answers
from tensided.store.tokens import hashed
from tensided.store.transaction import Transaction

T = TypeVar("T")

KEPT_SECONDS = 24 * 60 * 60
_BATCH = 500

_FIND = select(answers).where(answers.c.id == bindparam("id"))
_KEEP = insert(answers)


class Attempt(NamedTuple):
    key: str
    # The method, address and body, in a form that is equal when they are.
    request: str


class Outcome(NamedTuple, Generic[T]):
    answer: T
    # What to `keep`, if this is the first answer to a request with a key.
    row: dict[str, object] | None = None
    # Whether an expired answer has the same key.
    replaces: bool = False


def once(tx: Transaction, attempt: Attempt | None, work: Callable[[Transaction], T]) -> Outcome[T]:
    """Does the work, unless this attempt has been answered before. It writes nothing itself."""
    if attempt is None:
        return Outcome(work(tx))
    answer_id = hashed(f"{tx.state.viewer_id} {attempt.key}")
    request_hash, now = hashed(attempt.request), int(time.time())
    first = tx.connection.execute(_FIND, {"id": answer_id}).first()
    if first and first.given_at > now - KEPT_SECONDS:
        if first.request_hash != request_hash:
            raise IdempotencyKeyReused(
                "This Idempotency-Key was used for a different request: send a new key."
            )
        kept = first.answer if first.body is None else from_json(zlib.decompress(first.body))
        return Outcome(cast(T, kept))
    answer = work(tx)
    row = {"id": answer_id, "campaign_id": tx.state.campaign.id, "request_hash": request_hash}
    # Most of a large answer is `can`, which repeats itself.
    body = zlib.compress(encode(answer))
    return Outcome(answer, {**row, "body": body, "given_at": now}, replaces=first is not None)


def keep(connection: Connection, outcome: Outcome[T]) -> None:
    if outcome.row:
        if outcome.replaces:
            connection.execute(delete(answers).where(answers.c.id == outcome.row["id"]))
        connection.execute(_KEEP, outcome.row)


def remove_some_expired(connection: Connection) -> bool:
    """Says whether there may be more."""
    expired = select(answers.c.id).where(answers.c.given_at <= int(time.time()) - KEPT_SECONDS)
    gone = connection.execute(delete(answers).where(answers.c.id.in_(expired.limit(_BATCH))))
    return gone.rowcount == _BATCH
