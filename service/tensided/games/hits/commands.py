"""The names on a `hits` sheet, in a chat command."""

from collections.abc import Mapping, Sequence
from typing import Any

from tensided.campaign.characters import sheets
from tensided.campaign.game import CommandRules
from tensided.core import names
from tensided.core.refusals import AgainstRules
from tensided.wire.hits import APPROACHES, ATTRIBUTES


class HitsCommands(CommandRules):
    def vocabulary(self, sheet: Mapping[str, Any]) -> list[str]:
        powers = [power["name"] for power in sheet["powers"]]
        return [*sheet["edges"], *powers, *APPROACHES, *ATTRIBUTES]

    def choice(self, sheet: Mapping[str, Any], named: Sequence[str]) -> dict[str, Any]:
        choice: dict[str, Any] = {"edges": []}
        for name in named:
            if name in ATTRIBUTES or name in APPROACHES:
                part = "attribute" if name in ATTRIBUTES else "approach"
            elif sheets.find(sheet["powers"], name):
                part = "power"
            else:
                choice["edges"].append(name)
                continue
            if part in choice:
                both = f"{names.quoted(choice[part])} and {names.quoted(name)}"
                raise AgainstRules(f"A pool takes one {part.title()}, not {both}.", "/command")
            choice[part] = name
        return choice
