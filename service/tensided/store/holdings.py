"""Advantages and Drama Tokens in the database."""

from sqlalchemy import ColumnElement, exists, or_

from tensided.campaign import holdings, views
from tensided.store.characters import seen_with
from tensided.store.tables import advantages, characters, drama_tokens
from tensided.store.transaction import Transaction
from tensided.wire.holdings import (
    Advantage,
    AdvantageList,
    DramaToken,
    DramaTokenList,
    DramaTokenQuery,
    NewAdvantage,
)
from tensided.wire.paging import PageQuery, listed


def _sheet_seen(tx: Transaction, character_id: ColumnElement[str]) -> ColumnElement[bool]:
    return exists().where(characters.c.id == character_id, seen_with(tx, "table"))


def grant_advantage(tx: Transaction, body: NewAdvantage) -> Advantage:
    tx.load("character", [body.holder_id])
    return views.show_advantage(tx.table, holdings.grant_advantage(tx.table, body))


def list_advantages(tx: Transaction, query: PageQuery) -> AdvantageList:
    holder = advantages.c.holder_id
    seen = or_(holder.is_(None), _sheet_seen(tx, holder))
    page, cursor = tx.page("advantage", query, advantages.c.uses > 0, seen)
    tx.load_related()
    found: AdvantageList = listed([views.show_advantage(tx.table, each) for each in page], cursor)
    return found


def remove_advantage(tx: Transaction, advantage_id: str) -> None:
    tx.load("advantage", [advantage_id])
    tx.load_related()
    holdings.remove_advantage(tx.table, advantage_id)


def list_drama_tokens(tx: Transaction, query: DramaTokenQuery) -> DramaTokenList:
    token = drama_tokens.c
    seen = _sheet_seen(tx, token.character_id)
    page, cursor = tx.page("drama_token", query, token.spent == query.spent, ~token.withdrawn, seen)
    tx.load_related()
    found: DramaTokenList = listed(
        [views.show_drama_token(tx.table, each) for each in page], cursor
    )
    return found


def spend_drama_token(tx: Transaction, token_id: str) -> DramaToken:
    tx.load("drama_token", [token_id])
    tx.load_related()
    return views.show_drama_token(tx.table, holdings.spend_drama_token(tx.table, token_id))
