"""Spends after the throw, in `totals`."""

from typing import NamedTuple

from tensided.campaign import (
    access,
    counters,
    holdings,
    progression,
    rolls,
    sheets,
    sides,
    standing,
)
from tensided.campaign.records import CharacterRecord, RollRecord
from tensided.campaign.sides import Seat
from tensided.campaign.state import Table
from tensided.campaign.totals import boosts
from tensided.core import limits, totals
from tensided.core.dice import Source
from tensided.core.refusals import LimitReached
from tensided.wire import totals as wire
from tensided.wire.odds import Contender
from tensided.wire.referee import Contest
from tensided.wire.replay import replay
from tensided.wire.roll_requests import SpendRequest
from tensided.wire.sheets import Power


class Plan(NamedTuple):
    """A spend that the side may make, with the names and numbers on its sheet."""

    character: CharacterRecord
    spend: totals.Spend
    # A lent Power, then the boosts that it brings with it.
    powers: list[Power]


def plan(seat: Seat, thrown: totals.Throw, spend: totals.Spend) -> Plan:
    character = seat.sheet_holder("points, traits or tokens to spend", "/kind")
    name = spend.name or ""
    powers = []
    if spend.kind == "drama_trait":
        traits = character.sheet["drama_traits"]
        if not (trait := sheets.spelling(traits, name)):
            raise sheets.missing("Drama Trait", name, traits, "/name")
        spend = spend._replace(name=trait)
    elif spend.kind == "progression":
        lent = progression.lendable(seat.table, character, name, spend.dice, spend.flat)
        used: list[Source | totals.Spend] = [*thrown.pool.sources, *thrown.spends]
        counted = [each.name or "" for each in used if each.kind in ("power", "progression")]
        powers = [
            lent,
            *boosts(character.sheet, [lent], counted + seat.state.get("late_boosts", [])),
        ]
        spend = spend._replace(
            name=lent["name"],
            dice=sum(power.get("dice", 0) for power in powers),
            flat=sum(power.get("flat", 0) for power in powers),
        )
        if abs(spend.flat) > limits.FLAT:
            raise LimitReached(
                f"A lent Power and its boosts add ±{limits.FLAT:,} at most.", "/name"
            )
    spend = totals.check_spend(thrown, spend)
    if spend.kind != "drama_trait":
        counter = "hero_points" if spend.kind == "hero_point" else "progression_tokens"
        counters.check_has(character, counter, 1, "/kind")
    return Plan(character, spend, powers)


def chance(seat: Seat, thrown: totals.Throw, spend: totals.Spend) -> float | None:
    """The side's chance of winning after the spend, if there is one and the caller may know it."""
    table, roll = seat.table, seat.roll
    if not access.sees_margin(table, roll):
        return None
    contenders = {name: Contender.of(side["throw"]) for name, side in roll.sides.items()}
    contenders[seat.name] = wire.contender_after(thrown, spend)
    odds = Contest(standing.terms(table.game, roll), *contenders.values()).chances()
    return odds.get("success") if seat.name == "actor" else odds.get("failure")


def spend(table: Table, roll_id: str, body: SpendRequest) -> RollRecord:
    seat = sides.take_seat(table, roll_id, body, "spend")
    roll, dice = seat.roll, rolls.dice_for(table, body.faces)
    thrown = replay(seat.state["throw"])
    character, made, powers = plan(seat, thrown, wire.read_spend(body))
    seat.state["throw"] = wire.show_throw(totals.improve(thrown, made, dice))
    standing.step(table, roll, "spent", {"side": seat.name})
    if made.kind == "hero_point":
        counters.charge(table, roll, character.id, "hero_points", -1)
    elif made.kind == "drama_trait":
        holdings.gain_drama_token(table, roll, character.id, made.name or "")
    else:
        progression.lend(table, roll, character, powers[0])
        for boost in powers[1:]:
            seat.state.setdefault("late_boosts", []).append(boost["name"])
    return roll
