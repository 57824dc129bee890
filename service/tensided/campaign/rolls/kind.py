"""Rolls as a kind of record."""

from collections.abc import Iterator

from tensided.campaign.game import Game
from tensided.campaign.records import RecordKind, Reference
from tensided.campaign.rolls.access import sees_roll
from tensided.campaign.rolls.checks import check_roll
from tensided.campaign.rolls.events import EVENTS
from tensided.campaign.rolls.lifecycle import held_up_by
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import RollSearch

# Each costs an event, and a change of owner must fit in one short write however old the hero is.
_MOST_ROLLS_HIDDEN = 1_000


def _characters(game: Game, roll: RollRecord) -> Iterator[Reference]:
    named = [side.character_id for side in roll.sides]
    named += [effect.character_id for effect in roll.effects]
    return (("character", each) for each in (*named, *game.rolls.character_ids(roll)))


def _hideable(state: CampaignState, character_id: str | None) -> Iterator[RollRecord]:
    for visibility in ("private",) if character_id else ("private", "gm"):
        wanted = RollSearch(_MOST_ROLLS_HIDDEN, visibility=visibility, character_id=character_id)
        yield from state.keep(state.storage.find_rolls(wanted))


ROLL = RecordKind(
    record=RollRecord,
    events=EVENTS,
    derived={
        "actor_id": lambda game, roll: roll.actor.character_id,
        "opponent_id": lambda game, roll: next((s.character_id for s in roll.sides[1:]), None),
        "held_up_by": held_up_by,
    },
    references=_characters,
    is_visible=sees_roll,
    may_be_hidden=_hideable,
    check=check_roll,
)
