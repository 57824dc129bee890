"""A chat command as a stored roll."""

from typing import Any

from tensided.campaign.characters import sheets
from tensided.campaign.characters.access import find_controlled
from tensided.campaign.rolls import creation, throws
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.state import CampaignState
from tensided.core import commands
from tensided.core.dice import share_faces
from tensided.core.refusals import Fault, Refusal
from tensided.wire.roll_requests import NewCommandRoll, NewRoll, RollSide

_OWN_POINTERS = {f"/{name}" for name in NewCommandRoll.model_fields}


def _side(side: commands.Side, **more: Any) -> RollSide:
    modifiers = [{"flat": side.flat}] if side.flat else []
    # Beside an Ability, dice are a bonus rather than the pool.
    if side.dice and more.get("ability"):
        return RollSide.model_validate({**more, "modifiers": [{"dice": side.dice}, *modifiers]})
    return RollSide.model_validate({**more, "dice": side.dice or None, "modifiers": modifiers})


def _request(state: CampaignState, body: NewCommandRoll) -> NewRoll:
    game = state.game
    sheet, known = sheets.blank(game), []
    if body.character_id:
        sheet = find_controlled(state, body.character_id, "/character_id").sheet
        known = game.commands.vocabulary(sheet)
    command = commands.read(body.command, game.name, known)
    choice = game.commands.choice(sheet, command.actor.names)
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


def _enter_faces(state: CampaignState, request: NewRoll, faces: list[int]) -> None:
    throws.check_faces(state, faces)
    roll, chosen = creation.draft(state, request)
    pools = [throws.sources_of(who, choice) for who, choice, _ in chosen]
    counts = [state.game.dice.prospect(pool, roll.rules).dice for pool in pools]
    for each, share in zip(chosen, share_faces(faces, counts), strict=True):
        each.choice.faces = share


def roll(state: CampaignState, body: NewCommandRoll) -> RollRecord:
    try:
        request = _request(state, body)
        if body.faces is not None:
            _enter_faces(state, request, body.faces)
        return creation.create(state, request)
    except Refusal as refusal:
        refusal.faults = [
            Fault(at if at in _OWN_POINTERS else "/command", detail)
            for at, detail in refusal.faults
        ]
        raise
