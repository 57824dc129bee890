"""Brings characters into line with a client's own list of them, matched by `external_id`."""

from collections.abc import Collection

from tensided.campaign.characters import changes
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import AnyOf
from tensided.core import names
from tensided.core.refusals import Fault, Invalid, Refusal, within
from tensided.wire.characters import SyncedCharacter, SyncRequest


def _oldest_unarchived(state: CampaignState, external_ids: Collection[str]) -> dict[str, str]:
    """Characters' ids, by their external ids."""
    columns = ("position", "id", "external_id", "archived")
    where = {"external_id": AnyOf(external_ids)}
    rows = sorted(state.storage.columns(CharacterRecord.KIND, columns, where), reverse=True)
    return {external_id: id for _, id, external_id, archived in rows if not archived}


def _create(state: CampaignState, item: SyncedCharacter) -> CharacterRecord:
    if item.name is None:
        unknown = names.quoted(item.external_id)
        raise Invalid(f"No character has the `external_id` {unknown} yet: send a `name`.", "/name")
    return changes.create_named(state, item.name, item, item.counters)


def _apply(state: CampaignState, item: SyncedCharacter, known_id: str | None) -> CharacterRecord:
    try:
        return changes.edit(state, known_id, item) if known_id else _create(state, item)
    except Refusal as refusal:
        # Even a refusal that names no field must say which item it is about.
        refusal.faults = refusal.faults or [Fault("", refusal.detail)]
        raise


def sync(state: CampaignState, body: SyncRequest) -> list[CharacterRecord]:
    state.require_gm("sync characters")
    wanted: set[str] = set()
    for index, item in enumerate(body.items):
        if item.external_id in wanted:
            raise Invalid(
                f"Two items have the `external_id` {names.quoted(item.external_id)}: keep one.",
                f"/items/{index}/external_id",
            )
        wanted.add(item.external_id)
    known = _oldest_unarchived(state, wanted)
    state.load(CharacterRecord, known.values())
    synced = []
    for index, item in enumerate(body.items):
        state.checkpoint()
        with within(f"/items/{index}"):
            synced.append(_apply(state, item, known.get(item.external_id)))
    return synced
