"""Commands that are written for the player: examples, and the names in completions."""

from collections.abc import Sequence

from tensided.core.commands.notation import Notation
from tensided.core.commands.parser import Parser
from tensided.core.commands.scanner import Stop
from tensided.core.commands.vocabulary import Vocabulary
from tensided.core.commands.words import Word


def spellings(name: str, verb: str = "") -> list[str]:
    """The ways to type a name. The second is for one that would be read as something else."""
    return [f"{verb} {each}".lstrip() for each in (name, f'"{name}"')]


def _written(pool: Sequence[Word], notation: Notation, vocabulary: Vocabulary) -> str | None:
    for style in (0, 1):
        terms = " + ".join(spellings(word.name, word.verb)[style] for word in pool)
        typed = f"{terms} vs {notation.usual_difficulty}"
        try:
            if Parser(typed, [notation], vocabulary).parse().actor.words == tuple(pool):
                return typed
        except Stop:
            continue
    return None


def examples(notation: Notation, vocabulary: Vocabulary) -> list[str]:
    """Commands made from the character's sheet or, without one, the game's own."""
    written = [_written(pool, notation, vocabulary) for pool in vocabulary.sample_pools]
    return [each for each in written if each] or [each.example for each in notation.examples]
