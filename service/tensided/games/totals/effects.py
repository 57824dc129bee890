"""Who takes a stored roll's effects, and what settling it does to them."""

from collections.abc import Iterator
from typing import NamedTuple

from tensided.campaign.characters.access import knows_of, sees_sheet
from tensided.campaign.rolls import ledger
from tensided.campaign.rolls.records import Move, RollRecord, Side
from tensided.campaign.rolls.results import verdict_of, verdicts_of
from tensided.campaign.state import CampaignState
from tensided.games.totals import advantages
from tensided.games.totals.stored import terms_of
from tensided.wire import rolls as wire

# The counter that each kind of effect moves, and which way.
_MOVES = {"stun": ("stun", 1), "structure": ("structure", -1), "recover": ("stun", -1)}


class _Landing(NamedTuple):
    kind: str
    amount: int
    # The opponent whose verdict it is, unless it is the roll's own among several.
    opponent: Side | None


def _landings(state: CampaignState, roll: RollRecord) -> Iterator[_Landing]:
    if "intent" not in roll.extras:
        return
    for side, verdict in verdicts_of(state.game, roll):
        if verdict.effect and not verdict.effect.of_roll:
            yield _Landing(verdict.effect.kind, verdict.effect.amount, side)
    if (effect := verdict_of(state.game, roll).effect) and effect.of_roll:
        yield _Landing(effect.kind, effect.amount, None)


def _taker_id(roll: RollRecord, kind: str, opponent: Side | None) -> str | None:
    terms = terms_of(roll)
    if kind == "advantage":
        return terms.get("advantage", {}).get("holder_id", roll.actor.character_id)
    otherwise = roll.actor if kind == "recover" else opponent
    return terms.get("target_id", otherwise.character_id if otherwise else None)


def check_room(state: CampaignState, roll: RollRecord) -> None:
    if terms_of(roll).get("intent") == "create_advantage" and any(_landings(state, roll)):
        advantages.check_room(state)


def apply(state: CampaignState, roll: RollRecord) -> None:
    for kind, amount, opponent in _landings(state, roll):
        taker_id = _taker_id(roll, kind, opponent)
        if kind == "advantage":
            advantages.make_planned(state, roll, taker_id)
        elif kind in _MOVES and taker_id:
            counter, sign = _MOVES[kind]
            ledger.add_effect(state, roll, Move(taker_id, counter, sign * amount))


def _add_taker(
    state: CampaignState, roll: RollRecord, effect: wire.Effect, opponent: Side | None
) -> None:
    taker_id = _taker_id(roll, effect["kind"], opponent)
    if taker_id is None:
        # An Advantage that has no holder is anyone's.
        if effect["kind"] != "advantage":
            effect["no_target"] = True
        return
    taker = state.characters[taker_id]
    sees_counters = sees_sheet(state, taker)
    # Who holds an Advantage is part of their sheet.
    if sees_counters or (effect["kind"] != "advantage" and knows_of(state, taker)):
        own_copy = (side.name for side in roll.sides if side.character_id == taker_id and side.name)
        effect["character_id"], effect["name"] = taker_id, next(own_copy, taker.name)
    for move in roll.effects if sees_counters and roll.status == "settled" else ():
        if move.character_id == taker_id:
            effect["applied"] = abs(move.delta)


def add_takers(state: CampaignState, roll: RollRecord, shown: wire.Roll) -> None:
    """Says who takes each of the effects in `shown`, where the viewer may know."""
    opponents = roll.opponents
    if "effect" in shown:
        _add_taker(state, roll, shown["effect"], opponents[0] if "opponent" in shown else None)
    for side, entry in zip(opponents, shown.get("opponents", ()), strict=False):
        if "effect" in entry:
            _add_taker(state, roll, entry["effect"], side)
