"""Advantages: dice that are set up now, for a later roll."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tensided.campaign import forms, paging
from tensided.campaign.characters.access import find_character, sees_sheet_of, with_sheet_seen
from tensided.campaign.edits import assign
from tensided.campaign.game import Game
from tensided.campaign.log.hiding import announcing_hidden
from tensided.campaign.log.records import EventRecord, shown_event
from tensided.campaign.records import EventKind, Record, RecordKind, require
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.rolls.sides import Participant
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import Above, AnyOf, Search
from tensided.core import limits, names
from tensided.core.refusals import AgainstRules, Invalid, LimitReached, NotEnough, NotFound
from tensided.games.totals.powers import bonus_label
from tensided.games.totals.rules import ADVANTAGE_USES
from tensided.games.totals.stored import AdvantageUse, extras_of, terms_of
from tensided.wire.advantages import Advantage, AdvantageList, NewAdvantage
from tensided.wire.base import Count, Name
from tensided.wire.events import Event
from tensided.wire.paging import PageQuery
from tensided.wire.pools import AdvantageDice
from tensided.wire.rolls import Can, Option

# An Advantage is used up in shares, so that what was spent still counts if its dice are corrected.
_SHARES = max(ADVANTAGE_USES.values())
_WITH_USES = {"uses": Above(0)}


@dataclass(kw_only=True)
class AdvantageRecord(Record):
    KIND = "advantage"

    name: Name
    dice: AdvantageDice
    holder_id: str | None = None
    roll_id: str | None = None
    shares_spent: Count = 0
    withdrawn: bool = False
    # Follows from the fields above; kept so that the database can select on it.
    uses: Count = 0

    @property
    def shares_per_use(self) -> int:
        return _SHARES // ADVANTAGE_USES[self.dice]

    def uses_left(self) -> int:
        return 0 if self.withdrawn else max(_SHARES - self.shares_spent, 0) // self.shares_per_use


def _is_visible(state: CampaignState, advantage: AdvantageRecord) -> bool:
    return sees_sheet_of(state, advantage.holder_id)


def _show(state: CampaignState, advantage: AdvantageRecord) -> Advantage:
    shown: Advantage = {
        "id": advantage.id,
        "name": advantage.name,
        "dice": advantage.dice,
        "uses": advantage.uses,
    }
    if advantage.holder_id:
        shown["holder_id"] = advantage.holder_id
    if advantage.roll_id and state.sees("roll", advantage.roll_id):
        shown["roll_id"] = advantage.roll_id
    if state.wants_can:
        remove = forms.entry("remove", "Remove", f"/advantages/{advantage.id}", {}, method="DELETE")
        shown["can"] = [remove] if state.is_gm else []
    return shown


def search(state: CampaignState, query: PageQuery) -> AdvantageList:
    seen = with_sheet_seen("holder_id")
    answer: AdvantageList = paging.find_page(
        state, AdvantageRecord, query, _WITH_USES, paging.each(_show), seen_through=seen
    )
    return answer


def _create(
    state: CampaignState, name: str, dice: int, holder_id: str | None, roll_id: str | None = None
) -> AdvantageRecord:
    advantage = AdvantageRecord(
        id=state.new_id(),
        position=state.next_seq,
        name=name,
        dice=dice,
        holder_id=holder_id,
        roll_id=roll_id,
        uses=ADVANTAGE_USES[dice],
    )
    state.log("advantage.created", {"verb": "created"}, subject_id=advantage.id)
    return state.add(advantage)


def _change(state: CampaignState, advantage: AdvantageRecord, verb: str, **values: object) -> None:
    if assign(advantage, values):
        advantage.uses = advantage.uses_left()
        state.mark_changed(advantage)
        state.log("advantage.changed", {"verb": verb}, subject_id=advantage.id)


def check_room(state: CampaignState) -> None:
    """A refund may give uses back past the limit, and an older campaign may be past it."""
    if "stored Advantages" not in state.memo:
        state.memo["stored Advantages"] = state.storage.count(AdvantageRecord.KIND, _WITH_USES)
    added = sum(isinstance(each, AdvantageRecord) for each in state.added.values())
    if state.memo["stored Advantages"] + added >= limits.ADVANTAGES:
        raise LimitReached(
            f"A campaign has {limits.ADVANTAGES} usable Advantages at most: remove one first."
        )


def offers_for_member(state: CampaignState) -> Iterator[Can]:
    if state.is_gm and forms.allowed(check_room, state):
        fields = [
            forms.name("/name", "Name", required=True),
            forms.integer("/dice", "Dice", min(ADVANTAGE_USES), max(ADVANTAGE_USES), required=True),
            forms.character("/holder_id", "Held by"),
        ]
        yield forms.entry("advantage", "Grant an Advantage", "/advantages", {}, fields)


def grant(state: CampaignState, body: NewAdvantage) -> Advantage:
    state.require_gm("grant an Advantage")
    if AdvantageRecord.KIND not in state.kinds:
        raise Invalid(f"Advantages are not part of `{state.game.name}`.")
    if body.holder_id:
        find_character(state, body.holder_id, "/holder_id")
    check_room(state)
    return _show(state, _create(state, body.name, body.dice, body.holder_id or None))


def _find(state: CampaignState, advantage_id: str, pointer: str | None = None) -> AdvantageRecord:
    found = state.get(AdvantageRecord, advantage_id)
    if found is None or found.withdrawn or not _is_visible(state, found):
        raise NotFound("This campaign has no Advantage with that id.", pointer)
    return found


def remove(state: CampaignState, advantage_id: str) -> None:
    state.require_gm("remove an Advantage")
    _change(state, _find(state, advantage_id), "withdrawn", withdrawn=True)


def find_usable(who: Participant, advantage_id: str, pointer: str) -> AdvantageRecord:
    advantage = _find(who.state, advantage_id, pointer)
    name = names.quoted(advantage.name)
    if advantage.holder_id not in (None, who.side.character_id):
        raise AgainstRules(f"Only its holder may use the Advantage {name}.", pointer)
    if not advantage.uses:
        raise NotEnough(f"The Advantage {name} has no uses left.", pointer)
    return advantage


def usable_by(
    state: CampaignState, character_ids: Sequence[str | None], limit: int | None = None
) -> list[AdvantageRecord]:
    """Those that one of these characters or nobody holds, oldest first."""
    usable = _WITH_USES | {"holder_id": AnyOf({None, *character_ids})}
    return state.find(AdvantageRecord, Search(usable, limit=limit))


def load_options(state: CampaignState, character_ids: Sequence[str]) -> None:
    """Works out, for all of these characters at once, which Advantages each may use."""
    loaded = state.memo.setdefault("holders whose Advantages are loaded", set())
    if not loaded.issuperset(holders := [None, *character_ids]):
        usable_by(state, character_ids, limits.ADVANTAGES)
        loaded.update(holders)
    by_holder: dict[str | None, list[Option]] = {None: []}
    for each in sorted(state.records(AdvantageRecord).values(), key=lambda each: each.position):
        if each.uses:
            option: Option = {"value": each.id, "label": bonus_label(each.name, each.dice)}
            if each.holder_id not in by_holder:
                by_holder[each.holder_id] = by_holder[None].copy()
            for options in [by_holder[each.holder_id]] if each.holder_id else by_holder.values():
                options.append(option)
    state.memo[AdvantageRecord] = by_holder


def options_for(who: Participant) -> list[Option]:
    """Call `load_options` first."""
    by_holder: dict[str | None, list[Option]] = who.state.memo[AdvantageRecord]
    return by_holder.get(who.side.character_id, by_holder[None])


def use(who: Participant, advantage_id: str) -> None:
    advantage = _find(who.state, advantage_id)
    shares = advantage.shares_per_use
    _change(who.state, advantage, "used", shares_spent=advantage.shares_spent + shares)
    made: AdvantageUse = {"advantage_id": advantage.id, "shares": shares}
    extras_of(who.side).setdefault("advantages_used", []).append(made)


def return_uses(who: Participant) -> None:
    uses = extras_of(who.side).pop("advantages_used", [])
    who.state.load(AdvantageRecord, [each["advantage_id"] for each in uses])
    for each in uses:
        advantage = who.state.records(AdvantageRecord)[each["advantage_id"]]
        left = max(advantage.shares_spent - each["shares"], 0)
        _change(who.state, advantage, "given a use back", shares_spent=left)


def _made_by(state: CampaignState, roll: RollRecord) -> AdvantageRecord | None:
    return state.get(AdvantageRecord, terms_of(roll).get("advantage_id", ""))


def make_planned(state: CampaignState, roll: RollRecord, holder_id: str | None) -> None:
    plan = terms_of(roll).get("advantage", {})
    # Not named after the action, which may be more secret than the Advantage.
    name, dice = plan.get("name", "Advantage"), plan.get("dice", 2)
    if made := _made_by(state, roll):
        with announcing_hidden(state, [made]):
            values = {"name": name, "dice": dice, "holder_id": holder_id}
            _change(state, made, "restored", withdrawn=False, **values)
    else:
        terms_of(roll)["advantage_id"] = _create(state, name, dice, holder_id, roll.id).id


def withdraw_planned(state: CampaignState, roll: RollRecord) -> None:
    if made := _made_by(state, roll):
        _change(state, made, "withdrawn", withdrawn=True)


def _show_event(state: CampaignState, event: EventRecord) -> Event | None:
    advantage = state.records(AdvantageRecord)[event.subject_id or ""]
    if not _is_visible(state, advantage):
        return None
    text = f"The Advantage {advantage.name} was {event.detail['verb']}"
    return shown_event(event, text, advantage_id=advantage.id, character_id=advantage.holder_id)


def _check(game: Game, advantage: AdvantageRecord) -> None:
    require(advantage.uses == advantage.uses_left(), "`uses` does not fit `shares_spent`.")


ADVANTAGE = RecordKind(
    record=AdvantageRecord,
    events=dict.fromkeys(
        ("advantage.created", "advantage.changed"), EventKind(_show_event, ("verb",))
    ),
    references=lambda game, each: [("character", each.holder_id), ("roll", each.roll_id)],
    is_visible=_is_visible,
    may_be_hidden=lambda state, id: state.find(
        AdvantageRecord, Search(_WITH_USES | ({"holder_id": id} if id else {}))
    ),
    check=_check,
)
