"""Characters in the database."""

from sqlalchemy import ColumnElement, bindparam, func, or_, select, true

from tensided.campaign import access, characters, counters, views
from tensided.campaign.records import CharacterRecord
from tensided.store import tables
from tensided.store.transaction import Transaction, in_campaign
from tensided.wire.base import Versioned
from tensided.wire.characters import (
    Adjustment,
    Character,
    CharacterEdit,
    CharacterList,
    CharacterQuery,
    NewCharacter,
)
from tensided.wire.paging import listed

# Each costs an event, and a change of owner must fit in one short write however old the hero is.
_MOST_ROLLS_HIDDEN = 1_000
_COLUMNS = tables.characters.c
_UNARCHIVED = select(func.count()).where(
    _COLUMNS.campaign_id == bindparam("campaign"), ~_COLUMNS.archived
)


def seen_with(tx: Transaction, *visibilities: str) -> ColumnElement[bool]:
    """Narrows a query to the caller's characters and those of these visibilities."""
    if tx.table.is_gm:
        return true()
    return or_(_COLUMNS.visibility.in_(visibilities), _COLUMNS.owner_id == tx.table.viewer_id)


def _show(tx: Transaction, found: list[CharacterRecord]) -> list[Character]:
    tx.load_usable_advantages(each.id for each in found if access.controls(tx.table, each))
    return [views.show_character(tx.table, each) for each in found]


def create(tx: Transaction, body: NewCharacter) -> Character:
    return _show(tx, [characters.create(tx.table, body, tx.execute(_UNARCHIVED).scalar())])[0]


def get(tx: Transaction, character_id: str) -> Character:
    tx.load("character", [character_id])
    return _show(tx, [access.character(tx.table, character_id)])[0]


def search(tx: Transaction, query: CharacterQuery) -> CharacterList:
    # A filter on what is part of a hidden sheet must not find its character.
    inward = query.owner_id is not None or query.external_id is not None
    conditions = [seen_with(tx, "table") if inward else seen_with(tx, "table", "name")]
    for name in ("owner_id", "kind", "external_id", "archived"):
        if (wanted := getattr(query, name)) is not None:
            conditions.append(_COLUMNS[name] == wanted)
    page, cursor = tx.page("character", query, *conditions)
    found: CharacterList = listed(_show(tx, page), cursor)
    return found


def _load_what_it_shows(tx: Transaction, character_id: str, body: CharacterEdit) -> None:
    """Loads the records that someone would lose sight of along with the character's sheet."""
    character = access.controlled(tx.table, character_id)
    new_owner = body.owner_id not in (None, character.owner_id or "")
    if new_owner or body.visibility not in (None, character.visibility):
        advantage, token, roll = tables.advantages.c, tables.drama_tokens.c, tables.rolls.c
        tx.fetch_where("advantage", advantage.holder_id == character_id, advantage.uses > 0)
        tx.fetch_where("drama_token", token.character_id == character_id, ~token.spent)
        if new_owner:
            in_it = or_(roll.actor_id == character_id, roll.opponent_id == character_id)
            private = in_campaign("roll").where(in_it, roll.visibility == "private")
            tx.fetch("roll", private.order_by(roll.position.desc()).limit(_MOST_ROLLS_HIDDEN))
        tx.load_related()


def edit(tx: Transaction, character_id: str, body: CharacterEdit) -> Character:
    tx.load("character", [character_id])
    _load_what_it_shows(tx, character_id, body)
    restores = body.archived is False and tx.table.characters[character_id].archived
    unarchived = tx.execute(_UNARCHIVED).scalar() if restores else 0
    return _show(tx, [characters.edit(tx.table, character_id, body, unarchived)])[0]


def archive(tx: Transaction, character_id: str, query: Versioned) -> None:
    tx.load("character", [character_id])
    characters.archive(tx.table, character_id, query)


def adjust(tx: Transaction, character_id: str, body: Adjustment) -> Character:
    tx.load("character", [character_id])
    return _show(tx, [counters.adjust(tx.table, character_id, body)])[0]
