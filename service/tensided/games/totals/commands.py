"""The names on a `totals` sheet, in a chat command."""

from collections.abc import Mapping, Sequence
from typing import Any

from tensided.campaign.game import CommandRules
from tensided.core.refusals import AgainstRules
from tensided.wire.totals import ABILITIES


class TotalsCommands(CommandRules):
    def vocabulary(self, sheet: Mapping[str, Any]) -> list[str]:
        return [*(power["name"] for power in sheet["powers"]), *ABILITIES]

    def choice(self, sheet: Mapping[str, Any], named: Sequence[str]) -> dict[str, Any]:
        abilities = [name for name in named if name in ABILITIES]
        if len(abilities) > 1:
            raise AgainstRules(
                f"A pool takes one Ability, not {' and '.join(abilities[:2])}.", "/command"
            )
        powers = [name for name in named if name not in abilities]
        return {"ability": abilities[0] if abilities else None, "powers": powers}
