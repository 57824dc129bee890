"""Joins a step of play, which gives a record, to the view that answers with it."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from tensided.campaign.state import CampaignState

P = ParamSpec("P")
Found = TypeVar("Found")
Answer = TypeVar("Answer")


def shown(
    work: Callable[Concatenate[CampaignState, P], Found],
    view: Callable[[CampaignState, Found], Answer],
) -> Callable[Concatenate[CampaignState, P], Answer]:
    return lambda state, /, *args, **kwargs: view(state, work(state, *args, **kwargs))
