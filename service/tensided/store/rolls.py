"""Rolls in the database."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from tensided.campaign import access, commands, previews, rolls, rulings, views
from tensided.campaign.records import RollRecord
from tensided.campaign.state import Table
from tensided.store.tables import drama_tokens
from tensided.store.transaction import Transaction
from tensided.wire.base import Body, Versioned
from tensided.wire.referee import Contest
from tensided.wire.roll_requests import (
    Choice,
    NewCommandRoll,
    NewRoll,
    RollEdit,
    RollSide,
    Staging,
    ThrowRequest,
)
from tensided.wire.rolls import Roll

B = TypeVar("B", bound=Body)


def _load(tx: Transaction, roll_id: str | None, body: Body | None) -> None:
    """Loads a roll, what it has touched, and what a request names."""
    tx.load("roll", [roll_id])
    advantage_ids = [each for roll in tx.table.rolls.values() for each in roll.advantage_ids()]
    character_ids: list[str | None] = []
    for part in [body, body.actor, body.opponent] if isinstance(body, NewRoll) else [body]:
        if isinstance(part, Choice):
            advantage_ids += part.advantages or ()
        if isinstance(part, RollSide | NewCommandRoll):
            character_ids.append(part.character_id)
        if isinstance(part, Staging):
            character_ids.append(part.target_id)
        if isinstance(part, NewRoll | RollEdit) and part.advantage:
            character_ids.append(part.advantage.holder_id)
    tx.load("advantage", advantage_ids)
    tx.load_related(*character_ids)


def load_for_can(tx: Transaction, found: Iterable[RollRecord]) -> None:
    waiting = [roll for roll in found if roll.status == "waiting"]
    tx.load_usable_advantages(roll.character_id(side) for roll in waiting for side in roll.sides)


def _show(tx: Transaction, roll: RollRecord) -> Roll:
    load_for_can(tx, [roll])
    return views.show_roll(tx.table, roll, with_chances=True)


def create(tx: Transaction, body: NewRoll) -> Roll:
    _load(tx, None, body)
    return _show(tx, rolls.create(tx.table, body))


def create_from_command(tx: Transaction, body: NewCommandRoll) -> Roll:
    _load(tx, None, body)
    return _show(tx, commands.roll(tx.table, body))


def get(tx: Transaction, roll_id: str) -> Roll:
    _load(tx, roll_id, None)
    return _show(tx, access.roll(tx.table, roll_id))


def change(
    tx: Transaction, action: Callable[[Table, str, B], RollRecord], roll_id: str, body: B
) -> Roll:
    _load(tx, roll_id, body)
    return _show(tx, action(tx.table, roll_id, body))


def void(tx: Transaction, roll_id: str, body: Versioned) -> Roll:
    tx.fetch_where("drama_token", drama_tokens.c.roll_id == roll_id)
    return change(tx, rulings.void, roll_id, body)


def preview(tx: Transaction, body: NewRoll) -> Contest:
    _load(tx, None, body)
    return previews.of_roll(tx.table, body)


def preview_throw(tx: Transaction, roll_id: str, body: ThrowRequest) -> Contest:
    _load(tx, roll_id, body)
    return previews.of_throw(tx.table, roll_id, body)
