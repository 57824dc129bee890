"""The parts from which a game builds its entry in `GET /games`."""

from collections.abc import Iterable, Mapping

from tensided.core import limits, names
from tensided.wire.guides import NamedDifficulty, Ranges, Term

RANGES: Ranges = {
    "dice": {"min": 1, "max": limits.DICE},
    "difficulty": {"min": 1, "max": limits.DIFFICULTY},
}


def terms(words: Iterable[str]) -> list[Term]:
    """`words` may be a mapping from each word to its use."""
    found: list[Term] = [{"name": word, "label": names.title(word)} for word in words]
    if isinstance(words, Mapping):
        for term in found:
            term["use"] = words[term["name"]]
    return found


def rated(words: Iterable[str], least: int, most: int, default: int) -> list[Term]:
    return [{**term, "min": least, "max": most, "default": default} for term in terms(words)]


def counters(words: Iterable[str]) -> list[Term]:
    return rated(words, 0, limits.COUNTER, 0)


def difficulties(labels: Mapping[int, str]) -> list[NamedDifficulty]:
    return [{"difficulty": number, "label": label} for number, label in labels.items()]
