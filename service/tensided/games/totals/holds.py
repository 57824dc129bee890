"""When a roll is held for a GM to settle, because a player has made up a number or a victim."""

from tensided.campaign.characters import sheets
from tensided.campaign.rolls import access
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.sides import Participant
from tensided.campaign.state import CampaignState
from tensided.games.totals.rules import EFFECTS, RECOVERY_DICE, RECOVERY_DIFFICULTY
from tensided.games.totals.stored import sheet_of, terms_of
from tensided.wire.roll_requests import Choice, NewRoll


def _note_made_up(state: CampaignState, roll: RollRecord) -> None:
    if not state.is_gm:
        terms = terms_of(roll)
        terms["made_up"] = True
        terms["hold"] = terms["hold"] or terms.get("intent") in EFFECTS


def _is_recovery(roll: RollRecord, dice: int | None) -> bool:
    """Whether it is the game's own Recovery, in which nothing is made up."""
    terms, own_id = terms_of(roll), roll.actor.character_id
    return (
        (terms.get("intent"), roll.difficulty, dice)
        == ("recover", RECOVERY_DIFFICULTY, RECOVERY_DICE)
        and own_id is not None
        and terms.get("target_id", own_id) == own_id
    )


def note_terms(state: CampaignState, roll: RollRecord, body: NewRoll) -> None:
    terms_of(roll).setdefault("hold", not state.campaign.settings.auto_settle)
    chose = roll.difficulty is not None or "target_id" in roll.extras
    if (chose and not _is_recovery(roll, body.actor.dice)) or any(
        access.controls_side(state, roll, side) for side in roll.opponents
    ):
        _note_made_up(state, roll)


def note_lent_power(who: Participant, name: str) -> None:
    """Call this before the Power is lent, which puts it on the sheet."""
    if who.character and not sheets.find(sheet_of(who.character)["learning"], name):
        _note_made_up(who.state, who.roll)


def note_choice(who: Participant, choice: Choice) -> None:
    recovers = who.side is who.roll.actor and _is_recovery(who.roll, choice.dice)
    bonus = any(each.dice > 0 or each.flat > 0 for each in choice.modifiers or ())
    if bonus or (choice.dice is not None and not recovers):
        _note_made_up(who.state, who.roll)
    for power in choice.progression or ():
        note_lent_power(who, power.name)
