"""A stored roll's terms: what it is for, what it must beat, and who sees it."""

from typing import Any

from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.state import CampaignState
from tensided.core.refusals import Invalid
from tensided.wire.roll_requests import NewRoll, RollEdit

# These are fields of the record. Any other term is the game's own, and lies in `extras`.
_SHARED = ("difficulty", "action", "visibility", "secret")


def read_terms(state: CampaignState, roll: RollRecord, body: NewRoll | RollEdit) -> dict[str, Any]:
    """The terms that `body` would change, with their new values, once checked."""
    body.check_game(state.game.name)
    if body.difficulty is not None and roll.opponents:
        raise Invalid("A roll has a `difficulty` or opponents, not both.", "/difficulty")
    if body.secret or body.visibility == "gm":
        state.require_gm("make a roll secret or hide it from all players")
    shared = {name: value for name in _SHARED if (value := getattr(body, name)) is not None}
    if body.action == "":
        shared["action"] = None
    own = state.game.rolls.read_terms(state, roll, body)
    return {name: value for name, value in shared.items() if value != getattr(roll, name)} | {
        name: value for name, value in own.items() if value != roll.extras.get(name)
    }


def set_terms(roll: RollRecord, terms: dict[str, Any]) -> None:
    for name, value in terms.items():
        if name in _SHARED:
            setattr(roll, name, value)
        elif value is None:
            del roll.extras[name]
        else:
            roll.extras[name] = value
