"""Reads the log for all of a campaign's waiting listeners in one transaction.

The events and their records are loaded once. Members who would see them alike share one page.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from tensided.campaign import paging
from tensided.campaign.characters.access import load_own_characters
from tensided.campaign.log import reading
from tensided.campaign.log.audiences import members_named
from tensided.campaign.log.reading import EventPage, Wanted
from tensided.core.refusals import Refusal
from tensided.store.database import Database
from tensided.store.transaction import Caller, OpenCampaign
from tensided.wire.events import Event

# After this many events have been shown or passed over, the other listeners wait for the next turn.
_EVENTS_EACH_TURN = 500


class Batch(NamedTuple):
    page: EventPage
    revision: int


# One listener's read.
_Read = tuple[Caller, Wanted]


def _by_own_characters(
    campaign: OpenCampaign, viewers: list[str], events: Sequence[Event]
) -> list[list[str]]:
    """Splits bystanders by their `can`, which may offer their characters a part in a roll."""
    state = campaign.state_for(viewers[0])
    in_play = any(
        each["roll"]["status"] in ("waiting", "open") for each in events if "roll" in each
    )
    if len(viewers) == 1 or state.is_gm or not in_play:
        return [viewers]
    if (owned := load_own_characters(state, viewers)) is None:
        return [[each] for each in viewers]
    state.game.choices.load_for_fields(state, owned)
    owners = {state.characters[each].owner_id for each in owned}
    others = [each for each in viewers if each not in owners]
    return [[each] for each in viewers if each in owners] + ([others] if others else [])


def _pages(
    campaign: OpenCampaign, wanted: Wanted, viewers: list[str]
) -> Iterator[tuple[list[str], EventPage]]:
    """Each page that some of these viewers would read, with those viewers."""
    first = campaign.state_for(viewers[0])
    if len(viewers) == 1:
        yield viewers, reading.read(first, wanted)
        return
    start = reading.start_of(first, wanted.after)
    until = min(start + wanted.limit, first.campaign.last_seq)
    records = campaign.all_events(start, until)
    references = [each for record in records for each in record.references()]
    first.load_all(references)
    named = members_named(first, references)
    named.update(each for record in records for each in record.detail.get("audience", ()))
    alike = defaultdict(list)
    for viewer in viewers:
        alike[viewer if viewer in named else None, first.role_of(viewer)].append(viewer)
    for group in alike.values():
        state = campaign.state_for(group[0])
        state.wants_can = False
        events = reading.show_events(state, records)
        bare = reading.page_of(state, events, until, wanted)
        if not wanted.can:
            yield group, bare
            continue
        for part in _by_own_characters(campaign, group, bare.items):
            state = campaign.state_for(part[0])
            events = reading.with_can(state, bare.items)
            yield part, reading.page_of(state, events, bare.last_seq, wanted)


def read_together(reads: Sequence[_Read], connection: Connection) -> dict[_Read, Batch | Refusal]:
    """Answers as many of one campaign's reads as fit in a turn, and at least one."""
    campaign = OpenCampaign.load(connection, reads[0][0].campaign_id, lock=False)
    answers: dict[_Read, Batch | Refusal] = {}
    callers: defaultdict[Wanted, dict[str, list[Caller]]] = defaultdict(dict)
    for caller, wanted in reads:
        try:
            viewer = campaign.viewer_of(caller, write=False)
        except Refusal as refusal:
            answers[caller, wanted] = refusal
        else:
            callers[wanted].setdefault(viewer, []).append(caller)
    size = events = 0
    for wanted, by_viewer in callers.items():
        for viewers, page in _pages(campaign, wanted, list(by_viewer)):
            batch = Batch(page, campaign.revision)
            answers |= {(each, wanted): batch for viewer in viewers for each in by_viewer[viewer]}
            size += page.items.size
            events += 0 if wanted.after is None else max(page.last_seq - wanted.after, 0)
            if size > paging.PAGE_BYTES or events > _EVENTS_EACH_TURN:
                return answers
    return answers


_Waiting = dict[asyncio.Future[Batch], _Read]


class NothingNew(Exception):
    """Nothing was written to the campaign while a listener waited."""


class SharedReads:
    def __init__(self, database: Database) -> None:
        self._database = database
        # For each campaign that has any: its waiting reads, oldest first, and the task for them.
        self._campaigns: dict[str, tuple[_Waiting, asyncio.Task[None]]] = {}

    async def read(
        self, caller: Caller, wanted: Wanted, if_moved: asyncio.Future[bool] | None = None
    ) -> Batch:
        """With `if_moved`, it reads once that is true, or raises `NothingNew` if that is false.

        The caller sleeps until its page is ready, so a write does not wake every listener at once.
        """
        answer: asyncio.Future[Batch] = asyncio.get_running_loop().create_future()

        def decide(moved: asyncio.Future[bool]) -> None:
            if answer.done():
                return
            if moved.result():
                self._join(answer, (caller, wanted))
            else:
                answer.set_exception(NothingNew())

        if if_moved is None:
            self._join(answer, (caller, wanted))
        else:
            if_moved.add_done_callback(decide)
        return await answer

    def _join(self, answer: asyncio.Future[Batch], read: _Read) -> None:
        campaign_id = read[0].campaign_id
        if campaign_id not in self._campaigns:
            self._campaigns[campaign_id] = {}, asyncio.create_task(self._serve(campaign_id))
        self._campaigns[campaign_id][0][answer] = read

    async def _serve(self, campaign_id: str) -> None:
        waiting, _ = self._campaigns[campaign_id]
        try:
            while waiting:
                # A read that arrives meanwhile waits for the next turn, and so a newer snapshot.
                await self._take_turn(campaign_id, waiting.copy())
                for future in [each for each in waiting if each.done()]:
                    del waiting[future]
        finally:
            del self._campaigns[campaign_id]

    async def _take_turn(self, campaign_id: str, turn: _Waiting) -> None:
        reads = list(turn.values())
        answers: Mapping[_Read, Batch | Exception]
        try:
            answers = await self._database.read(partial(read_together, reads), campaign_id)
        except Exception as error:
            answers = dict.fromkeys(reads, error)
        for future, read in turn.items():
            if (answer := answers.get(read)) and not future.done():
                if isinstance(answer, Exception):
                    future.set_exception(answer)
                else:
                    future.set_result(answer)
                # Other requests get the event loop between listeners.
                await asyncio.sleep(0)
