"""The sides of a stored roll: what each waits for, and who may take a step on it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from tensided.campaign import forms
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.edits import check_version
from tensided.campaign.rolls import access
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.campaign.state import CampaignState
from tensided.core.refusals import AgainstRules, Forbidden, Invalid, WrongState
from tensided.wire.roll_requests import OnSide
from tensided.wire.rolls import Can, FormField

if TYPE_CHECKING:
    from tensided.campaign.game import Game


class Participant(NamedTuple):
    """A side, with the roll and the campaign that it belongs to."""

    state: CampaignState
    roll: RollRecord
    side: Side

    @property
    def character(self) -> CharacterRecord | None:
        character_id = self.side.character_id
        return self.state.characters[character_id] if character_id else None

    def require_character(self, needed_for: str, pointer: str) -> CharacterRecord:
        if self.character is None:
            raise AgainstRules(f"A side without a character has no {needed_for}.", pointer)
        return self.character

    def fixed(self, part: str) -> str | None:
        return (self.side.fixed or {}).get(part)

    def fixed_or(self, part: str, chosen: str | None) -> str:
        """The Attribute, Approach or Ability to throw, given what a GM's call has fixed."""
        called = self.fixed(part)
        if called is not None and chosen not in (None, called):
            raise AgainstRules(f"The GM has fixed the {part.title()} as `{called}`.", f"/{part}")
        if not (named := chosen or called):
            raise Invalid(f"`{part}` is required: choose one from the sheet.", f"/{part}")
        return named


def waits(game: "Game", roll: RollRecord) -> list[tuple[Side, str]]:
    """The sides that a roll waits for, each with the name of its step."""
    if roll.status == "void":
        return []
    unthrown = [(side, "throw") for side in roll.sides if side.throw is None]
    return unthrown or list(game.rolls.waits(roll))


class Step(ABC):
    """Something that is done to one side of a roll, such as throwing it."""

    # Its `action` in `can`, and the last part of its route.
    name: str
    route: str
    # Why it is refused when it is due on no side. It may use `{status}`.
    not_due: str
    # Ends the sentence "Only a GM may …", if only a GM takes it.
    gm_only: str | None = None

    def due(self, state: CampaignState, roll: RollRecord) -> list[Side]:
        """The sides on which it can be taken now. By default, those that wait for it."""
        waiting = waits(state.game, roll) if roll.status == "waiting" else []
        return [side for side, step in waiting if step == self.name]

    def likeliest(self, sides: list[Side]) -> list[Side]:
        """Narrows down the sides that a request may mean."""
        return sides

    @abstractmethod
    def offers(self, who: Participant, with_chances: bool) -> Iterator[Can]:
        """Its entries in `can`, for a side on which the viewer can take it."""

    def entry(self, who: Participant, label: str, body: dict[str, Any], *fields: FormField) -> Can:
        body = {"side": who.side.role, **body, "version": who.roll.version}
        return forms.entry(self.name, label, f"/rolls/{who.roll.id}/{self.route}", body, fields)

    def open_to_viewer(self, state: CampaignState, roll: RollRecord) -> list[Side]:
        if self.gm_only and not state.is_gm:
            return []
        return [side for side in self.due(state, roll) if access.controls_side(state, roll, side)]


def choose_side(state: CampaignState, roll_id: str, body: OnSide, step: Step) -> Participant:
    """The side that a request means, if the caller may take the step on it now."""
    roll = access.find_roll(state, roll_id)
    if step.gm_only:
        state.require_gm(step.gm_only)
    meant = [side for side in roll.sides if body.side in (None, side.role)]
    if not meant:
        raise AgainstRules(f"This roll has no {body.side}.", "/side")
    if not any(access.controls_side(state, roll, side) for side in meant):
        raise Forbidden("Only that side's controller or a GM may do that.")
    if step.name != "throw" and step not in state.game.rolls.steps:
        raise WrongState(f"A {step.name} is not part of `{state.game.name}`.")
    check_version(roll.version, body)
    ready = step.likeliest([side for side in step.open_to_viewer(state, roll) if side in meant])
    if not ready:
        raise WrongState(step.not_due.format(status=roll.status))
    return Participant(state, roll, ready[0])


def check_gm_roll_waits_on_no_player(state: CampaignState, roll: RollRecord) -> None:
    if roll.visibility != "gm":
        return
    by_gm = [step.name for step in state.game.rolls.steps if step.gm_only]
    for side, step in waits(state.game, roll):
        if step not in by_gm and access.is_players(state, roll, side):
            raise AgainstRules(
                "A roll that only GMs see cannot wait on a player: make it `private`."
            )
