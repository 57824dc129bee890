"""Answers what play asks of its `Storage`, with SQL."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from tensided.campaign.log.records import EventRecord
from tensided.campaign.records import CampaignRecord
from tensided.campaign.storage import RollAction, RollSearch, Search
from tensided.store import driver, event_queries, jobs, roll_queries, searches
from tensided.store.driver import Statement
from tensided.store.rows import record_of


@dataclass
class SqlStorage:
    connection: Connection
    campaign: CampaignRecord
    viewer_id: str
    viewer_is_gm: bool

    def execute(
        self, statement: Statement, values: Mapping[str, object]
    ) -> Iterator[Sequence[Any]]:
        """Every statement may use the parameters `campaign` and `viewer`."""
        jobs.checkpoint()
        own = {"campaign": self.campaign.id, "viewer": self.viewer_id}
        return driver.rows(self.connection, statement, {**own, **values})

    def _from_rows(self, kind: str, rows: Iterable[Any]) -> list[Any]:
        records = []
        for row in rows:
            jobs.checkpoint()
            records.append(record_of(kind, row))
        return records

    def _records(self, kind: str, statement: Statement, values: Mapping[str, object]) -> list[Any]:
        return self._from_rows(kind, self.execute(statement, values))

    def get(self, kind: str, ids: Collection[str]) -> list[Any]:
        one = len(ids) == 1
        rows = self.execute(
            searches.by_ids(kind, one), {"ids": next(iter(ids)) if one else list(ids)}
        )
        return self._from_rows(kind, (row for row in rows if row[-1] == self.campaign.id))

    def find(self, kind: str, search: Search) -> list[Any]:
        return self._records(kind, *searches.finding(kind, search))

    def columns(
        self, kind: str, fields: tuple[str, ...], where: Mapping[str, object]
    ) -> list[tuple[Any, ...]]:
        return [tuple(row) for row in self.execute(*searches.selecting(kind, fields, where))]

    def count(self, kind: str, where: Mapping[str, object]) -> int:
        return int(next(self.execute(*searches.counting(kind, where)))[0])

    def find_rolls(self, search: RollSearch) -> list[Any]:
        return self._records("roll", *roll_queries.finding(search, self.viewer_is_gm))

    def find_actions(self, search: RollSearch) -> list[RollAction]:
        rows = self.execute(*roll_queries.finding(search, self.viewer_is_gm, actions_only=True))
        return [RollAction._make(row) for row in rows]

    def counter_events(self, character_id: str, before: int, limit: int) -> list[EventRecord]:
        values = {"character_id": character_id, "before": before, "most": limit}
        return self._records("event", event_queries.COUNTER_EVENTS, values)

    def events(
        self, after: int, until: int, limit: int, character_id: str | None
    ) -> list[EventRecord]:
        statement = event_queries.reading(self.viewer_is_gm, character_id is not None)
        values = {"after": after, "until": until, "most": limit, "character_id": character_id}
        return self._records("event", statement, values)
