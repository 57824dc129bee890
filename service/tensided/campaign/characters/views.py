"""A character as the viewer may see it. A field is shown only if it is named here."""

from collections.abc import Iterator, Sequence
from typing import cast

from tensided.campaign import paging
from tensided.campaign.characters import access, counters, offers
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.state import CampaignState
from tensided.wire.characters import Character, CharacterList, CharacterQuery


def _show(state: CampaignState, character: CharacterRecord) -> Character:
    shown: Character = {"id": character.id, "name": character.name, "kind": character.kind}
    if counters.is_out(state, character):
        shown["out"] = True
    if not access.sees_sheet(state, character):
        return {**shown, "archived": True} if character.archived else shown
    if character.out_at:
        shown["out_at"] = character.out_at
    if character.owner_id:
        shown["owner_id"] = character.owner_id
    if character.external_id:
        shown["external_id"] = character.external_id
    shown["version"] = character.version
    shown["visibility"] = character.visibility
    shown["archived"] = character.archived
    shown["sheet"] = state.game.sheets.show(character.sheet)
    shown["counters"] = character.counters
    if character.own_counters:
        shown["sheet"]["counters"] = character.sheet["counters"]
        own = character.own_counters.items()
        shown["own_counters"] = [{"name": name, "value": value} for name, value in own]
    shown |= cast(Character, state.game.sheets.show_progress(character))
    shown["notes"] = character.notes
    shown["metadata"] = character.metadata
    if state.wants_can:
        shown["can"] = offers.on_character(state, character)
    return shown


def show_characters(state: CampaignState, found: Sequence[CharacterRecord]) -> Iterator[Character]:
    controlled = [each.id for each in found if state.wants_can and access.controls(state, each)]
    state.game.choices.load_for_fields(state, controlled)
    return (_show(state, each) for each in found)


def show_character(state: CampaignState, character: CharacterRecord) -> Character:
    return next(show_characters(state, [character]))


def show_list(state: CampaignState, found: Sequence[CharacterRecord]) -> CharacterList:
    return {"items": paging.all_items(state, show_characters(state, found))}


def search(state: CampaignState, query: CharacterQuery) -> CharacterList:
    filters = ("owner_id", "kind", "external_id", "archived")
    where = {name: value for name, value in query.given().items() if name in filters}
    # A filter on what is part of a hidden sheet must not find its character.
    by_sheet = "owner_id" in where or "external_id" in where
    seen = access.with_sheet_seen("id") if by_sheet else access.with_name_seen("id")
    answer: CharacterList = paging.find_page(
        state, CharacterRecord, query, where, show_characters, seen_through=seen
    )
    return answer
