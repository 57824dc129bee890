"""How `hits` is written in a chat command."""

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
from tensided.core.commands import Example, Notation, Vocabulary, Word
from tensided.games.hits import rules
from tensided.games.hits.stored import sheet_of

NOTATION = Notation(
    game="hits",
    suffix="h",
    # Beside h: the same key in the Russian and Greek layouts, and the Cyrillic look-alike.
    dice=r"(?P<count>[0-9]+)\s*(?:hits?|[hрнη])(?=vs|мы|[\W_]|$)",
    examples=(
        Example("7h vs 3", "7 dice against a Difficulty"),
        Example("7h vs hard # kick the door", "a Difficulty by its label, and an action"),
        Example("7h vs 5h", "against dice or, in a campaign, characters by name"),
        Example("7h - 1h vs 3", "a modifier. A sheet's names may stand for the 7h: body + force"),
    ),
    usual_difficulty=2,
    subtracts_dice=True,
    counts=("hit", "hits"),
    difficulties=rules.DIFFICULTIES,
)


class HitsCommands(CommandRules):
    notation = NOTATION

    def vocabulary(self, state: CampaignState, character: CharacterRecord | None) -> Vocabulary:
        if character is None:
            return Vocabulary()
        sheet = sheet_of(character)
        attributes = rated_words("Attribute", sheet["attributes"])
        approaches = rated_words("Approach", sheet["approaches"])
        powers = [
            Word(
                each["name"], "Power", each["name"], f"{each['name']} {each['rating']}", single=True
            )
            for each in sheet["powers"]
        ]
        edges = [Word(name, "Edge", name, name) for name in sheet["edges"]]
        best = [
            highest_rated(attributes, sheet["attributes"])[0],
            highest_rated(approaches, sheet["approaches"])[0],
        ]
        samples = [*([*best, word] for word in powers[:1]), best]
        samples += [[*best, word] for word in edges[:1]]
        return Vocabulary([*attributes, *approaches, *powers, *edges], samples)

    def choice(self, words: Sequence[Word]) -> dict[str, Any]:
        return {
            "attribute": only_one("Attribute", words),
            "approach": only_one("Approach", words),
            "power": only_one("Power", words),
            "edges": values_of("Edge", words),
        }
