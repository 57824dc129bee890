"""What only a GM does to a roll: correct, settle, reopen and void it."""

from contextlib import nullcontext

from tensided.campaign import access, counters, holdings, progression, rolls, sides, standing
from tensided.campaign.edits import assign, differences
from tensided.campaign.records import RollRecord
from tensided.campaign.state import Table
from tensided.core.refusals import WrongState
from tensided.wire.base import Versioned
from tensided.wire.roll_requests import RollEdit

_ALLOWED_WHEN = {
    "settle": ("open",),
    "reopen": ("settled",),
    "void": ("waiting", "open", "settled"),
}
_ALWAYS_CORRECTABLE = ("action", "secret", "visibility")
_SIGN_OF_EFFECT = {"stun": 1, "structure": -1}


def allows(table: Table, roll: RollRecord, to: str) -> bool:
    """Whether the roll can now be told to `settle`, `reopen` or `void`."""
    return roll.status in _ALLOWED_WHEN[to] and (to != "reopen" or table.game == "totals")


def _roll(table: Table, roll_id: str, body: Versioned, to: str) -> RollRecord:
    roll = access.roll(table, roll_id)
    table.require_gm(f"{to} a roll")
    access.check_version(roll, body)
    return roll


def correctable(table: Table, roll: RollRecord, name: str) -> bool:
    locked = roll.status == "void" or (roll.status == "settled" and table.game == "totals")
    return name in _ALWAYS_CORRECTABLE or not locked


def correct(table: Table, roll_id: str, body: RollEdit) -> RollRecord:
    roll = _roll(table, roll_id, body, "correct")
    terms = rolls.read_terms(table, roll, body)
    changed = differences(roll, terms)
    for name in changed:
        if not correctable(table, roll, name):
            hint = ": reopen it first" if roll.status == "settled" else ""
            raise WrongState(f"`{name}` cannot change on a {roll.status} roll{hint}.", f"/{name}")
    if changed:
        with access.logging_what_hides(table) if "visibility" in changed else nullcontext():
            assign(roll, terms)
            standing.step(table, roll, "corrected", {"changed": changed})
        if "visibility" in changed:
            sides.check_gm_roll_waits_on_no_player(table, roll)
        standing.advance(table, roll)
    return roll


def _rule(
    table: Table, roll_id: str, body: Versioned, to: str, status: str, kind: str
) -> RollRecord:
    roll = _roll(table, roll_id, body, to)
    if not allows(table, roll, to):
        raise WrongState(f"A `{table.game}` roll that is {roll.status} cannot be {kind}.")
    roll.status = status
    standing.step(table, roll, kind)
    return roll


def settle(table: Table, roll_id: str, body: Versioned) -> RollRecord:
    roll = _rule(table, roll_id, body, "settle", "settled", "settled")
    effect = standing.verdict(table.game, roll).get("effect")
    target_id = roll.target_id or roll.opponent_id
    if effect and effect["kind"] == "advantage":
        holdings.make_planned_advantage(table, roll)
    elif effect and effect["kind"] in _SIGN_OF_EFFECT and target_id:
        delta = _SIGN_OF_EFFECT[effect["kind"]] * effect["amount"]
        roll.ledger["effect"] = counters.move_for(table, roll, target_id, effect["kind"], delta)
    return roll


def _take_effect_back(table: Table, roll: RollRecord) -> None:
    if "effect" in roll.ledger:
        counters.reverse(table, roll, roll.ledger.pop("effect"))
    holdings.withdraw_planned_advantage(table, roll)


def reopen(table: Table, roll_id: str, body: Versioned) -> RollRecord:
    roll = _rule(table, roll_id, body, "reopen", "open", "reopened")
    _take_effect_back(table, roll)
    return roll


def void(table: Table, roll_id: str, body: Versioned) -> RollRecord:
    roll = _rule(table, roll_id, body, "void", "void", "voided")
    _take_effect_back(table, roll)
    for payment in roll.ledger.pop("payments", []):
        counters.reverse(table, roll, payment)
    for use in roll.ledger.pop("advantages_used", []):
        holdings.return_use(table, use)
    for loan in roll.ledger.pop("loans", []):
        progression.take_back(table, loan)
    holdings.withdraw_drama_tokens(table, roll)
    return roll
