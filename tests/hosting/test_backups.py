"""The backup and restore commands of docs/hosting.md, run as written while people play."""

import os
import subprocess

from tests.support.callers import Party
from tests.support.databases import postgresql_binaries
from tests.support.doc_examples import blocks
from tests.support.servers import ROOT
from tests.support.streams import seqs, writing


def run_documented(start, folder, **variables):
    page = blocks(ROOT / "docs" / "hosting.md")
    (command,) = [text for _, text in page if text.startswith(start)]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    subprocess.run(["sh", "-euc", command], cwd=folder, env=environment, check=True)


def check_restored(party, server, before_backup):
    gm = party.gm.at(server.url)
    assert {each["id"] for each in before_backup} <= {each["id"] for each in gm.all("/rolls")}
    events = gm.events()
    assert seqs(events) == list(range(1, gm.get("/me")["last_seq"] + 1))
    assert events[-1]["kind"] != "campaign.changed"
    deltas = [event["delta"] for event in events if event.get("counter") == "hero_points"]
    assert sum(deltas) == gm.counters(party.hero)["hero_points"]
    party.ana.at(server.url).post("/rolls", {"actor": {"dice": 2}})


def back_up_during_play(server, back_up):
    party = Party(server.url, "totals")
    with writing(party.gm, party.hero) as writers:
        writers.wait_for_more()
        before = list(writers.acknowledged)
        back_up()
    party.gm.patch("/campaign", {"name": "After the backup"})
    return party, before


def test_a_sqlite_backup_is_restored_over_a_crashed_server(program, start_server, tmp_path):
    program("sqlite3")
    file = tmp_path / "tensided.db"
    server = start_server(f"sqlite:///{file}")
    party, before = back_up_during_play(
        server, lambda: run_documented('sqlite3 "$DATA" "VACUUM', tmp_path, DATA=file)
    )
    server.kill()
    run_documented('rm -f "$DATA', tmp_path, DATA=file)
    server.start()
    check_restored(party, server, before)


def test_a_postgresql_backup_is_restored_into_an_empty_database(postgres, start_server, tmp_path):
    def run(start, database_url):
        path = f"{postgresql_binaries()}{os.pathsep}{os.environ['PATH']}"
        run_documented(start, tmp_path, PATH=path, TENSIDED_DATABASE_URL=database_url)

    server, empty = start_server(postgres.new_database()), postgres.new_database()
    party, before = back_up_during_play(server, lambda: run("pg_dump", server.database_url))
    run("pg_restore", empty)
    check_restored(party, start_server(empty), before)
