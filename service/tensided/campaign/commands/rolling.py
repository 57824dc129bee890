"""Rolls, previews and completes a command, by way of the request that it stands for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tensided.campaign import forms
from tensided.campaign.commands.requests import blaming_the_command, dice_and_modifiers
from tensided.campaign.commands.vocabulary import vocabulary_for
from tensided.campaign.rolls import creation, previews, throws
from tensided.campaign.rolls.odds import Contest
from tensided.campaign.rolls.text import describe
from tensided.campaign.rolls.views import show_roll
from tensided.campaign.state import CampaignState
from tensided.core import commands
from tensided.core.commands import Command, Notation, Vocabulary
from tensided.core.dice import share_faces
from tensided.core.refusals import Invalid
from tensided.wire.commands import CompletionList, CompletionRequest, NewCommandRoll
from tensided.wire.roll_requests import NewRoll
from tensided.wire.rolls import Roll


def _opposition(command: Command) -> dict[str, Any]:
    if command.opponent:
        return {"opponent": dice_and_modifiers(command.opponent)}
    sides = [{"character_id": each.id} for each in command.opponents]
    if len(sides) > 1:
        return {"opponents": sides}
    return {"opponent": sides[0]} if sides else {"difficulty": command.difficulty}


def _request(state: CampaignState, command: Command, body: NewCommandRoll) -> NewRoll:
    rules = state.game.commands
    terms = body.model_dump(exclude={"command", "character_id", "faces"}, exclude_none=True)
    for name, value in rules.terms(command).items():
        if terms.get(name) and terms[name] != value:
            raise Invalid(f"`{name}` differs from the command: leave it out.", f"/{name}")
        terms[name] = value
    actor = rules.choice(command.actor.words) | dice_and_modifiers(command.actor)
    return NewRoll.model_validate(
        {
            "actor": {"character_id": body.character_id, **actor},
            "action": command.action,
            **_opposition(command),
            **terms,
        }
    )


@contextmanager
def _reading(state: CampaignState, body: NewCommandRoll) -> Iterator[Command]:
    notations, vocabulary = [state.game.commands.notation], vocabulary_for(state, body.character_id)
    with blaming_the_command(body, lambda: commands.example_sentence(notations, vocabulary)):
        yield commands.read(body.command, notations, vocabulary)


def _enter_faces(state: CampaignState, request: NewRoll, faces: list[int]) -> None:
    throws.check_faces(state, faces)
    roll, chosen = creation.draft(state, request)
    pools = [throws.sources_of(who, choice) for who, choice, _ in chosen]
    counts = [state.game.dice.prospect(pool, roll.rules).dice for pool in pools]
    for each, share in zip(chosen, share_faces(faces, counts), strict=True):
        each.choice.faces = share


def roll(state: CampaignState, body: NewCommandRoll, every_notation: Sequence[Notation]) -> Roll:
    with _reading(state, body) as command:
        request = _request(state, command, body)
        if body.faces is not None:
            _enter_faces(state, request, body.faces)
        shown = show_roll(state, creation.create(state, request))
    # The note is about what was typed, so it goes to the sender and is not stored.
    if note := commands.count_note(command, every_notation):
        shown["text"] = describe(state.game, shown, note)
    return shown


def preview(state: CampaignState, body: NewCommandRoll) -> Contest:
    with _reading(state, body) as command:
        return previews.of_roll(state, _request(state, command, body))


def _examples(state: CampaignState, character_id: str | None, vocabulary: Vocabulary) -> list[str]:
    notation = state.game.commands.notation

    def check(typed: str) -> None:
        body = NewCommandRoll(command=typed, character_id=character_id)
        command = commands.read(typed, [notation], vocabulary)
        previews.of_roll(state, _request(state, command, body))

    found = commands.examples(notation, vocabulary)
    return [typed for typed in found if forms.allowed(check, typed)]


def complete(state: CampaignState, body: CompletionRequest) -> CompletionList:
    vocabulary = vocabulary_for(state, body.character_id)
    if not body.command.strip():
        examples = _examples(state, body.character_id, vocabulary)
        return {"items": [{"value": typed, "label": typed} for typed in examples]}
    found = commands.complete(body.command, state.game.commands.notation, vocabulary)
    return {"items": [{"value": value, "label": label} for value, label in found]}
