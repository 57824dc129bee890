"""A `totals` choice: from the names on a sheet to a pool's sources, and what they cost."""

from collections.abc import Sequence

from tensided.campaign import forms
from tensided.campaign.characters import counters, sheets
from tensided.campaign.game import ChoiceRules
from tensided.campaign.rolls import access, ledger, throws
from tensided.campaign.rolls.sides import Participant
from tensided.campaign.state import CampaignState
from tensided.core import limits
from tensided.core.refusals import AgainstRules, Invalid, within
from tensided.core.throws import Source
from tensided.games.totals import advantages, holds, powers, progression
from tensided.games.totals import rules as totals
from tensided.games.totals.dice import bonuses
from tensided.games.totals.stored import Power, sheet_of
from tensided.wire.roll_requests import Choice
from tensided.wire.rolls import FormField
from tensided.wire.totals import ABILITIES, DEFENSES

_NO_CHOICE = Choice()


def _is_shot_at(who: Participant) -> bool:
    actor = who.roll.actor
    if who.side.role != "opponent" or who.fixed("ability"):
        return False
    if actor.throw:
        return totals.is_shot(actor.throw.sources)
    return (actor.fixed or {}).get("ability") == "aim"


def _bars_aim(opponent: Participant) -> bool:
    """True once a player who threw first has chosen what is no answer to Aim."""
    throw = opponent.side.throw
    # A GM's early throw is the GM's ruling, and refusing Aim would give its Ability away.
    if not (throw and opponent.character and access.is_players(*opponent)):
        return False
    return throw.sources[0].name not in DEFENSES and not opponent.fixed("ability")


def _may_shoot(who: Participant) -> bool:
    opponents = who.roll.opponents if who.side is who.roll.actor else []
    return not any(_bars_aim(Participant(who.state, who.roll, each)) for each in opponents)


def _base(who: Participant, choice: Choice) -> Source:
    must_defend = who.character is not None and _is_shot_at(who)
    if choice.dice is not None:
        if choice.ability:
            raise Invalid("`dice` replaces `ability`: send one of them.", "/dice")
        if must_defend or who.side.fixed:
            raise AgainstRules("This side must throw an Ability: leave `dice` out.", "/dice")
        return Source("dice", None, choice.dice)
    sheet = sheet_of(who.require_character("sheet", "/dice"))
    default = sheet.get("defense") if must_defend else None
    ability = who.fixed_or("ability", choice.ability or default)
    if must_defend and ability not in DEFENSES:
        raise AgainstRules(
            "Aim is answered with `dodge` or `toughness`, unless a GM fixes another Ability "
            "with `wait`.",
            "/ability",
        )
    if ability == "aim" and not _may_shoot(who):
        raise AgainstRules(
            "The opponent has thrown neither `dodge` nor `toughness`, so this roll is no shot: "
            "choose another Ability, or start a new roll.",
            "/ability",
        )
    return Source("ability", ability, sheet["abilities"][ability])


def _lent(who: Participant, choice: Choice) -> list[Power]:
    lent = []
    for index, given in enumerate(choice.progression or ()):
        character = who.require_character("Progression Tokens", "/progression")
        with within(f"/progression/{index}"):
            power = progression.lendable(who.state, character, given.name, given.dice, given.flat)
        lent.append(power)
        counters.check_has(character, "progression_tokens", len(lent), "/progression")
    return lent


def _powers(who: Participant, named: Sequence[str], lent: list[Power]) -> list[Source]:
    """The Powers named, and the boosts that they and the lent ones bring."""
    if not (named or lent):
        return []
    sheet = sheet_of(who.require_character("Powers", "/powers"))
    used = [
        sheets.find_power(sheet["powers"], name, f"/powers/{index}")
        for index, name in enumerate(named)
    ]
    used += powers.boosts(sheet, used + lent, [power["name"] for power in used])
    return [powers.as_source("power", power) for power in used]


def _advantages(who: Participant, ids: Sequence[str]) -> list[Source]:
    if len(set(ids)) < len(ids):
        raise AgainstRules("An Advantage counts once per throw: name it once.", "/advantages")
    who.state.load(advantages.AdvantageRecord, ids)
    usable = [
        advantages.find_usable(who, advantage_id, f"/advantages/{index}")
        for index, advantage_id in enumerate(ids)
    ]
    return [Source("advantage", advantage.name, advantage.dice) for advantage in usable]


class TotalsChoices(ChoiceRules):
    fixable = ("ability",)

    def sources(self, who: Participant, choice: Choice) -> list[Source]:
        found = [_base(who, choice)]
        lent = _lent(who, choice)
        found += _powers(who, choice.powers or (), lent)
        found += bonuses("modifier", choice.modifiers or ())
        if choice.advantages:
            found += _advantages(who, choice.advantages)
        if choice.hero_points:
            character = who.require_character("Hero Points", "/hero_points")
            counters.check_has(character, "hero_points", choice.hero_points, "/hero_points")
            found += [totals.HERO_POINT] * choice.hero_points
        return found + [powers.as_source("progression", power) for power in lent]

    def after_throw(self, who: Participant, choice: Choice) -> None:
        holds.note_choice(who, choice)
        for advantage_id in choice.advantages or ():
            advantages.use(who, advantage_id)
        if character := who.character:
            ledger.charge(who, "hero_points", -(choice.hero_points or 0))
            for power in _lent(who, choice):
                progression.lend(who, character, power)

    def automatic_choice(self, who: Participant) -> Choice | None:
        """A sheet's `defense` answers Aim, unless a GM has called for the throw."""
        sheet = who.character.sheet if who.character else {}
        if "defense" not in sheet or who.side.fixed is not None or not _is_shot_at(who):
            return None
        if "defense_powers" not in sheet:
            return _NO_CHOICE
        choice = Choice(powers=sheet["defense_powers"])
        # A pool that is too large must not refuse the attack, or tell the attacker about the sheet.
        return choice if forms.allowed(throws.sources_of, who, choice) else None

    def fields_for_anyone(self, at: str) -> list[FormField]:
        return [forms.one(f"{at}/ability", "Ability", forms.words(ABILITIES), required=True)]

    def load_for_fields(self, state: CampaignState, character_ids: Sequence[str]) -> None:
        if character_ids:
            advantages.load_options(state, character_ids)

    def fields(self, who: Participant, at: str) -> list[FormField]:
        character = who.require_character("sheet", at)
        sheet, found = sheet_of(character), []
        if not who.fixed("ability"):
            abilities = [*(DEFENSES if _is_shot_at(who) else ABILITIES)]
            if not _may_shoot(who):
                abilities.remove("aim")
            options = forms.rated(abilities, sheet["abilities"])
            found.append(forms.one(f"{at}/ability", "Ability", options, required=True))
        found.append(forms.many(f"{at}/powers", "Powers", powers.options(sheet["powers"])))
        found.append(forms.many(f"{at}/advantages", "Advantages", advantages.options_for(who)))
        if points := min(character.counters["hero_points"], limits.SPENDS):
            found.append(forms.integer(f"{at}/hero_points", "Hero Points", 0, points))
        if tokens := character.counters["progression_tokens"]:
            lendable = powers.options(
                power
                for power in sheet["learning"]
                if forms.allowed(progression.lendable, who.state, character, power["name"])
            )
            found.append(forms.many(f"{at}/progression", "Progression Tokens", lendable, tokens))
        return found
