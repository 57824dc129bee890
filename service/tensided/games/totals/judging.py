"""Verdicts in `totals`, with the reactions that may turn a success into a failure."""

from tensided.campaign.rolls import verdicts
from tensided.campaign.rolls.records import BareRoll, Side
from tensided.campaign.rolls.verdicts import Effect, Verdict
from tensided.games.totals import rules as totals
from tensided.games.totals.stored import extras_of, terms_of

# The intents that `prevent_damage` can answer.
HARMFUL = ("stun", "damage", "move_other")


def margin_needed(roll: BareRoll, *, opposed: bool = True) -> int:
    return totals.margin_needed(opposed, terms_of(roll).get("ties"))


def is_struck(side: Side) -> bool:
    return "struck_at" in side.extras


def would_cover(roll: BareRoll, reaction: Side, opponent: Side | None) -> bool:
    """Whether a reaction, if it wins, covers the verdict against this opponent or Difficulty."""
    own, terms = extras_of(reaction), terms_of(roll)
    if is_struck(reaction):
        return False
    if own["intent"] == "prevent_action":
        return True
    # A GM may have corrected the intent or the target since.
    if terms.get("intent") not in HARMFUL:
        return False
    if "target_id" in terms:
        return own.get("protects_id") == terms["target_id"]
    return opponent is not None and own.get("protects_id") == opponent.character_id


def reaction_wins(roll: BareRoll, reaction: Side) -> bool:
    return verdicts.score(roll.actor) - verdicts.score(reaction) < margin_needed(roll)


def judge(roll: BareRoll, opponent: Side | None) -> Verdict:
    margin, terms = verdicts.margin(roll, opponent), terms_of(roll)
    if margin is None:
        return Verdict()
    if_lost = "opponent" if opponent else None
    if margin < margin_needed(roll, opposed=opponent is not None):
        return Verdict("failure", if_lost, margin, 0)
    if roll.sides[-1].role == "reaction" and any(
        would_cover(roll, each, opponent) and reaction_wins(roll, each)
        for each in roll.with_role("reaction")
    ):
        return Verdict("failure", if_lost, margin, 0, prevented=True)
    additional, effect = totals.additional_successes(margin, roll.rules), None
    if found := totals.effect(terms.get("intent"), additional):
        effect = Effect(*found, of_roll="target_id" in terms or terms["intent"] not in HARMFUL)
    return Verdict("success", "actor" if opponent else None, margin, additional, effect)
