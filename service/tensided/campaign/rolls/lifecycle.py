"""A stored roll's status, and the event that records each change to it."""

from typing import TYPE_CHECKING

from tensided.campaign.log.records import Detail, RollSnapshot
from tensided.campaign.rolls import access
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.results import verdict_of
from tensided.campaign.rolls.sides import Participant, waits
from tensided.campaign.state import CampaignState

if TYPE_CHECKING:
    from tensided.campaign.game import Game


def log(state: CampaignState, roll: RollRecord, kind: str, detail: Detail | None = None) -> None:
    count = state.game.dice.count_spends
    spends = {side.key: count(side.throw) for side in roll.sides if side.throw}
    snapshot: RollSnapshot = {"version": roll.version, "spends": spends}
    if roll.difficulty is not None:
        snapshot["difficulty"] = roll.difficulty
    state.log(f"roll.{kind}", {**(detail or {}), "moment": snapshot}, roll_id=roll.id)


def record_change(
    state: CampaignState, roll: RollRecord, kind: str, detail: Detail | None = None
) -> None:
    """Makes a change that has been applied the roll's next version."""
    roll.version += 1
    state.mark_changed(roll)
    log(state, roll, kind, detail)


def record_step(who: Participant, kind: str) -> None:
    state, detail = who.state, Detail(side=who.side.key)
    if state.is_gm and access.is_players(*who):
        # The event's text says that a GM acted for a player.
        detail["name"] = state.members[state.viewer_id].name
    record_change(state, who.roll, kind, detail)


def update_status(state: CampaignState, roll: RollRecord, *, is_new: bool = False) -> None:
    """Call this after each change. A new roll that settles at once has no `roll.settled`."""
    if roll.status not in ("waiting", "open"):
        return
    game = state.game
    roll.status = "waiting" if waits(game, roll) else "open"
    decided = roll.status == "open" and verdict_of(game, roll).outcome
    if decided and game.rolls.settles_itself(state, roll):
        roll.status = "settled"
        if not is_new:
            log(state, roll, "settled")
        game.rolls.apply_effects(state, roll)


def held_up_by(game: "Game", roll: RollRecord) -> str | None:
    """Who must act next: one or more of the roll's `sides`, a `gm` who settles it, or nobody."""
    if roll.status == "waiting" or game.rolls.deciding(roll):
        return "sides"
    return "gm" if roll.status == "open" and verdict_of(game, roll).outcome else None
