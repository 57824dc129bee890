"""Finding a character by name takes the database the same work however many there are."""

import re

from sqlalchemy import event

from tests.support.databases import sql

COPIED = (
    "campaign_id, version, kind, visibility, archived, sheet, counters, progress, notes, metadata"
)


def add_thugs(database_url, like, first, last):
    sql(
        database_url,
        f"""WITH RECURSIVE copies(n) AS
            (SELECT {first} UNION ALL SELECT n + 1 FROM copies WHERE n < {last})
        INSERT INTO characters (id, position, name, name_key, {COPIED})
        SELECT id || n, 1000 + n, 'Thug ' || n, 'thug ' || n, {COPIED} FROM characters, copies
        WHERE id = '{like["id"]}'""",
    )
    if database_url.startswith("postgresql"):
        # Autovacuum would do this at a time of its own, and the plan could differ between runs.
        sql(database_url, "ANALYZE characters")


def work_of(engine, statement, parameters):
    """SQLite's instructions, or the rows that PostgreSQL's plan reads."""
    with engine.connect() as connection:
        if engine.name == "sqlite":
            steps, raw = [], connection.connection.driver_connection
            raw.set_progress_handler(lambda: steps.append(1), 1)
            raw.execute(statement, parameters).fetchall()
            raw.set_progress_handler(None, 1)
            return len(steps)
        plan = connection.exec_driver_sql(f"EXPLAIN ANALYZE {statement}", parameters).scalars()
        rows = re.findall(r"(?:actual .* rows=|Removed by Filter: )(\d+)", "\n".join(plan))
        return sum(map(int, rows))


def test_names_cost_no_more_among_5000_characters_than_among_50(server, totals, app):
    engine, lookups = app.store.database.engine, []

    @event.listens_for(engine, "before_cursor_execute")
    def note(_connection, _cursor, statement, parameters, *_):
        if statement.startswith("SELECT") and "name_key" in statement.partition("WHERE")[2]:
            lookups.append((statement, parameters))

    def work():
        lookups.clear()
        for caller in (totals.gm, totals.ana):
            for route, command, status in (
                ("preview", "2d10 vs Thug 7 to stun Thug 9 # a, b", 200),
                ("preview", "2d10 vs Thug - 7 to stun Thgu", 422),
                ("complete", "2d10 vs Thug 7, th", 200),
                ("complete", "2d10 vs ", 200),
            ):
                answer = app.send(caller, "POST", f"/rolls/command/{route}", {"command": command})
                assert answer.status_code == status, answer.text
        return len(lookups), sum(work_of(engine, *each) for each in list(lookups))

    boss = totals.npc()
    add_thugs(server.database_url, boss, 1, 50)
    few_lookups, little_work = work()
    add_thugs(server.database_url, boss, 51, 4990)
    many_lookups, much_work = work()
    totals.gm.delete("/campaign", confirm="Harbour")
    assert many_lookups == few_lookups > 0
    assert much_work <= 1.5 * little_work
