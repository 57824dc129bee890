"""Long work pauses for lighter campaigns, on a thread and on the event loop."""

import asyncio
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tensided.campaign.log.reading import Wanted
from tensided.store import jobs, shared_reads, switching
from tests.support.in_process import as_store_caller

# The other job's campaign, each campaign's longest work in seconds, and whether "mine" pauses.
WHO_PAUSES = [
    ("other", {"mine": 0.1}, True),
    ("mine", {"mine": 0.1}, False),
    ("other", {"mine": 0.1, "other": 0.1}, False),
    ("other", {}, False),
    # On a slow machine, where an ordinary roll takes 8 ms.
    ("other", {"mine": 0.1, "other": 0.008}, True),
    ("other", {"mine": 0.008, "other": 0.1}, False),
    ("other", {"mine": 0.006, "other": 0.004}, False),
]


@pytest.fixture
def pauses(monkeypatch):
    """The length of each pause. No other time passes."""
    made = []
    clock = SimpleNamespace(monotonic=lambda: sum(made), thread_time=int, sleep=made.append)
    monkeypatch.setattr(jobs, "time", clock)
    monkeypatch.setattr(jobs.futures, "wait", lambda _, seconds, __: made.append(seconds))
    return made


def workload_with(other, longest):
    workload = jobs.Workload()
    for campaign_id, seconds in longest.items():
        workload.note_work(campaign_id, seconds)
    workload.unanswered.add(jobs.Job(other, workload, began=0, result=Future()))
    return workload


@pytest.mark.parametrize("holds_lock", [False, True])
@pytest.mark.parametrize(("other", "longest", "expected"), WHO_PAUSES)
def test_long_work_pauses_a_while_for_a_lighter_campaign(
    pauses, other, longest, expected, holds_lock
):
    job = jobs.Job("mine", workload_with(other, longest), began=0, holds_lock=holds_lock)
    job.give_way()
    assert bool(pauses) == (expected and not holds_lock)
    # It then gets a run of its own, though the other has still not been answered.
    paused = len(pauses)
    job.give_way()
    assert len(pauses) == paused


@pytest.mark.parametrize(("other", "longest", "expected"), WHO_PAUSES)
def test_the_event_loop_pauses_once_and_then_runs(pauses, other, longest, expected):
    workload = workload_with(other, longest)
    workload.pause_event_loop("mine")
    workload.pause_event_loop("mine")
    assert pauses == [0.01] * expected


def test_the_event_loop_does_not_pause_for_a_job_that_waits_for_the_loop_itself(pauses):
    workload = workload_with("other", {"mine": 0.1})
    next(iter(workload.unanswered)).result.set_result(None)
    workload.pause_event_loop("mine")
    assert pauses == []


def test_a_campaign_is_busy_from_its_long_work_until_a_while_after(monkeypatch):
    workload, seconds = jobs.Workload(), [0]
    clock = SimpleNamespace(monotonic=lambda: seconds[0], thread_time=lambda: seconds[0])
    monkeypatch.setattr(jobs, "time", clock)
    job, seen = jobs.Job("mine", workload), []
    for seconds[0] in (0.001, 0.1):
        job.give_way()
        seen.append(workload.is_busy("mine"))
    seconds[0] = 5
    assert [*seen, workload.is_busy("mine")] == [False, True, False]


@pytest.mark.parametrize(("count", "is_busy"), [(6, False), (200, True)])
def test_listeners_who_wait_are_read_for_together_and_a_crowd_of_them_is_busy(
    totals, app, monkeypatch, count, is_busy
):
    caller, store, turns = as_store_caller(totals.gm), app.store, []
    wanted, read_together = Wanted(0, 1, None), shared_reads.read_together

    def counted(reads, connection):
        turns.append(len(reads))
        return read_together(reads, connection)

    monkeypatch.setattr(shared_reads, "read_together", counted)
    # Only the listeners count here, however slow the machine.
    monkeypatch.setattr(jobs, "time", SimpleNamespace(monotonic=int, thread_time=int))

    async def listen():
        with ExitStack() as stack:
            listeners = [
                stack.enter_context(store.notifier.listening(caller.campaign_id))
                for _ in range(count)
            ]
            reads = asyncio.gather(
                *(store.read_log(caller, wanted, each.moves_past(7, 20)) for each in listeners)
            )
            store.notifier.wake({caller.campaign_id: 7})
            await asyncio.wait([reads], timeout=0.05)
            assert turns == []
            store.notifier.wake({caller.campaign_id: 8})
            return await reads

    assert {batch.page.last_seq for batch in asyncio.run(listen())} == {1}
    assert turns == [count]
    assert store.database.workload.is_busy(caller.campaign_id) == is_busy


@pytest.mark.parametrize(("threads", "longest"), [(2, 0.0001), (3, 0.002)])
def test_threads_take_the_interpreter_from_each_other_quickly_unless_many_want_it(
    monkeypatch, threads, longest
):
    intervals, together = [], threading.Barrier(threads, timeout=20)
    monkeypatch.setattr(sys, "setswitchinterval", intervals.append)
    monkeypatch.setattr(switching, "_working", set())

    def work(_):
        with switching.at_work():
            together.wait()

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(threads)))
    switching.set_interval()
    assert (max(intervals), intervals[-1]) == (longest, 0.0001)
