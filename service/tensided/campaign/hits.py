"""A `hits` choice: from the names on a sheet to a pool's sources."""

from collections.abc import Sequence
from typing import Any

from tensided.campaign import access, forms, sheets
from tensided.campaign.sides import Seat
from tensided.core import hits, names
from tensided.core.dice import Source
from tensided.core.refusals import AgainstRules, Invalid
from tensided.wire.roll_requests import Choice
from tensided.wire.rolls import FormField, Option
from tensided.wire.sheets import Sheet

FIXABLE = ("attribute", "approach")


def sources(seat: Seat, choice: Choice) -> list[Source]:
    if choice.dice is not None:
        if set(choice.chosen()) - {"dice", "faces"}:
            raise Invalid("In `hits`, `dice` is the whole pool: send it alone.", "/dice")
        if seat.state.get("fixed"):
            raise AgainstRules("The GM has fixed what to throw: leave `dice` out.", "/dice")
        return [Source("dice", None, choice.dice)]
    sheet = seat.sheet_holder("sheet", "/dice").sheet
    attribute = seat.fixed("attribute", choice.attribute)
    approach = seat.fixed("approach", choice.approach)
    found = [
        Source("attribute", attribute, sheet["attributes"][attribute]),
        Source("approach", approach, sheet["approaches"][approach]),
    ]
    if choice.power:
        power = sheets.power(sheet, choice.power, "/power")
        found.append(Source("power", power["name"], power["rating"]))
    gear = [sheets.spelling(sheet["edges"], name) or name for name in choice.edges or ()]
    return found + [hits.edge(name) for name in gear]


def record(seat: Seat, choice: Choice) -> None:
    if seat.state["throw"]["setback"] and access.is_players(*seat):
        seat.state["answer_owed"] = True


def standing_choice(seat: Seat) -> Choice | None:
    """Nothing but the described action fixes a pair, so no side throws by itself."""
    return None


def fields(seat: Seat, sheet: Sheet, at: str) -> list[FormField]:
    fixed = seat.state.get("fixed", {})
    found = [
        forms.one(f"{at}/{part}", part.title(), forms.rated(ratings, ratings), required=True)
        for part, ratings in (("attribute", sheet["attributes"]), ("approach", sheet["approaches"]))
        if part not in fixed
    ]
    powers: list[Option] = [
        {"value": power["name"], "label": f"{power['name']} {power['rating']}"}
        for power in sheet["powers"]
    ]
    edges: list[Option] = [{"value": edge, "label": edge} for edge in sheet["edges"]]
    return [
        *found,
        forms.one(f"{at}/power", "Power", powers),
        forms.many(f"{at}/edges", "Edges", edges, hits.MOST_EDGES),
    ]


def vocabulary(sheet: Sheet) -> list[str]:
    powers = [power["name"] for power in sheet["powers"]]
    return [*sheet["edges"], *powers, *hits.APPROACHES, *hits.ATTRIBUTES]


def command_choice(sheet: Sheet, named: Sequence[str]) -> dict[str, Any]:
    choice: dict[str, Any] = {"edges": []}
    for name in named:
        if name in hits.ATTRIBUTES or name in hits.APPROACHES:
            part = "attribute" if name in hits.ATTRIBUTES else "approach"
        elif sheets.find(sheet["powers"], name):
            part = "power"
        else:
            choice["edges"].append(name)
            continue
        if part in choice:
            both = f"{names.quoted(choice[part])} and {names.quoted(name)}"
            raise AgainstRules(f"A pool takes one {part.title()}, not {both}.", "/command")
        choice[part] = name
    return choice
