"""What every game's sheets share: editing one, and finding a name on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

from tensided.core import names
from tensided.core.refusals import AgainstRules, Invalid, within
from tensided.wire.sheets import PowerEdit, SheetEdit

if TYPE_CHECKING:
    from tensided.campaign.game import Game

T = TypeVar("T")
Named = TypeVar("Named", bound=Mapping[str, Any])


def blank(game: "Game") -> dict[str, Any]:
    return {"game": game.name, **game.sheets.blank()}


def edited(game: "Game", sheet: Mapping[str, Any], edit: SheetEdit) -> dict[str, Any]:
    if edit.game not in (None, game.name):
        raise Invalid(f"This campaign plays `{game.name}`, not `{edit.game}`.", "/game")
    edit.check_game(game.name)
    new = game.sheets.edit(sheet, edit)
    if edit.counters is not None:
        set_list(new, "counters", own_counter_names(game, edit.counters))
    return new


def own_counter_names(game: "Game", given: list[str]) -> list[str]:
    for index, name in enumerate(given):
        if names.find(name, game.sheets.counters):
            raise Invalid(
                f"Every character has {names.quoted(name)} already: choose another name.",
                f"/counters/{index}",
            )
    return distinct(given, "/counters")


def set_list(sheet: dict[str, Any], part: str, entries: list[str]) -> None:
    """Sets a list that most sheets lack, and that is left out when it is empty."""
    if entries:
        sheet[part] = entries
    else:
        sheet.pop(part, None)


def distinct(entries: list[str], pointer: str) -> list[str]:
    """Gives back a list of names, unless two of them match."""
    if twice := names.repeated(entries):
        raise Invalid(f"Two entries match {names.quoted(twice)}: keep one.", pointer)
    return entries


def read_powers(given: Sequence[PowerEdit], at: str, read: Callable[[PowerEdit], T]) -> list[T]:
    powers = []
    for index, power in enumerate(given):
        with within(f"{at}/{index}"):
            powers.append(read(power))
    distinct([power.name for power in given], at)
    return powers


def find(entries: Sequence[Named], name: str) -> Named | None:
    return names.find(name, entries, itemgetter("name"))


def missing(what: str, name: str, known: Iterable[str], pointer: str) -> AgainstRules:
    hint = names.suggestion(name, known)
    return AgainstRules(f"The sheet has no {what} {names.quoted(name)}.{hint}", pointer)


def find_power(powers: Sequence[Named], name: str, pointer: str) -> Named:
    if found := find(powers, name):
        return found
    raise missing("Power", name, (each["name"] for each in powers), pointer)
