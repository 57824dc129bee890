"""First answers kept for `Idempotency-Key`. The campaign's lock settles two that race."""

import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast

from sqlalchemy import Connection, bindparam, delete, insert, select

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


def once(tx: Transaction, attempt: Attempt, work: Callable[[Transaction], T]) -> T:
    answer_id = hashed(f"{tx.state.viewer_id} {attempt.key}")
    request_hash, now = hashed(attempt.request), int(time.time())
    if first := tx.connection.execute(_FIND, {"id": answer_id}).first():
        if first.given_at <= now - KEPT_SECONDS:
            tx.connection.execute(delete(answers).where(answers.c.id == answer_id))
        elif first.request_hash == request_hash:
            return cast(T, first.answer)
        else:
            raise IdempotencyKeyReused(
                "This Idempotency-Key was used for a different request: send a new key."
            )
    answer = work(tx)
    row = {"id": answer_id, "campaign_id": tx.state.campaign.id, "request_hash": request_hash}
    tx.connection.execute(_KEEP, {**row, "answer": answer, "given_at": now})
    return answer


def remove_some_expired(connection: Connection) -> bool:
    """Says whether there may be more."""
    expired = select(answers.c.id).where(answers.c.given_at <= int(time.time()) - KEPT_SECONDS)
    gone = connection.execute(delete(answers).where(answers.c.id.in_(expired.limit(_BATCH))))
    return gone.rowcount == _BATCH
