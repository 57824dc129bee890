"""The names that a command may use: what can join a pool, and the campaign's characters."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol


class Word(NamedTuple):
    """Something that a pool may name. Several words may have the same name."""

    name: str
    kind: str
    """What it is, as players say it: "Ability", "Power"."""
    value: str
    """What the game gets back when the word is used."""
    label: str = ""
    """Shown in completions. A word without one is read but not suggested."""
    single: bool = False
    """A pool takes only one word of this kind."""
    on_sheet: bool = True
    """If not, it gives way to the sheet's names, whose meaning must not depend on the campaign."""
    verb: str = ""
    """A keyword that is typed before the name, as in `borrow Fire Wall`."""
    countable: bool = False
    """A keyword that may follow a number, as in `2 hero points`. Quotes never mean it."""
    ambiguous: bool = False
    """It stands for several things that differ, so using it is an error."""


class Character(NamedTuple):
    id: str
    name: str


class Characters(Protocol):
    """Finds the characters that the caller may see, by `names.index_key`."""

    def named(self, keys: Collection[str]) -> Sequence[Character]: ...

    def starting_with(self, prefix: str) -> Sequence[Character]: ...


class Vocabulary(NamedTuple):
    words: Sequence[Word] = ()
    """Of two with the same name, the earlier is preferred."""
    sample_pools: Sequence[Sequence[Word]] = ()
    """Pools that the character can throw, for examples."""
    characters: Characters | None = None
