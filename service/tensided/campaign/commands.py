"""A chat command as a stored roll."""

from typing import Any

from tensided.campaign import access, rolls, sheets
from tensided.campaign.games import GAMES
from tensided.campaign.records import RollRecord
from tensided.campaign.sides import Seat
from tensided.campaign.state import Table
from tensided.core import commands
from tensided.core.refusals import Fault, Refusal
from tensided.wire import referee
from tensided.wire.roll_requests import NewCommandRoll, NewRoll, RollSide
from tensided.wire.stateless import share_faces

_OWN_POINTERS = {f"/{name}" for name in NewCommandRoll.model_fields}


def _side(side: commands.Side, **more: Any) -> RollSide:
    modifiers = [{"flat": side.flat}] if side.flat else []
    # Beside an Ability, dice are a bonus rather than the pool.
    if side.dice and more.get("ability"):
        return RollSide.model_validate({**more, "modifiers": [{"dice": side.dice}, *modifiers]})
    return RollSide.model_validate({**more, "dice": side.dice or None, "modifiers": modifiers})


def _request(table: Table, body: NewCommandRoll) -> NewRoll:
    game = GAMES[table.game]
    sheet, known = sheets.blank(table.game), []
    if body.character_id:
        sheet = access.controlled(table, body.character_id, "/character_id").sheet
        known = game.vocabulary(sheet)
    command = commands.read(body.command, table.game, known)
    choice = game.command_choice(sheet, command.actor.names)
    return NewRoll(
        actor=_side(command.actor, character_id=body.character_id, **choice),
        opponent=_side(command.opponent) if command.opponent else None,
        difficulty=command.difficulty,
        action=command.action,
        intent=body.intent,
        target_id=body.target_id,
        visibility=body.visibility,
        secret=body.secret,
    )


def _enter_faces(table: Table, request: NewRoll, faces: list[int]) -> None:
    rolls.dice_for(table, faces)
    roll, choices = rolls.draft(table, request)
    contender = referee.GAMES[table.game].contender
    counts = [
        contender(rolls.sources(Seat(table, roll, name), choice)).prospect.dice
        for name, choice in choices.items()
    ]
    for choice, share in zip(choices.values(), share_faces(faces, counts), strict=True):
        choice.faces = share


def roll(table: Table, body: NewCommandRoll) -> RollRecord:
    try:
        request = _request(table, body)
        if body.faces is not None:
            _enter_faces(table, request, body.faces)
        return rolls.create(table, request)
    except Refusal as refusal:
        refusal.faults = [
            Fault(at if at in _OWN_POINTERS else "/command", detail)
            for at, detail in refusal.faults
        ]
        raise
