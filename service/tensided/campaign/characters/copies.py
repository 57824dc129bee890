"""Copies of a character, numbered so that each has a name of its own."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import count, islice

from tensided.campaign.characters import changes
from tensided.campaign.characters.access import find_character
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.edits import check_version
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import AnyOf
from tensided.core import limits, names
from tensided.wire.characters import CopyRequest

_NUMBER = re.compile(r"\s+\d+\Z")
_NAMES_TRIED_AT_ONCE = 250


def _numbered(stem: str, number: int) -> str:
    suffix = f" {number}"
    return stem[: limits.NAME - len(suffix)].rstrip() + suffix


def _free_names(state: CampaignState, name: str) -> Iterator[str]:
    stem = _NUMBER.sub("", name)
    candidates = (_numbered(stem, number) for number in count(2))
    while batch := list(islice(candidates, _NAMES_TRIED_AT_ONCE)):
        keys = AnyOf({names.index_key(each) for each in batch})
        # The index of names starts with `archived`, so both of its values are asked for.
        where = {"archived": AnyOf((False, True)), "name_key": keys}
        rows = state.storage.columns(CharacterRecord.KIND, ("name",), where)
        taken = {names.loose_key(each) for (each,) in rows}
        yield from (each for each in batch if names.loose_key(each) not in taken)


def most_copies(state: CampaignState) -> int:
    """How many the viewer may make at once."""
    return min(limits.GROUP, changes.room(state)) if state.is_gm else 0


def copy(state: CampaignState, character_id: str, body: CopyRequest) -> list[CharacterRecord]:
    original = find_character(state, character_id)
    state.require_gm("copy a character")
    check_version(original.version, body)
    changes.check_room(state, body.count)
    starting = original.all_counters
    starting.pop(state.game.sheets.takes_out or "", None)
    copies = []
    for name in islice(_free_names(state, original.name), body.count):
        fresh = replace(
            deepcopy(original),
            id=state.new_id(),
            position=state.next_seq,
            version=1,
            name=name,
            owner_id=None,
            external_id=None,
            archived=False,
            counters=dict.fromkeys(original.counters, 0),
            own_counters=dict.fromkeys(original.own_counters, 0),
        )
        copies.append(changes.add(state, fresh, starting))
    return copies
