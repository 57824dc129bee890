"""Who may see, and who controls, a character. What may not be seen is `not_found`."""

from collections.abc import Collection

from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import AnyOf, Search, SeenThrough
from tensided.core.refusals import Forbidden, NotFound

# The visibilities at which other players see a character's sheet, and at which its name.
_SHEET_SHOWN = ("table",)
_NAME_SHOWN = ("table", "name")
_MOST_LISTED = 20
_MOST_AT_ONCE = 500


def controls(state: CampaignState, character: CharacterRecord) -> bool:
    return character.owner_id == state.viewer_id or state.is_gm


def knows_of(state: CampaignState, character: CharacterRecord) -> bool:
    return character.visibility in _NAME_SHOWN or controls(state, character)


def sees_sheet(state: CampaignState, character: CharacterRecord) -> bool:
    return character.visibility in _SHEET_SHOWN or controls(state, character)


def sees_sheet_of(state: CampaignState, character_id: str | None) -> bool:
    """Also true where there is no character, and so no sheet to keep secret."""
    return character_id is None or sees_sheet(state, state.characters[character_id])


def with_name_seen(field: str) -> SeenThrough:
    """`knows_of`, for a search."""
    return SeenThrough(field, _NAME_SHOWN)


def with_sheet_seen(field: str) -> SeenThrough:
    """`sees_sheet_of`, for a search."""
    return SeenThrough(field, _SHEET_SHOWN)


def own_characters(state: CampaignState) -> list[CharacterRecord]:
    """The viewer's oldest unarchived characters: as many as `can` lists one by one."""
    key = "own characters", state.viewer_id
    if key not in state.memo:
        search = Search({"owner_id": state.viewer_id, "archived": False}, limit=_MOST_LISTED)
        state.memo[key] = state.find(CharacterRecord, search)
    found: list[CharacterRecord] = state.memo[key]
    return found


def load_own_characters(state: CampaignState, member_ids: Collection[str]) -> list[str] | None:
    """Loads `own_characters` for many members with one query, and gives those characters' ids.

    It gives None if they have too many, which leaves each to load their own.
    """
    search = Search({"owner_id": AnyOf(member_ids), "archived": False}, limit=_MOST_AT_ONCE)
    found = state.find(CharacterRecord, search)
    if len(found) == _MOST_AT_ONCE:
        return None
    owned: dict[str | None, list[CharacterRecord]] = {each: [] for each in member_ids}
    for character in found:
        owned[character.owner_id].append(character)
    for member_id, characters in owned.items():
        state.memo["own characters", member_id] = characters[:_MOST_LISTED]
    return [character.id for character in found]


def find_character(
    state: CampaignState, character_id: str, pointer: str | None = None
) -> CharacterRecord:
    found = state.get(CharacterRecord, character_id)
    if found is None or not knows_of(state, found):
        raise NotFound("This campaign has no character with that id.", pointer)
    return found


def find_controlled(
    state: CampaignState, character_id: str, pointer: str | None = None
) -> CharacterRecord:
    found = find_character(state, character_id, pointer)
    if not controls(state, found):
        raise Forbidden("Only this character's owner or a GM may do that.", pointer)
    return found
