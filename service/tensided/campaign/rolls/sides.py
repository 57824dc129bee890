"""The sides of a stored roll: what each waits for, and who may take a step on it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from tensided.campaign import forms
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.edits import check_version
from tensided.campaign.rolls import access
from tensided.campaign.rolls.records import BareRoll, RollRecord, Side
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
        body = {**who.roll.address(who.side), **body, "version": who.roll.version}
        return forms.entry(self.name, label, f"/rolls/{who.roll.id}/{self.route}", body, fields)

    def open_to_viewer(self, state: CampaignState, roll: RollRecord) -> list[Side]:
        if self.gm_only and not state.is_gm:
            return []
        return [side for side in self.due(state, roll) if access.controls_side(state, roll, side)]


def sides_meant(roll: BareRoll, role: str | None, index: int | None) -> list[Side]:
    with_role = [side for side in roll.sides if role in (None, side.role)]
    if not with_role:
        raise AgainstRules(f"This roll has no {role}.", "/side")
    if not (meant := [side for side in with_role if index in (None, side.index)]):
        raise AgainstRules(f"This roll has no {role or 'side'} at index {index}.", "/index")
    return meant


def first_and_only(sides: list[Side]) -> Side:
    """The first of `sides`, unless another has the same role."""
    if len(alike := [side.index for side in sides if side.role == sides[0].role]) > 1:
        among = ", ".join(map(str, alike))
        raise Invalid(f"Say which {sides[0].role} with `index`: one of {among}.", "/index")
    return sides[0]


def choose_side(state: CampaignState, roll_id: str, body: OnSide, step: Step) -> Participant:
    """The side that a request means, if the caller may take the step on it now."""
    roll = access.find_roll(state, roll_id)
    if step.gm_only:
        state.require_gm(step.gm_only)
    meant = sides_meant(roll, body.side, body.index)
    if not any(access.controls_side(state, roll, side) for side in meant):
        raise Forbidden("Only that side's controller or a GM may do that.")
    if step.name != "throw" and step not in state.game.rolls.steps:
        raise WrongState(f"A {step.name} is not part of `{state.game.name}`.")
    check_version(roll.version, body)
    keys = {side.key for side in meant}
    ready = step.likeliest([side for side in step.open_to_viewer(state, roll) if side.key in keys])
    if not ready:
        raise WrongState(step.not_due.format(status=roll.status))
    return Participant(state, roll, first_and_only(ready))


def _is_for_a_player(who: Participant, step: str) -> bool:
    by_gm = any(each.name == step and each.gm_only for each in who.state.game.rolls.steps)
    return not by_gm and access.is_players(*who)


def awaited_player(who: Participant, step: str) -> str | None:
    """The player who must take a step on a side, or None if a GM must.

    A side can pass to a player while a roll that only GMs see waits on it. A GM then finishes it.
    """
    is_theirs = who.roll.visibility != "gm" and _is_for_a_player(who, step)
    return access.owner_of(*who) if is_theirs else None


def check_gm_roll_waits_on_no_player(state: CampaignState, roll: RollRecord) -> None:
    for side, step in waits(state.game, roll) if roll.visibility == "gm" else ():
        if _is_for_a_player(Participant(state, roll, side), step):
            raise AgainstRules(
                "A roll that only GMs see cannot wait on a player. Let those in it see it, "
                "with the visibility `private`."
            )
