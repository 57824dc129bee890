"""The house rules' fields. Each game declares its own rules' ranges, defaults and meanings."""

from typing import Annotated

from tensided.wire.base import HITS, TOTALS, Label, Shape, Whole


class HouseRules(Shape, total=False):
    """The numbers that a table may change."""

    hit_on: Annotated[Whole, HITS]
    double_on: Annotated[Whole, HITS]
    dice_cap: Annotated[Whole, HITS]
    dice_per_automatic_hit: Annotated[Whole, HITS]
    max_edges: Annotated[Whole, HITS]
    edge_dice: Annotated[Whole, HITS]
    success_step: Annotated[Whole, TOTALS]
    reroll_keeps: Annotated[Label, TOTALS]
    max_spends: Annotated[Whole, TOTALS]
