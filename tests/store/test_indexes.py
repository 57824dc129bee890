"""SQLite has no statistics here, so it must be left only one good index to choose."""

import sqlite3
from contextlib import closing

from sqlalchemy.dialects import sqlite

from tensided.campaign.storage import Search
from tensided.store import searches
from tests.support.servers import tensided


def test_a_members_characters_are_found_without_reading_the_campaigns(tmp_path):
    file = tmp_path / "new.db"
    tensided("migrate", database_url=f"sqlite:///{file}")
    statement, _ = searches.finding("character", Search({"owner_id": "ana", "archived": False}))
    sql = str(statement.compile(dialect=sqlite.dialect()))
    with closing(sqlite3.connect(file)) as database:
        [plan] = database.execute(f"EXPLAIN QUERY PLAN {sql}", [1] * sql.count("?"))
    assert "owner_id=?" in plan[-1]
