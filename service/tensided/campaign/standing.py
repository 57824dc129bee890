"""How a stored roll stands: its verdict, its status, and the record of each step in its life."""

from tensided.campaign.records import Detail, Moment, RollRecord, SideState
from tensided.campaign.sides import waits
from tensided.campaign.state import Table
from tensided.wire.referee import Terms, judge
from tensided.wire.rolls import Roll, Throw


def _throw(side: SideState) -> Throw:
    throw = side["throw"].copy() if "throw" in side else Throw()
    if "setback_answer" in side:
        throw["setback_answer"] = side["setback_answer"]
    return throw


def terms(game: str, roll: RollRecord) -> Terms:
    return Terms(game, roll.difficulty, roll.action, roll.intent, roll.ties)


def verdict(game: str, roll: RollRecord) -> Roll:
    """The whole truth, for no one's eyes yet."""
    return judge(terms(game, roll), *map(_throw, roll.sides.values()))


def _moment(roll: RollRecord) -> Moment:
    spends: dict[str, int] = {
        name: len(side["throw"].get("spends", ()))
        for name, side in roll.sides.items()
        if "throw" in side
    }
    moment: Moment = {"version": roll.version, "spends": spends}
    if roll.difficulty is not None:
        moment["difficulty"] = roll.difficulty
    return moment


def log(table: Table, roll: RollRecord, kind: str, detail: Detail | None = None) -> None:
    table.log(f"roll.{kind}", {**(detail or {}), "moment": _moment(roll)}, roll_id=roll.id)


def step(table: Table, roll: RollRecord, kind: str, detail: Detail | None = None) -> None:
    """Records a change to a roll as its next version."""
    roll.version += 1
    table.touch(roll)
    log(table, roll, kind, detail)


def move_on(table: Table, roll: RollRecord) -> bool:
    """Gives a roll in play its status, and says whether it has now settled by itself."""
    if roll.status in ("waiting", "open"):
        roll.status = "waiting" if waits(roll) else "open"
        # A `hits` roll has no spends or effects, so nothing is left to decide.
        if roll.status == "open" and table.game == "hits" and "outcome" in verdict("hits", roll):
            roll.status = "settled"
            return True
    return False


def advance(table: Table, roll: RollRecord) -> None:
    """Like `move_on`, for a roll whose earlier status listeners have seen."""
    if move_on(table, roll):
        log(table, roll, "settled")
