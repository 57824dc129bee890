"""Making a stored roll."""

from typing import NamedTuple

from tensided.campaign.characters.access import find_character, find_controlled
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.rolls import lifecycle, throws
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.campaign.rolls.sides import Participant, check_gm_roll_waits_on_no_player
from tensided.campaign.rolls.terms import read_terms, set_terms
from tensided.campaign.state import CampaignState
from tensided.core import names
from tensided.core.refusals import Invalid, WrongState, within
from tensided.wire.roll_requests import Choice, NewRoll, RollSide


class Chosen(NamedTuple):
    """A side that throws at once, and where in the request it lies."""

    who: Participant
    choice: Choice
    pointer: str


def _read_call(state: CampaignState, given: RollSide) -> dict[str, str]:
    fixable = state.game.choices.fixable
    for name in given.chosen():
        state.require_gm("fix what a side must throw")
        if name not in fixable:
            raise Invalid(
                f"A call fixes only {' and '.join(fixable)}: `{name}` goes with the throw.",
                f"/{name}",
            )
    return {name: getattr(given, name) for name in given.chosen()}


def side_for(character: CharacterRecord, role: str, index: int = 0) -> Side:
    if character.archived:
        raise WrongState(f"{names.quoted(character.name)} is archived.", "/character_id")
    return Side(role, index, character.id, character.name)


def _read_side(state: CampaignState, role: str, index: int, given: RollSide) -> Side:
    given.check_game(state.game.name)
    if not given.character_id:
        if given.dice is None or given.wait:
            raise Invalid("A side needs a `character_id`, or `dice` to throw at once.", "/dice")
        return Side(role, index, name=given.name or None)
    # Anyone may challenge a character, but only its controller chooses for it.
    challenged = role == "opponent" and not given.chosen()
    find = find_character if challenged else find_controlled
    character = find(state, given.character_id, "/character_id")
    if given.name:
        raise Invalid("A side takes its character's name: leave `name` out.", "/name")
    side = side_for(character, role, index)
    if given.wait:
        fixed = _read_call(state, given)
        side.fixed = fixed if state.is_gm else None
    return side


def blank_roll(state: CampaignState, sides: list[Side], roll_id: str = "") -> RollRecord:
    return RollRecord(
        id=roll_id,
        position=state.next_seq,
        author_id=state.viewer_id,
        created_at=state.now,
        scene_id=state.campaign.scene_id,
        rules=state.game.default_rules | state.campaign.settings.rules,
        sides=sides,
    )


def draft(state: CampaignState, body: NewRoll) -> tuple[RollRecord, list[Chosen]]:
    """The roll before any throw, and the choices of the sides that throw at once."""
    state.require_member("roll")
    given = body.sides()
    state.load(CharacterRecord, [body.target_id, *(each.side.character_id for each in given)])
    roll, chosen = blank_roll(state, [], state.new_id()), []
    for role, index, pointer, side in given:
        with within(pointer):
            roll.sides.append(_read_side(state, role, index, side))
        if side.chosen() and not side.wait:
            chosen.append(Chosen(Participant(state, roll, roll.sides[-1]), side, pointer))
    set_terms(roll, read_terms(state, roll, body))
    state.game.rolls.start(state, roll, body)
    return roll, chosen


def create(state: CampaignState, body: NewRoll) -> RollRecord:
    roll, chosen = draft(state, body)
    state.add(roll)
    with state.last_event_first():
        for who, choice, pointer in chosen:
            with within(pointer):
                throws.throw_side(who, choice)
        for who, choice in throws.automatic_throws(state, roll):
            throws.throw_side(who, choice)
        check_gm_roll_waits_on_no_player(state, roll)
        lifecycle.log(state, roll, "created")
    lifecycle.update_status(state, roll, is_new=True)
    return roll
