"""Statements run straight on the driver behave as they do through SQLAlchemy."""

import pytest
from sqlalchemy import bindparam, insert, select
from sqlalchemy.exc import IntegrityError

from tensided.store import driver, tables
from tests.support.sample_campaigns import play_sample_campaign


def test_every_stored_value_is_read_as_sqlalchemy_reads_it(server, app):
    party = play_sample_campaign(server.url, "totals")
    party.gm.sending({"Idempotency-Key": "k"}).post("/rolls", {"actor": {"dice": 2}})
    values = {"own": party.gm.get("/campaign")["id"]}
    with app.store.database.engine.connect() as connection:
        for table in tables.metadata.sorted_tables:
            own = table.c.get("campaign_id", table.c.get("id")) == bindparam("own")
            statement = select(table).where(own).order_by(*table.primary_key).limit(500)
            expected = [list(row) for row in connection.execute(statement, values)]
            # By `repr`, so that 1 does not pass for True.
            assert repr(list(driver.rows(connection, statement, values))) == repr(expected)
            assert expected or table is tables.roll_sides


def test_an_error_has_sqlalchemys_class_and_quotes_no_value(app):
    row = {"id": "x", "campaign_id": "none", "request_hash": "the-butler", "given_at": 1}
    with app.store.database.engine.connect() as connection:
        write = driver.Write.of(connection.dialect, insert(tables.answers), [row])
        with pytest.raises(IntegrityError) as raised:
            write.run(connection)
    assert "the-butler" not in str(raised.value)
