"""The odds of a roll or a throw not yet made, as far as the caller may know them."""

from collections.abc import Mapping

from tensided.campaign import access, rolls, sides, standing, views
from tensided.campaign.games import GAMES
from tensided.campaign.records import RollRecord
from tensided.campaign.sides import Seat
from tensided.campaign.state import Table
from tensided.core.refusals import within
from tensided.wire import referee
from tensided.wire.base import SideName
from tensided.wire.odds import Contender
from tensided.wire.referee import Contest
from tensided.wire.roll_requests import Choice, NewRoll, ThrowRequest


def _chosen(seat: Seat, choice: Choice) -> Contender:
    rolls.dice_for(seat.table, choice.faces)
    contender = referee.GAMES[seat.table.game].contender(rolls.sources(seat, choice))
    # No throw is made here, so this is how the opponent learns whether it is shot at.
    if choice.ability:
        seat.state["fixed"] = {"ability": choice.ability}
    return contender


def _other(seat: Seat) -> Contender | None:
    """A side that the caller is not choosing for, if its pool is settled and theirs to see."""
    if not access.sees_throw(*seat):
        return None
    if "throw" in seat.state:
        return Contender.of(views.show_side(seat, seat.state["throw"]))
    if not access.sees_sheet_of(seat.table, seat.roll.character_id(seat.name)):
        return None
    game = GAMES[seat.table.game]
    fixed = len(seat.state.get("fixed", ())) == len(game.FIXABLE)
    choice = Choice() if fixed else game.standing_choice(seat)
    return None if choice is None else _chosen(seat, choice)


def _contest(table: Table, roll: RollRecord, chosen: Mapping[SideName, Contender]) -> Contest:
    found = {name: chosen.get(name) or _other(Seat(table, roll, name)) for name in roll.sides}
    terms = standing.terms(table.game, roll)
    if not access.sees_difficulty(table, roll):
        terms = terms._replace(difficulty=None)
    return Contest(terms, *found.values())


def of_roll(table: Table, body: NewRoll) -> Contest:
    roll, choices = rolls.draft(table, body)
    chosen: dict[SideName, Contender] = {}
    for name, choice in choices.items():
        with within(f"/{name}"):
            chosen[name] = _chosen(Seat(table, roll, name), choice)
    return _contest(table, roll, chosen)


def of_throw(table: Table, roll_id: str, body: ThrowRequest) -> Contest:
    seat = sides.take_seat(table, roll_id, body, "throw")
    return _contest(table, seat.roll, {seat.name: _chosen(seat, body)})
