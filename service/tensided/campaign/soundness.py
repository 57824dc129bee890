"""Checks that an imported record is one that play could have made, beyond what its types say."""

from collections.abc import Iterable, Iterator

from pydantic_core import to_json

from tensided.campaign import access, counters, sheets, sides
from tensided.campaign.records import (
    AdvantageRecord,
    CampaignRecord,
    CharacterRecord,
    DramaTokenRecord,
    EventRecord,
    MemberRecord,
    RollRecord,
    SideState,
)
from tensided.core import limits
from tensided.core.dice import ORIGINS, EnteredDice
from tensided.core.refusals import Invalid, Refusal
from tensided.wire import referee, sources
from tensided.wire.base import SIDE_NAMES
from tensided.wire.campaigns import SettingsEdit
from tensided.wire.reading import Reader
from tensided.wire.replay import read_throw
from tensided.wire.roll_requests import AdvantagePlan, Choice, SetbackRequest
from tensided.wire.rolls import Throw
from tensided.wire.sheets import SheetEdit
from tensided.wire.totals import show_throw

# The kind of record that must exist, and its id.
Reference = tuple[str, str | None]

_SETTINGS, _SHEET, _PLAN = Reader(SettingsEdit), Reader(SheetEdit), Reader(AdvantagePlan)
_CHOICE, _ANSWER = Reader(Choice), Reader(SetbackRequest)

_HITS_SOURCES = {"attribute", "approach", "power", "edge", "dice"}
_ONLY_IN_TOTALS = ("intent", "ties", "target_id", "advantage")

_ROLL_EVENTS = "created thrown spent setback cost corrected settled reopened voided"
EVENT_DETAILS = {
    **{f"roll.{step}": ("moment",) for step in _ROLL_EVENTS.split()},
    "character.created": (),
    "character.changed": ("changed",),
    "counter.changed": ("counter", "delta"),
    "advantage.created": ("verb",),
    "advantage.changed": ("verb",),
    "drama_token.created": ("verb",),
    "drama_token.changed": ("verb",),
    "member.created": ("name",),
    "member.changed": ("name",),
    "member.removed": ("name",),
    "campaign.changed": ("changed",),
    "hidden": ("subject", "audience"),
}


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Invalid(otherwise)


def _short(texts: Iterable[str], longest: int, where: str) -> None:
    fit = all(len(text) <= longest for text in texts)
    _require(fit, f"A text in `{where}` has more than {longest:,} characters.")


def campaign(record: CampaignRecord) -> None:
    _require(_SETTINGS.read(record.settings).given() == record.settings, "`settings` is unsound.")


def _character(game: str, record: CharacterRecord) -> Iterator[Reference]:
    sheet, learning = record.sheet, record.sheet.get("learning", [])
    # A void may send a Power back to a `learning` that is full, so it is checked a part at a time.
    for start in range(0, len(learning) or 1, limits.ENTRIES):
        part = (
            {**sheet, "learning": learning[start : start + limits.ENTRIES]} if learning else sheet
        )
        whole = sheets.edited(sheets.blank(game), _SHEET.read(part)) == part
        _require(whole, f"`sheet` is not a whole `{game}` sheet.")
    known = counters.OF_GAME[game]
    _require(set(record.counters) == set(known), f"`counters` must be {', '.join(known)}.")
    for study in record.progress:
        counts = study["tokens"], study.get("learned_at", 1), study.get("tokens_needed", 1)
        _require(all(1 <= each <= limits.COUNTER for each in counts), "`progress` is unsound.")
    # Play can take a character a little past the limit on an edit.
    _require(len(to_json(record)) <= 2 * limits.CHARACTER_BYTES, "The character is too large.")
    yield "member", record.owner_id


def _replayed(game: str, throw: Throw) -> Throw | None:
    try:
        if game == "totals":
            return show_throw(read_throw(throw))
        faces = [die["face"] for die in throw["dice"]]
        if throw["dice_from"] not in ORIGINS or not all(1 <= face <= 10 for face in faces):
            return None
        given = sources.of(throw)
        if not all(each.kind in _HITS_SOURCES and not each.flat for each in given):
            return None
        again = referee.GAMES[game].throw(given, EnteredDice(faces))
        return {**again, "dice_from": throw["dice_from"]}
    except (KeyError, Refusal):
        return None


def _side(game: str, name: str, side: SideState, character_id: str | None) -> None:
    texts = [side.get("name", ""), *side.get("late_boosts", ())]
    texts += [
        each.get("name", "") for each in side.get("throw", {}).get("pool", {}).get("sources", ())
    ]
    _short(texts, limits.NAME, name)
    if "fixed" in side:
        called = _CHOICE.read(side["fixed"])
        called.check_game(game)
        _require(called.given() == side["fixed"], f"`{name}.fixed` is unsound.")
    if "throw" in side:
        fits = _replayed(game, side["throw"]) == side["throw"]
        _require(fits, f"The dice of `{name}` do not fit its pool, spends and score.")
    else:
        _require(character_id, f"`{name}` has neither a throw nor a character.")
    if "setback_answer" in side or side.get("answer_owed"):
        _require(side.get("throw", {}).get("setback"), f"`{name}` has no Setback to answer.")
    if answer := side.get("setback_answer"):
        read = _ANSWER.read({part: value for part, value in answer.items() if part != "accepted"})
        offer = read.cost and read.cost.given()
        sound = read.kind == answer["kind"] and offer == answer.get("cost")
        sound &= (read.kind == "cost") == bool(offer) and (bool(offer) or "accepted" not in answer)
        _require(sound, f"`{name}.setback_answer` is unsound.")


def _ledger(game: str, record: RollRecord) -> None:
    ledger = record.ledger
    _require(game == "totals" or set(ledger) <= {"payments"}, f"`ledger` is not one of `{game}`.")
    _require("effect" not in ledger or record.status == "settled", "It has an effect too soon.")
    for delta in [*ledger.get("payments", ()), *([ledger["effect"]] if "effect" in ledger else ())]:
        _require(delta["counter"] in counters.OF_GAME[game], "`ledger` names an unknown counter.")
        _require(abs(delta["delta"]) <= limits.COUNTER, "`ledger` has too large a delta.")
    touched = [each["character_id"] for each in ledger.get("payments", [])]
    touched += [each["character_id"] for each in ledger.get("loans", [])]
    _require(set(touched) <= {record.actor_id, record.opponent_id}, "`ledger` charges an outsider.")


def _roll(game: str, record: RollRecord) -> Iterator[Reference]:
    for name, side in record.sides.items():
        _side(game, name, side, record.character_id(name))
    opposed = record.opponent is not None
    _require(record.difficulty is None or not opposed, "It has a Difficulty and an opponent.")
    _require(record.opponent_id is None or opposed, "It has an `opponent_id` but no opponent.")
    waiting = bool(sides.waits(record))
    _require(waiting == (record.status == "waiting"), f"Its sides are not {record.status}.")
    if record.advantage:
        _PLAN.read(record.advantage)
    for part in _ONLY_IN_TOTALS if game != "totals" else ():
        _require(getattr(record, part) is None, f"`{part}` is not part of `{game}`.")
    _ledger(game, record)
    yield from (("character", each) for each in record.character_ids())
    yield from (("advantage", each) for each in record.advantage_ids())


def _event(record: EventRecord) -> Iterator[Reference]:
    _require(record.kind in EVENT_DETAILS, "`kind` is not a kind of event.")
    for part in EVENT_DETAILS[record.kind]:
        _require(part in record.detail, f"`detail.{part}` is required.")
    _require(record.detail.get("side", "actor") in SIDE_NAMES, "`detail.side` is unknown.")
    _require(
        record.detail.get("subject", "roll") in access.HIDEABLE, "`detail.subject` is unknown."
    )
    detail = record.detail
    _short([detail.get("name", ""), detail.get("verb", "")], limits.NAME, "detail")
    _short([detail.get("reason", ""), "".join(detail.get("changed", ()))], limits.TEXT, "detail")
    if "moment" in detail:
        in_range = 1 <= detail["moment"].get("difficulty", 1) <= limits.DIFFICULTY
        _require(in_range, "`detail.moment.difficulty` is out of range.")
    about = record.kind.partition(".")[0]
    _require((about == "roll") == bool(record.roll_id), "Just `roll.*` events have a `roll_id`.")
    _require(record.character_id or about not in ("character", "counter"), "It names no character.")
    _require(
        record.subject_id or about not in ("advantage", "drama_token", "hidden"),
        "It has no subject.",
    )
    yield from record.references()


def references(game: str, record: object) -> Iterator[Reference]:
    """Refuses an unsound record, and names the others that it depends on."""
    match record:
        case CharacterRecord():
            yield from _character(game, record)
        case AdvantageRecord() | DramaTokenRecord() if game != "totals":
            raise Invalid(f"Advantages and Drama Tokens are not part of `{game}`.")
        case AdvantageRecord():
            _require(record.uses == record.uses_left(), "`uses` does not fit `shares_spent`.")
            yield from (("character", record.holder_id), ("roll", record.roll_id))
        case DramaTokenRecord():
            yield from (("character", record.character_id), ("roll", record.roll_id))
        case RollRecord():
            yield from _roll(game, record)
        case EventRecord():
            yield from _event(record)
        case _:
            _require(isinstance(record, MemberRecord), "An export holds one campaign.")
