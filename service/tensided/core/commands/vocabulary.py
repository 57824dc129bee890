"""The names that a command may use: what can join a pool, and the campaign's characters."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from tensided.core.commands.words import Word, WordIndex


class Character(NamedTuple):
    id: str
    name: str


class Characters(Protocol):
    """Finds the characters that the caller may see, by `names.index_key`."""

    def named(self, keys: Collection[str]) -> Sequence[Character]: ...

    def starting_with(self, prefix: str) -> Sequence[Character]: ...


@dataclass(frozen=True)
class Vocabulary:
    words: Sequence[Word] = ()
    """Of two with the same name, the earlier is preferred."""
    sample_pools: Sequence[Sequence[Word]] = ()
    """Pools that the character can throw, for examples."""
    characters: Characters | None = None

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.words)
