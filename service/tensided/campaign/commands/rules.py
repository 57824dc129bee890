"""What a game must provide for its chat commands."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.state import CampaignState
from tensided.core import names
from tensided.core.commands import Command, Notation, Vocabulary, Word
from tensided.core.refusals import AgainstRules


class CommandRules(ABC):
    notation: Notation

    @abstractmethod
    def vocabulary(self, state: CampaignState, character: CharacterRecord | None) -> Vocabulary:
        """What a pool may name, with or without a character."""

    @abstractmethod
    def choice(self, words: Sequence[Word]) -> dict[str, Any]:
        """The fields of a `Choice` that these words of the vocabulary stand for."""

    def terms(self, command: Command) -> dict[str, Any]:
        """The fields of a request that the command's intent, and the character after it, give."""
        return {}


def rated_words(kind: str, ratings: dict[str, int]) -> list[Word]:
    """Rule words such as the Abilities, of which a pool takes one."""
    return [
        Word(word.replace("_", " "), kind, word, f"{names.title(word)} {rating}", single=True)
        for word, rating in ratings.items()
    ]


def highest_rated(words: Iterable[Word], ratings: dict[str, int]) -> list[Word]:
    return sorted(words, key=lambda word: -ratings[word.value])


def values_of(kind: str, words: Sequence[Word]) -> list[str]:
    return [word.value for word in words if word.kind == kind]


def only_one(kind: str, words: Sequence[Word]) -> str | None:
    found = [word for word in words if word.kind == kind]
    if len(found) > 1:
        both = " and ".join(names.quoted(word.name) for word in found[:2])
        raise AgainstRules(f"A pool takes one {kind}, not {both}.", "/command")
    return found[0].value if found else None
