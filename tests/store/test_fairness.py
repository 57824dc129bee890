"""No campaign stalls another: campaigns take turns, and work that nobody waits for stops."""

import asyncio
import threading
from contextlib import aclosing, closing
from types import SimpleNamespace

import pytest

from tensided.api.odds_queue import OddsQueue
from tensided.campaign.log.reading import Wanted
from tensided.core.refusals import NotEnough, Unavailable
from tensided.store import database, feed, jobs
from tensided.store.fair_pool import FairPool
from tests.support.callers import Party
from tests.support.in_process import as_store_caller

PLAIN = {"actor": {"dice": 2}}


def test_keys_take_turns_and_a_cancelled_job_never_runs():
    gate, order = threading.Event(), []
    with closing(FairPool(1, "test")) as pool:
        pool.submit("busy", gate.wait)
        names = ["busy 1", "busy 2", "busy 3", "busy 4", "quiet 1", "quiet 2"]
        futures = [pool.submit(name[:-2], lambda name=name: order.append(name)) for name in names]
        futures[2].cancel()
        gate.set()
        futures[3].result(20)
    assert order == ["quiet 1", "busy 1", "quiet 2", "busy 2", "busy 4"]


class Stuck:
    """Work that goes on until it is released or abandoned."""

    def __init__(self):
        self.starts, self.released, self.ended = 0, threading.Event(), threading.Event()

    def __call__(self, *_):
        self.starts += 1
        try:
            while not self.released.wait(0.01):
                jobs.checkpoint()
        finally:
            self.ended.set()

    async def started(self):
        async with asyncio.timeout(20):
            while not self.starts:  # noqa: ASYNC110
                await asyncio.sleep(0.01)


def test_a_campaign_with_many_slow_requests_leaves_threads_and_locks_to_others(totals, server, app):
    busy, quiet = as_store_caller(totals.gm), Party(server.url, "totals")
    reading, writing = Stuck(), Stuck()

    async def play():
        waiting = [asyncio.ensure_future(app.store.read(busy, reading)) for _ in range(20)]
        waiting += [asyncio.ensure_future(app.store.play(busy, writing, None)) for _ in range(20)]
        await asyncio.gather(reading.started(), writing.started())
        async with app.client(quiet.gm) as client:
            assert (await client.get("/me")).status_code == 200
            assert (await client.post("/rolls", json=PLAIN)).status_code == 201
        assert (reading.starts, writing.starts) == (1, 1)
        reading.released.set()
        writing.released.set()
        await asyncio.gather(*waiting)

    asyncio.run(play())


def test_reads_stop_when_their_clients_have_gone(totals, app):
    caller, running, queued = as_store_caller(totals.gm), Stuck(), Stuck()

    async def at_once():
        return True

    async def later():
        return second.done()

    async def play():
        nonlocal second
        first = asyncio.ensure_future(app.store.read(caller, running, later))
        second = asyncio.ensure_future(app.store.read(caller, queued, at_once))
        outcomes = await asyncio.gather(first, second, return_exceptions=True)
        assert [type(each) for each in outcomes] == [jobs.Abandoned] * 2
        await app.store.read(caller, lambda tx: None)

    second = None
    asyncio.run(play())
    assert running.ended.is_set()
    assert queued.starts == 0


def test_slow_work_is_stopped_unsaved_and_is_not_called_an_outage(totals, app, monkeypatch, caplog):
    monkeypatch.setattr(database, "_GIVE_UP_SECONDS", 0.6)
    monkeypatch.setattr(database, "_PROBE_EVERY_SECONDS", 0.1)
    caller, told = as_store_caller(totals.gm), threading.Event()

    def slow_write(state):
        state.campaign.name = "Renamed"
        state.log("campaign.changed", {"changed": ["name"]})
        told.wait(20)

    async def play():
        with pytest.raises(database.TooSlow, match="too busy"):
            await app.store.play(caller, slow_write, None)
        told.set()
        monkeypatch.undo()
        await app.store.play(caller, lambda state: None, None)

    asyncio.run(play())
    assert totals.gm.get("/campaign")["name"] == "Harbour"
    assert caller.campaign_id in caplog.text
    assert "unavailable" not in caplog.text


def test_a_stream_ends_rather_than_retry_a_read_that_is_too_slow(totals, app, monkeypatch):
    caller, stuck = as_store_caller(totals.gm), Stuck()

    async def listen():
        async with aclosing(feed.follow(app.store, caller, Wanted(0, 1, None))) as pages:
            await anext(pages)
            monkeypatch.setattr(database, "_GIVE_UP_SECONDS", 0.3)
            monkeypatch.setattr("tensided.store.shared_reads.read_together", stuck)
            return [page async for page in pages]

    assert asyncio.run(listen()) == []
    assert stuck.ended.wait(20)
    assert stuck.starts == 1


@pytest.mark.parametrize("server", ["sqlite"], indirect=True)
def test_a_write_is_worked_out_again_if_another_process_wrote_meanwhile(totals, app):
    caller, hero_id, seen = as_store_caller(totals.gm), totals.hero["id"], []

    def spend_both_points(state):
        state.load_all([("character", hero_id)])
        seen.append(state.characters[hero_id].counters["hero_points"])
        if seen[-1] < 2:
            raise NotEnough("Too late.")
        totals.gm.post(
            f"/characters/{hero_id}/adjustments", {"counter": "hero_points", "delta": -1}
        )
        state.characters[hero_id].counters["hero_points"] = 0
        state.mark_changed(state.characters[hero_id])

    with pytest.raises(NotEnough):
        asyncio.run(app.store.play(caller, spend_both_points, None))
    assert seen == [2, 1]
    assert totals.gm.counters(totals.hero)["hero_points"] == 1


def test_one_callers_large_odds_neither_fill_nor_head_anothers_queue():
    queue, gate, order = OddsQueue(), threading.Event(), []

    def ask(asker):
        contest = SimpleNamespace(dice=400, odds=lambda: gate.wait(20) and order.append(asker))
        return asyncio.ensure_future(queue.answer(contest, asker))

    async def play():
        asked = [*(ask("busy") for _ in range(65)), ask("quiet")]
        await asyncio.sleep(0)
        gate.set()
        return await asyncio.gather(*asked, return_exceptions=True)

    answers = asyncio.run(play())
    assert [n for n, each in enumerate(answers) if isinstance(each, Unavailable)] == [64]
    assert order.index("quiet") == 1
