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
