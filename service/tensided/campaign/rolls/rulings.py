"""What only a GM does to a roll: correct, settle, reopen and void it."""

from tensided.campaign.edits import check_version
from tensided.campaign.log.hiding import announcing_hidden
from tensided.campaign.rolls import access, ledger, lifecycle
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.sides import Participant, check_gm_roll_waits_on_no_player
from tensided.campaign.rolls.terms import read_terms, set_terms
from tensided.campaign.state import CampaignState
from tensided.core.refusals import WrongState
from tensided.wire.base import Versioned
from tensided.wire.roll_requests import RollEdit

_ALLOWED_WHEN = {
    "settle": ("open",),
    "reopen": ("settled",),
    "void": ("waiting", "open", "settled"),
}
_ALWAYS_CORRECTABLE = ("action", "secret", "visibility")


def allows(state: CampaignState, roll: RollRecord, ruling: str) -> bool:
    """Whether the roll can now be told to `settle`, `reopen` or `void`."""
    in_game = ruling != "reopen" or state.game.rolls.can_reopen
    return in_game and roll.status in _ALLOWED_WHEN[ruling]


def find_for_gm(state: CampaignState, roll_id: str, body: Versioned, to_do: str) -> RollRecord:
    roll = access.find_roll(state, roll_id)
    state.require_gm(to_do)
    check_version(roll.version, body)
    return roll


def correctable(state: CampaignState, roll: RollRecord, name: str) -> bool:
    locked = roll.status == "void" or allows(state, roll, "reopen")
    return name in _ALWAYS_CORRECTABLE or not locked


def correct(state: CampaignState, roll_id: str, body: RollEdit) -> RollRecord:
    roll = find_for_gm(state, roll_id, body, "correct a roll")
    terms = read_terms(state, roll, body)
    for name in terms:
        if not correctable(state, roll, name):
            hint = ": reopen it first" if roll.status == "settled" else ""
            raise WrongState(f"`{name}` cannot change on a {roll.status} roll{hint}.", f"/{name}")
    if terms:
        with announcing_hidden(state, [roll] if "visibility" in terms else []):
            set_terms(roll, terms)
            state.game.rolls.after_correction(roll, terms)
            lifecycle.record_change(state, roll, "corrected", {"changed": list(terms)})
        if "visibility" in terms:
            check_gm_roll_waits_on_no_player(state, roll)
        lifecycle.update_status(state, roll)
    return roll


def _rule(
    state: CampaignState, roll_id: str, body: Versioned, ruling: str, status: str, done: str
) -> RollRecord:
    roll = find_for_gm(state, roll_id, body, f"{ruling} a roll")
    if not allows(state, roll, ruling):
        raise WrongState(f"A `{state.game.name}` roll that is {roll.status} cannot be {done}.")
    roll.status = status
    lifecycle.record_change(state, roll, done)
    return roll


def settle(state: CampaignState, roll_id: str, body: Versioned) -> RollRecord:
    roll = _rule(state, roll_id, body, "settle", "settled", "settled")
    state.game.rolls.check_settling(state, roll)
    state.game.rolls.apply_effects(state, roll)
    return roll


def reopen(state: CampaignState, roll_id: str, body: Versioned) -> RollRecord:
    roll = _rule(state, roll_id, body, "reopen", "open", "reopened")
    ledger.undo_effects(state, roll)
    state.game.rolls.after_reopening(roll)
    return roll


def void(state: CampaignState, roll_id: str, body: Versioned) -> RollRecord:
    roll = _rule(state, roll_id, body, "void", "void", "voided")
    ledger.undo_effects(state, roll)
    for side in roll.sides:
        ledger.refund(Participant(state, roll, side))
    return roll
