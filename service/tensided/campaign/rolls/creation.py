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
from tensided.core.refusals import AgainstRules, Invalid, WrongState, within
from tensided.wire.roll_requests import Choice, NewRoll, RollSide
from tensided.wire.sides import by_pointer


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


def _check_each_character_once(roll: RollRecord, side: Side) -> None:
    if side.character_id and side.character_id in [each.character_id for each in roll.sides]:
        who = names.quoted(side.name or "")
        raise AgainstRules(f"{who} is on two sides: name each character once.", "/character_id")


def draft(state: CampaignState, body: NewRoll) -> tuple[RollRecord, list[Chosen]]:
    """The roll before any throw, and the choices of the sides that throw at once."""
    state.require_member("roll")
    given = by_pointer(body.actor, body.opponent, body.opponents)
    state.load(CharacterRecord, [body.target_id, *(each.character_id for each in given.values())])
    roll, chosen = blank_roll(state, [], state.new_id()), []
    roll.lists_opponents = bool(body.opponents)
    for place, (pointer, asked) in enumerate(given.items()):
        with within(pointer):
            side = _read_side(state, "opponent" if place else "actor", max(place - 1, 0), asked)
            if roll.lists_opponents:
                _check_each_character_once(roll, side)
        roll.sides.append(side)
        if asked.chosen() and not asked.wait:
            chosen.append(Chosen(Participant(state, roll, side), asked, pointer))
    set_terms(roll, read_terms(state, roll, body))
    state.game.rolls.start(state, roll, body)
    return roll, chosen


def create(state: CampaignState, body: NewRoll) -> RollRecord:
    roll, chosen = draft(state, body)
    state.add(roll)
    by_key = {each.who.side.key: each for each in chosen}
    with state.last_event_first():
        for side in roll.sides:
            if at_once := by_key.get(side.key):
                with within(at_once.pointer):
                    throws.throw_side(at_once.who, at_once.choice)
            else:
                throws.throw_if_automatic(Participant(state, roll, side))
        check_gm_roll_waits_on_no_player(state, roll)
        lifecycle.log(state, roll, "created")
    lifecycle.update_status(state, roll, is_new=True)
    return roll
