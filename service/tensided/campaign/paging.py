"""Cutting a list into pages."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from tensided.campaign.records import Record
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import Search, SeenThrough
from tensided.wire.paging import PageQuery

R = TypeVar("R", bound=Record)

# Shows several records at once, so that what they need can be loaded together.
ShowAll = Callable[[CampaignState, Sequence[R]], Sequence[object]]


def each(show: Callable[[CampaignState, R], object]) -> ShowAll[R]:
    return lambda state, records: [show(state, record) for record in records]


def cursor_of(query: PageQuery) -> int | None:
    return int(query.cursor) if query.cursor else None


def page(state: CampaignState, query: PageQuery, found: Sequence[R], show: ShowAll[R]) -> Any:
    """A list's answer, from records that were fetched one past its limit."""
    records = found[: query.limit]
    state.load_references(records)
    answer: dict[str, object] = {"items": show(state, records)}
    if len(found) > len(records):
        answer["next"] = str(records[-1].position)
    return answer


def find_page(
    state: CampaignState,
    of: type[R],
    query: PageQuery,
    where: Mapping[str, object],
    show: ShowAll[R],
    *,
    seen_through: SeenThrough | None = None,
    newest_first: bool = False,
) -> Any:
    """A list's answer. `seen_through` narrows it for a player; a GM sees everything."""
    seen_through = None if state.is_gm else seen_through
    search = Search(where, seen_through, newest_first, cursor_of(query), query.limit + 1)
    return page(state, query, state.find(of, search), show)
