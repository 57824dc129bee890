"""Answers a command that needs no campaign, by way of the request that it stands for."""

from typing import Any

from tensided import stateless
from tensided.campaign.commands.requests import blaming_the_command, dice_and_modifiers
from tensided.campaign.rolls.odds import Contest
from tensided.campaign.rolls.text import describe
from tensided.core import commands
from tensided.core.commands import Command
from tensided.core.dice import share_faces
from tensided.games.registry import GAMES
from tensided.wire.commands import CommandOddsRequest, CommandRequest
from tensided.wire.requests import OddsRequest, OpposedOddsRequest, OpposedRequest, ResolveRequest
from tensided.wire.rolls import Roll

NOTATIONS = [game.commands.notation for game in GAMES.values()]


def _fields(command: Command, body: CommandOddsRequest) -> dict[str, Any]:
    terms = GAMES[command.game].commands.terms(command)
    fields = {"game": command.game, "action": command.action, "rules": body.rules, **terms}
    actor = {"pool": dice_and_modifiers(command.actor)}
    if command.opponent is None:
        return fields | actor | {"difficulty": command.difficulty}
    return fields | {"actor": actor, "opponent": {"pool": dice_and_modifiers(command.opponent)}}


def _contest(fields: dict[str, Any]) -> Contest:
    if "opponent" in fields:
        return stateless.opposed_contest(OpposedOddsRequest.model_validate(fields))
    return stateless.contest(OddsRequest.model_validate(fields))


def _resolve(fields: dict[str, Any], body: CommandRequest) -> Roll:
    if "opponent" not in fields:
        given = {"seed": body.seed, "faces": body.faces}
        return stateless.resolve(ResolveRequest.model_validate(fields | given))
    if body.faces is not None:
        odds = _contest(fields)
        counts = [side.prospect.dice for side in (odds.actor, *odds.opponents) if side]
        fields["actor"]["faces"], fields["opponent"]["faces"] = share_faces(body.faces, counts)
    return stateless.resolve_opposed(OpposedRequest.model_validate(fields | {"seed": body.seed}))


def resolve(body: CommandRequest) -> Roll:
    command = commands.read(body.command, NOTATIONS)
    with blaming_the_command(body):
        roll = _resolve(_fields(command, body), body)
    if note := commands.count_note(command, NOTATIONS):
        roll["text"] = describe(GAMES[command.game], roll, note)
    return roll


def contest(body: CommandOddsRequest) -> Contest:
    command = commands.read(body.command, NOTATIONS)
    with blaming_the_command(body):
        return _contest(_fields(command, body))
