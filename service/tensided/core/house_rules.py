"""The numbers of a game that a table may change."""

from collections.abc import Mapping
from typing import Any, NamedTuple

# The value of every one of a game's house rules, by name.
Rules = Mapping[str, Any]


class HouseRule(NamedTuple):
    name: str
    label: str
    use: str
    default: int | str
    allowed: range | tuple[str, ...]
    # Another rule, which this one may not be below.
    not_below: str | None = None

    @property
    def range_in_words(self) -> str:
        if isinstance(self.allowed, range):
            return f"from {self.allowed[0]} to {self.allowed[-1]}"
        return " or ".join(f"`{word}`" for word in self.allowed)
