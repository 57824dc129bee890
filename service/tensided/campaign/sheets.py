"""Editing a sheet, and finding things on it."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, cast

from tensided.campaign.records import Study
from tensided.core import hits, names, totals
from tensided.core.refusals import AgainstRules, Invalid, within
from tensided.wire.base import Body
from tensided.wire.sheets import Power, PowerEdit, Sheet, SheetEdit

Named = TypeVar("Named", Power, Study)


def blank(game: str) -> Sheet:
    if game == "hits":
        return {
            "game": game,
            "attributes": dict.fromkeys(hits.ATTRIBUTES, hits.LOWEST_ATTRIBUTE),
            "approaches": dict.fromkeys(hits.APPROACHES, 0),
            "powers": [],
            "edges": [],
        }
    return {
        "game": game,
        "abilities": dict.fromkeys(totals.ABILITIES, totals.ORDINARY_RATING),
        "powers": [],
        "learning": [],
        "drama_traits": [],
    }


def _check_distinct(entries: Iterable[str], pointer: str) -> None:
    if twice := names.repeated(entries):
        raise Invalid(f"Two entries match {names.quoted(twice)}: keep one.", pointer)


def _power(game: str, edit: PowerEdit, learning: bool) -> Power:
    edit.check_game(game)
    if edit.tokens_needed and not learning:
        raise Invalid("Only a Power in `learning` has `tokens_needed`.", "/tokens_needed")
    _check_distinct(edit.tags or (), "/tags")
    given = {name: value for name, value in edit.given().items() if value not in ("", [])}
    return cast(Power, given | {"rating": edit.rating or 0} if game == "hits" else given)


def edited(sheet: Sheet, edit: SheetEdit) -> Sheet:
    """A new sheet: what `edit` leaves out is kept, and a list is replaced whole."""
    game = sheet["game"]
    if edit.game not in (None, game):
        raise Invalid(f"This campaign plays `{game}`, not `{edit.game}`.", "/game")
    edit.check_game(game)
    new: dict[str, Any] = dict(sheet)
    for name, value in edit.given().items():
        if isinstance(value, Body):
            new[name] = new[name] | value.given()
        elif name in ("powers", "learning") and name in sheet:
            new[name] = []
            for index, power in enumerate(value):
                with within(f"/{name}/{index}"):
                    new[name].append(_power(game, power, name == "learning"))
        elif name in ("edges", "drama_traits") and name in sheet:
            _check_distinct(value, f"/{name}")
            new[name] = value
    if edit.defense is not None:
        new["defense"] = edit.defense
        if not edit.defense:
            del new["defense"]
    _check_distinct([power["name"] for power in new["powers"]], "/powers")
    _check_distinct([p["name"] for p in new["powers"] + new.get("learning", [])], "/learning")
    return cast(Sheet, new)


def find(entries: Sequence[Named], name: str) -> Named | None:
    wanted = names.key(name)
    return next((each for each in entries if names.key(each["name"]) == wanted), None)


def spelling(known: Sequence[str], name: str) -> str | None:
    """`name` as the sheet writes it."""
    wanted = names.key(name)
    return next((each for each in known if names.key(each) == wanted), None)


def missing(what: str, name: str, known: Iterable[str], pointer: str) -> AgainstRules:
    hint = names.suggestion(name, known)
    return AgainstRules(f"The sheet has no {what} {names.quoted(name)}.{hint}", pointer)


def power(sheet: Sheet, name: str, pointer: str) -> Power:
    if found := find(sheet["powers"], name):
        return found
    raise missing("Power", name, (each["name"] for each in sheet["powers"]), pointer)
