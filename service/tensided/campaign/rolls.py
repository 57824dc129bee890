"""Making a stored roll, and throwing its sides."""

from typing import Any, cast

from tensided.campaign import access, sides, standing
from tensided.campaign.edits import assign, cleared
from tensided.campaign.games import GAMES
from tensided.campaign.records import RollRecord, SideState
from tensided.campaign.sides import Seat
from tensided.campaign.state import Table
from tensided.core import names
from tensided.core.dice import Dice, Source
from tensided.core.refusals import Forbidden, Invalid, WrongState, within
from tensided.wire import referee
from tensided.wire.base import SideName
from tensided.wire.roll_requests import Choice, NewRoll, RollEdit, RollSide, ThrowRequest
from tensided.wire.rolls import Fixed

_TERMS = ("difficulty", "action", "intent", "target_id", "visibility", "secret")


def dice_for(table: Table, faces: list[int] | None) -> Dice:
    if faces is not None and not (table.is_gm or table.campaign.settings["players_enter_faces"]):
        raise Forbidden("In this campaign only a GM may enter faces.", "/faces")
    return referee.dice_for(faces, table.dice)


def read_terms(table: Table, roll: RollRecord, body: NewRoll | RollEdit) -> dict[str, Any]:
    """The terms of a roll that `body` gives, once checked."""
    body.check_game(table.game)
    if body.difficulty is not None and roll.opponent is not None:
        raise Invalid("A roll has a `difficulty` or an `opponent`, not both.", "/difficulty")
    if body.secret or body.visibility == "gm":
        table.require_gm("make a roll secret or hide it from all players")
    if body.target_id:
        access.character(table, body.target_id, "/target_id")
    given = {name: value for name in _TERMS if (value := getattr(body, name)) is not None}
    terms = cleared(given, "action", "intent", "target_id")
    if body.advantage is not None:
        if body.advantage.holder_id:
            access.character(table, body.advantage.holder_id, "/advantage/holder_id")
        plan = {**(roll.advantage or {}), **body.advantage.given()}
        terms["advantage"] = {name: value for name, value in plan.items() if value} or None
    return terms


def _call(table: Table, side: RollSide) -> Fixed:
    fixable = GAMES[table.game].FIXABLE
    for name in side.chosen():
        table.require_gm("fix what a side must throw")
        if name not in fixable:
            raise Invalid(
                f"A call fixes only {' and '.join(fixable)}: `{name}` goes with the throw.",
                f"/{name}",
            )
    return cast(Fixed, {name: getattr(side, name) for name in side.chosen()})


def _side(table: Table, name: SideName, side: RollSide) -> SideState:
    side.check_game(table.game)
    if not side.character_id:
        if side.dice is None or side.wait:
            raise Invalid("A side needs a `character_id`, or `dice` to throw at once.", "/dice")
        return {"name": side.name} if side.name else {}
    # Anyone may challenge a character, but only its controller chooses for it.
    challenged = name == "opponent" and not side.chosen()
    find = access.character if challenged else access.controlled
    character = find(table, side.character_id, "/character_id")
    if side.name:
        raise Invalid("A side takes its character's name: leave `name` out.", "/name")
    if character.archived:
        raise WrongState(f"{names.quoted(character.name)} is archived.", "/character_id")
    state: SideState = {"name": character.name}
    if side.wait:
        fixed = _call(table, side)
        if table.is_gm:
            state["fixed"] = fixed
    return state


def draft(table: Table, body: NewRoll) -> tuple[RollRecord, dict[SideName, Choice]]:
    """The roll before any throw, and the choices of the sides that throw at once."""
    if table.viewer_id not in table.members:
        raise Forbidden("The table as a whole cannot roll: act as a member.")
    given: dict[SideName, RollSide] = {"actor": body.actor}
    if body.opponent is not None:
        given["opponent"] = body.opponent
    states = {}
    for name, side in given.items():
        with within(f"/{name}"):
            states[name] = _side(table, name, side)
    roll = RollRecord(
        id=table.new_id(),
        position=table.next_seq,
        author_id=table.viewer_id,
        created_at=table.now,
        actor_id=body.actor.character_id or None,
        actor=states["actor"],
        ledger={},
    )
    if body.opponent is not None:
        roll.opponent, roll.opponent_id = states["opponent"], body.opponent.character_id or None
        roll.ties = table.campaign.settings["ties"] if table.game == "totals" else None
    assign(roll, read_terms(table, roll, body))
    return roll, {name: side for name, side in given.items() if side.chosen() and not side.wait}


def sources(seat: Seat, choice: Choice) -> list[Source]:
    choice.check_game(seat.table.game)
    return GAMES[seat.table.game].sources(seat, choice)


def _throw(seat: Seat, choice: Choice) -> None:
    game = seat.table.game
    dice = dice_for(seat.table, choice.faces)
    seat.state["throw"] = referee.GAMES[game].throw(sources(seat, choice), dice)
    GAMES[game].record(seat, choice)


def _throw_standing_choice(table: Table, roll: RollRecord) -> bool:
    if roll.opponent is None or "throw" in roll.opponent or "throw" not in roll.actor:
        return False
    seat = Seat(table, roll, "opponent")
    if (choice := GAMES[table.game].standing_choice(seat)) is not None:
        _throw(seat, choice)
    return choice is not None


def create(table: Table, body: NewRoll) -> RollRecord:
    roll, choices = draft(table, body)
    with table.logging_first():
        for name, choice in choices.items():
            with within(f"/{name}"):
                _throw(Seat(table, roll, name), choice)
        _throw_standing_choice(table, roll)
        sides.check_gm_roll_waits_on_no_player(table, roll)
        standing.move_on(table, roll)
        standing.log(table, roll, "created")
    return table.add(table.rolls, roll)


def throw(table: Table, roll_id: str, body: ThrowRequest) -> RollRecord:
    seat = sides.take_seat(table, roll_id, body, "throw")
    roll = seat.roll
    with table.logging_first():
        _throw(seat, body)
        standing.step(table, roll, "thrown", {"side": seat.name})
    if _throw_standing_choice(table, roll):
        standing.step(table, roll, "thrown", {"side": "opponent"})
    standing.advance(table, roll)
    return roll
