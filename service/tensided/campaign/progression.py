"""Powers lent by Progression Tokens, up to the spend that makes one permanent."""

from tensided.campaign import characters, counters, sheets
from tensided.campaign.records import CharacterRecord, Loan, RollRecord, Study
from tensided.campaign.state import Table
from tensided.core import limits, names
from tensided.core.refusals import AgainstRules, Forbidden, LimitReached
from tensided.wire.sheets import Power


def tokens_spent(character: CharacterRecord, name: str) -> int:
    study = sheets.find(character.progress, name)
    return study["tokens"] if study else 0


def _needed(table: Table, power: Power) -> int:
    return power.get("tokens_needed", table.campaign.settings["tokens_needed"])


def _check_room(character: CharacterRecord, powers: list[Power], name: str) -> None:
    if len(powers) >= limits.ENTRIES:
        who = names.quoted(character.name)
        raise LimitReached(f"{who} has {limits.ENTRIES} entries in `{name}`: remove one first.", "")


def lendable(table: Table, character: CharacterRecord, name: str, dice: int, flat: int) -> Power:
    """The Power that a token would lend: from `learning`, or else new, with these numbers."""
    sheet = character.sheet
    if sheets.find(sheet["powers"], name):
        raise AgainstRules(
            f"{names.quoted(name)} is on the sheet already: a token lends only a Power it lacks.",
            "/name",
        )
    power = sheets.find(sheet["learning"], name)
    if power is None:
        if not characters.may_edit_sheets(table):
            raise Forbidden("In this campaign only a GM may add a Power to `learning`.", "/name")
        _check_room(character, sheet["learning"], "learning")
        power = {"name": name, "dice": dice}
        if flat:
            power["flat"] = flat
    if tokens_spent(character, name) + 1 >= _needed(table, power):
        _check_room(character, sheet["powers"], "powers")
    return power


def _record(
    table: Table, character: CharacterRecord, powers: list[Power], learning: list[Power]
) -> None:
    sheet = {**character.sheet, "powers": powers, "learning": learning}
    if sheet != character.sheet:
        characters.revise(table, character, {"sheet": sheet})
    else:
        table.touch(character)
        table.log("character.changed", {"changed": ["progress"]}, character_id=character.id)


def lend(table: Table, roll: RollRecord, character: CharacterRecord, power: Power) -> None:
    name = power["name"]
    # Checked afresh, since an earlier loan in the same throw may have filled a list.
    lendable(table, character, name, 0, 0)
    counters.charge(table, roll, character.id, "progression_tokens", -1)
    roll.ledger.setdefault("loans", []).append({"character_id": character.id, "name": name})
    study: Study = {"name": name, "tokens": tokens_spent(character, name) + 1}
    earlier = sheets.find(character.progress, name)
    character.progress = [each for each in character.progress if each is not earlier] + [study]
    powers, learning = character.sheet["powers"], character.sheet["learning"]
    if study["tokens"] >= (needed := _needed(table, power)):
        study["learned_at"] = needed
        learned = power.copy()
        if "tokens_needed" in learned:
            study["tokens_needed"] = learned.pop("tokens_needed")
        _record(table, character, [*powers, learned], [each for each in learning if each != power])
    else:
        _record(table, character, powers, learning if power in learning else [*learning, power])
    if power not in learning:
        characters.check_size(character)


def take_back(table: Table, loan: Loan) -> None:
    character = table.characters[loan["character_id"]]
    study = sheets.find(character.progress, loan["name"])
    if study is None:
        return
    study["tokens"] -= 1
    powers, learning = character.sheet["powers"], character.sheet["learning"]
    learned = sheets.find(powers, loan["name"])
    if learned and study["tokens"] < study.get("learned_at", 0):
        del study["learned_at"]
        unlearned = learned.copy()
        if "tokens_needed" in study:
            unlearned["tokens_needed"] = study.pop("tokens_needed")
        powers, learning = [each for each in powers if each != learned], [*learning, unlearned]
    character.progress = [each for each in character.progress if each["tokens"]]
    _record(table, character, powers, learning)
