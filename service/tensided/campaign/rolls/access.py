"""Who may see, and who controls, a roll and its sides. What may not be seen is `not_found`."""

from tensided.campaign.characters.access import knows_of, sees_sheet
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.campaign.rolls.results import Sight
from tensided.campaign.state import CampaignState
from tensided.core.refusals import NotFound


def owner_of(state: CampaignState, roll: RollRecord, side: Side) -> str | None:
    """The member, besides any GM, who controls a side."""
    return state.characters[side.character_id].owner_id if side.character_id else roll.author_id


def controls_side(state: CampaignState, roll: RollRecord, side: Side) -> bool:
    return owner_of(state, roll, side) == state.viewer_id or state.is_gm


def is_players(state: CampaignState, roll: RollRecord, side: Side) -> bool:
    return state.role_of(owner_of(state, roll, side)) == "player"


def sees_roll(state: CampaignState, roll: RollRecord) -> bool:
    if roll.visibility == "table" or state.is_gm:
        return True
    insiders = [roll.author_id, *(owner_of(state, roll, side) for side in roll.sides)]
    return roll.visibility == "private" and state.viewer_id in insiders


def sees_difficulty(state: CampaignState, roll: RollRecord) -> bool:
    return not roll.secret or state.is_gm


def sees_throw(state: CampaignState, roll: RollRecord, side: Side) -> bool:
    return not roll.secret or state.is_gm or is_players(state, roll, side)


def sight_of(state: CampaignState, roll: RollRecord, side: Side) -> Sight:
    throw = sees_throw(state, roll, side)
    if side.character_id is None:
        return Sight(throw=throw)
    character = state.characters[side.character_id]
    return Sight(knows_of(state, character), throw, sees_sheet(state, character))


def find_roll(state: CampaignState, roll_id: str) -> RollRecord:
    found = state.get(RollRecord, roll_id)
    if found is None or not sees_roll(state, found):
        raise NotFound("This campaign has no roll with that id.")
    return found
