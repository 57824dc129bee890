"""How `totals` is written in a chat command."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.commands.rules import (
    CommandRules,
    highest_rated,
    only_one,
    rated_words,
    values_of,
)
from tensided.campaign.state import CampaignState
from tensided.core import names
from tensided.core.commands import Command, Example, Notation, Vocabulary, Word
from tensided.games.totals import powers
from tensided.games.totals.advantages import usable_by
from tensided.games.totals.stored import sheet_of
from tensided.wire.totals import INTENTS

NOTATION = Notation(
    game="totals",
    suffix="d10",
    # Beside d: the German and Polish letters for a die, Cyrillic ones, and the d key in the Russian
    # and Greek layouts.
    dice=r"(?P<count>[0-9]*)\s*[dwkдквδ]\s*(?P<sides>[0-9]+)",
    examples=(
        Example("9d10+2 vs 25 # fire blast", "9 dice and a flat bonus against a Difficulty"),
        Example("9d10 vs 4d10", "against dice or, in a campaign, characters: vs Thug 1, Thug 2"),
        Example("9d10 vs 15 to stun", "an intent. In a campaign its target may follow"),
        Example(
            "6d10 + 1d10 - 2",
            "a pool. With a character it may name an Ability, Powers, Advantages, "
            "`hero point` and `borrow POWER`",
        ),
    ),
    usual_difficulty=15,
    flat_bonuses=True,
    intents=tuple(INTENTS),
)


def _hero_points(can_pay: bool) -> list[Word]:
    label = "Hero Point (+1 die)" if can_pay else ""
    one = Word("hero point", "Hero Point", "", label, on_sheet=False, countable=True)
    return [one, one._replace(name="hero points", label="")]


def _loans(character: CharacterRecord) -> list[Word]:
    can_pay = character.counters["progression_tokens"] > 0
    return [
        Word(
            each["value"],
            "loan",
            each["value"],
            f"borrow {each['label']}" if can_pay else "",
            on_sheet=False,
            verb="borrow",
        )
        for each in powers.options(sheet_of(character)["learning"])
    ]


def _advantages(state: CampaignState, holder_id: str | None) -> list[Word]:
    """One word for each name. It stands for the oldest Advantage of that name."""
    by_name = defaultdict(list)
    for advantage in usable_by(state, [holder_id]):
        by_name[names.key(advantage.name)].append(advantage)
    return [
        Word(
            oldest.name,
            "Advantage",
            oldest.id,
            powers.bonus_label(oldest.name, oldest.dice),
            on_sheet=False,
            ambiguous=any(
                (each.dice, each.holder_id) != (oldest.dice, oldest.holder_id) for each in others
            ),
        )
        for oldest, *others in by_name.values()
    ]


class TotalsCommands(CommandRules):
    notation = NOTATION

    def vocabulary(self, state: CampaignState, character: CharacterRecord | None) -> Vocabulary:
        if character is None:
            return Vocabulary([*_hero_points(can_pay=False), *_advantages(state, None)])
        sheet = sheet_of(character)
        abilities = rated_words("Ability", sheet["abilities"])
        own = [
            Word(each["value"], "Power", each["value"], each["label"])
            for each in powers.options(sheet["powers"])
        ]
        best, second, *_ = highest_rated(abilities, sheet["abilities"])
        points = _hero_points(can_pay=character.counters["hero_points"] > 0)
        # No sample spends anything, since a player may try one just to see what happens.
        samples = [*([best, power] for power in own[:1]), [best], [second]]
        words = [*abilities, *own, *points, *_loans(character), *_advantages(state, character.id)]
        return Vocabulary(words, samples)

    def choice(self, words: Sequence[Word]) -> dict[str, Any]:
        return {
            "ability": only_one("Ability", words),
            "powers": values_of("Power", words),
            "advantages": values_of("Advantage", words),
            "hero_points": len(values_of("Hero Point", words)) or None,
            "progression": values_of("loan", words),
        }

    def terms(self, command: Command) -> dict[str, Any]:
        terms: dict[str, Any] = {"intent": command.intent} if command.intent else {}
        if command.target and command.intent == "create_advantage":
            terms["advantage"] = {"holder_id": command.target.id}
        elif command.target:
            terms["target_id"] = command.target.id
        return terms
