"""Powers lent by Progression Tokens, up to the spend that makes one permanent."""

from tensided.campaign.characters import changes, sheets
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.rolls import ledger
from tensided.campaign.rolls.sides import Participant
from tensided.campaign.state import CampaignState
from tensided.core import limits, names
from tensided.core.refusals import AgainstRules, Forbidden, LimitReached
from tensided.games.totals.powers import drop_lost_defense_powers
from tensided.games.totals.stored import Power, Study, extras_of, sheet_of


def _study(character: CharacterRecord, name: str) -> Study | None:
    return sheets.find(character.progress, name)


def tokens_spent(character: CharacterRecord, name: str) -> int:
    study = _study(character, name)
    return study["tokens"] if study else 0


def _needed(state: CampaignState, power: Power) -> int:
    return power.get("tokens_needed", state.campaign.settings.tokens_needed)


def _remembered(character: CharacterRecord, name: str) -> int | None:
    """The `tokens_needed` that a GM has set for a Power, whether or not it is in `learning`."""
    entry = sheets.find(sheet_of(character)["learning"], name) or _study(character, name)
    return entry.get("tokens_needed") if entry else None


def _remember(character: CharacterRecord, name: str, needed: int | None) -> None:
    if (study := _study(character, name)) is None:
        character.progress.append(study := Study(name=name, tokens=0))
    study.pop("tokens_needed", None)
    if needed:
        study["tokens_needed"] = needed
    character.progress = [each for each in character.progress if _is_worth_keeping(each)]


def _is_worth_keeping(study: Study) -> bool:
    return bool(study["tokens"]) or "tokens_needed" in study


def keep_tokens_needed(
    state: CampaignState, character: CharacterRecord, learning: list[Power]
) -> list[Power]:
    """A player's edit of `learning` sets nothing, and keeps what a GM set, even for a Power that
    they take out and put back later."""
    old = sheet_of(character)["learning"]
    if learning == old:
        return learning
    kept = [power.copy() for power in learning]
    for index, power in enumerate([] if state.is_gm else kept):
        needed, usual = _remembered(character, power["name"]), state.campaign.settings.tokens_needed
        if power.pop("tokens_needed", None) not in (None, needed or usual):
            pointer = f"/sheet/learning/{index}/tokens_needed"
            raise Forbidden("Only a GM may change `tokens_needed`.", pointer)
        if needed:
            power["tokens_needed"] = needed
    for power in old:
        if not sheets.find(kept, power["name"]):
            _remember(character, power["name"], None if state.is_gm else power.get("tokens_needed"))
    return kept


def _check_room(character: CharacterRecord, powers: list[Power], name: str) -> None:
    if len(powers) >= limits.ENTRIES:
        who = names.quoted(character.name)
        raise LimitReached(f"{who} has {limits.ENTRIES} entries in `{name}`: remove one first.", "")


def lendable(
    state: CampaignState, character: CharacterRecord, name: str, dice: int = 0, flat: int = 0
) -> Power:
    """The Power that a token would lend: from `learning`, or else new, with these numbers."""
    sheet = sheet_of(character)
    power = sheets.find(sheet["learning"], name)
    if power is None:
        if sheets.find(sheet["powers"], name):
            raise AgainstRules(
                f"{names.quoted(name)} is on the sheet already: "
                "a token lends only a Power it lacks.",
                "/name",
            )
        if not changes.may_edit_sheets(state):
            raise Forbidden("In this campaign only a GM may add a Power to `learning`.", "/name")
        _check_room(character, sheet["learning"], "learning")
        power = {"name": name, "dice": dice}
        if flat:
            power["flat"] = flat
        if needed := _remembered(character, name):
            power["tokens_needed"] = needed
    if tokens_spent(character, power["name"]) + 1 >= _needed(state, power):
        _check_room(character, sheet["powers"], "powers")
    return power


def _save(
    state: CampaignState,
    character: CharacterRecord,
    powers: list[Power],
    learning: list[Power],
    summary: str,
) -> None:
    sheet = {**character.sheet, "powers": powers, "learning": learning}
    drop_lost_defense_powers(sheet)
    if sheet != character.sheet:
        changes.revise(state, character, {"sheet": sheet}, summary)
    else:
        state.mark_changed(character)
        state.log(
            "character.changed",
            {"changed": ["progress"], "summary": summary},
            character_id=character.id,
        )


def lend(who: Participant, character: CharacterRecord, power: Power) -> None:
    state, name = who.state, power["name"]
    # Checked afresh, since an earlier loan in the same throw may have filled a list.
    lendable(state, character, name)
    ledger.charge(who, "progression_tokens", -1)
    extras_of(who.side).setdefault("loans", []).append(name)
    study: Study = {"name": name, "tokens": tokens_spent(character, name) + 1}
    earlier = _study(character, name)
    character.progress = [each for each in character.progress if each is not earlier] + [study]
    powers, learning = sheet_of(character)["powers"], sheet_of(character)["learning"]
    if study["tokens"] >= (needed := _needed(state, power)):
        study["learned_at"] = needed
        learned = power.copy()
        if "tokens_needed" in learned:
            study["tokens_needed"] = learned.pop("tokens_needed")
        rest = [each for each in learning if each != power]
        _save(state, character, [*powers, learned], rest, f"earned the Power {name} for good")
    else:
        listed = learning if power in learning else [*learning, power]
        _save(state, character, powers, listed, f"{name} has {study['tokens']} of {needed} tokens")
    if power not in learning:
        changes.check_size(character)


def take_back(state: CampaignState, character: CharacterRecord, name: str) -> None:
    study = _study(character, name)
    if study is None:
        return
    study["tokens"] -= 1
    powers, learning = sheet_of(character)["powers"], sheet_of(character)["learning"]
    learned = sheets.find(powers, name)
    if learned and study["tokens"] < study.get("learned_at", 0):
        del study["learned_at"]
        unlearned = learned.copy()
        if "tokens_needed" in study:
            unlearned["tokens_needed"] = study.pop("tokens_needed")
        powers, learning = [each for each in powers if each != learned], [*learning, unlearned]
    character.progress = [each for each in character.progress if _is_worth_keeping(each)]
    lost = "" if powers is sheet_of(character)["powers"] else ", and is in `learning` again"
    _save(state, character, powers, learning, f"{name} has {study['tokens']} tokens{lost}")
