"""The names that one caller's command may use."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from tensided.campaign.characters.access import find_controlled, with_name_seen
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import AnyOf, Search, StartsWith
from tensided.core import limits
from tensided.core.commands import Character, Vocabulary

# A few more than are offered, since some are dropped as already named or ambiguous.
_MOST_FOUND = limits.COMPLETIONS + 10


class _VisibleCharacters:
    """Looks characters up by the index on their names, so the size of the cast does not matter."""

    def __init__(self, state: CampaignState) -> None:
        self._state = state

    def _find(self, name_key: AnyOf | StartsWith) -> list[Character]:
        seen = None if self._state.is_gm else with_name_seen("id")
        where = {"archived": False, "name_key": name_key}
        search = Search(where, seen, limit=_MOST_FOUND, ordered_by="name_key")
        return [Character(each.id, each.name) for each in self._state.find(CharacterRecord, search)]

    def named(self, keys: Collection[str]) -> Sequence[Character]:
        return self._find(AnyOf(keys))

    def starting_with(self, prefix: str) -> Sequence[Character]:
        return self._find(StartsWith(prefix))


def vocabulary_for(state: CampaignState, character_id: str | None) -> Vocabulary:
    character = find_controlled(state, character_id, "/character_id") if character_id else None
    found = state.game.commands.vocabulary(state, character)
    return replace(found, characters=_VisibleCharacters(state))
