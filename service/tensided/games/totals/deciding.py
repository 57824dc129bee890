"""A roll without a hold waits only for a loser who can still spend, and then settles itself."""

from collections.abc import Iterator

from tensided.campaign.characters.access import sees_sheet_of
from tensided.campaign.rolls import lifecycle
from tensided.campaign.rolls.events import Telling, roll_event
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.campaign.rolls.results import verdicts_of
from tensided.campaign.rolls.sides import Participant, Step, choose_side
from tensided.campaign.state import CampaignState
from tensided.games.totals import judging, spending
from tensided.games.totals.stored import extras_of, terms_of
from tensided.wire.roll_requests import OnSide
from tensided.wire.rolls import Can


def sides_of(roll: RollRecord) -> list[Side]:
    """The sides that the roll was waiting for after its last change."""
    terms = terms_of(roll)
    if roll.status != "open" or terms["hold"]:
        return []
    return [side for side in roll.sides if side.key in terms.get("deciding", ())]


def _losing(state: CampaignState, roll: RollRecord) -> Iterator[Side]:
    verdicts = verdicts_of(state.game, roll)
    beaten = [side for side, verdict in verdicts if verdict.outcome == "success"]
    if len(beaten) < len(verdicts):
        yield roll.actor
    yield from filter(None, beaten)
    for reaction in roll.with_role("reaction"):
        if any(judging.would_cover(roll, reaction, each) for each in beaten):
            yield reaction


def update(state: CampaignState, roll: RollRecord) -> None:
    terms_of(roll)["deciding"] = [
        side.key
        for side in _losing(state, roll)
        if "passed" not in side.extras and any(spending.affordable(Participant(state, roll, side)))
    ]


class _Pass(Step):
    name = route = "pass"
    not_due = "That side has nothing to decide: it is not among the roll's `deciding`."

    def due(self, state: CampaignState, roll: RollRecord) -> list[Side]:
        return sides_of(roll)

    def offers(self, who: Participant, with_chances: bool) -> Iterator[Can]:
        yield self.entry(who, "Pass", {})


PASS = _Pass()


def pass_side(state: CampaignState, roll_id: str, body: OnSide) -> RollRecord:
    who = choose_side(state, roll_id, body, PASS)
    extras_of(who.side)["passed"] = True
    lifecycle.record_step(who, "passed")
    lifecycle.update_status(state, who.roll)
    return who.roll


def _passed(told: Telling) -> str:
    # Naming a side would tell that it had something to spend.
    is_known = sees_sheet_of(told.state, told.side.get("character_id"))
    return f"{told.did('passed') if is_known else 'Someone passed'}. {told.result}"


EVENTS = {"roll.passed": roll_event(_passed)}
