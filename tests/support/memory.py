"""Plays in memory: the routes' own functions, with no server, database or thread.

Requests to `IN_MEMORY` come here. A write keeps nothing unless it succeeds, and a record that a
change forgot to mark is not saved, just as with a database.
"""

import pickle
import secrets
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

import httpx
from pydantic_core import to_json
from starlette.responses import Response

from tensided.api.problems import PROBLEM_JSON, problem
from tensided.app import ROUTES
from tensided.campaign import settings
from tensided.campaign.kinds import record_kinds
from tensided.campaign.log import reading
from tensided.campaign.log.reading import Wanted
from tensided.campaign.members import changes as members
from tensided.campaign.members.views import show_member
from tensided.campaign.rolls.access import sees_roll
from tensided.campaign.state import CampaignState
from tensided.campaign.storage import Above, AnyOf, RollAction, StartsWith
from tensided.core.dice import SERVER_DICE
from tensided.core.refusals import Refusal, Unauthenticated
from tensided.games.registry import GAMES
from tensided.store.transaction import acting_as, new_id, now
from tensided.wire import decoding
from tensided.wire.reading import Reader

_reader = cache(Reader)


def _copy(value):
    return pickle.loads(pickle.dumps(value))


def _matches(value, wanted):
    if isinstance(wanted, AnyOf):
        return value in wanted.values
    if isinstance(wanted, StartsWith):
        return value.startswith(wanted.prefix)
    return value > wanted.number if isinstance(wanted, Above) else value == wanted


@dataclass
class SavedCampaign:
    campaign: object
    records: dict = field(default_factory=lambda: defaultdict(dict))
    log: list = field(default_factory=list)

    def open(self, viewer_id):
        game, storage = GAMES[self.campaign.game], MemoryStorage(self)
        storage.state = CampaignState(
            campaign=_copy(self.campaign),
            game=game,
            kinds=record_kinds(game),
            members=_copy(self.records["member"]),
            viewer_id=viewer_id,
            now=now(),
            random_dice=SERVER_DICE,
            new_id=new_id,
            storage=storage,
        )
        return storage.state

    def save(self, state):
        self.campaign = state.campaign
        for record in [*state.added.values(), *state.changed.values()]:
            self.records[record.KIND][record.id] = _copy(record)
        for record in state.removed:
            del self.records[record.KIND][record.id]
        self.log += _copy(state.events)


@dataclass
class MemoryStorage:
    saved: SavedCampaign
    state: CampaignState = None

    def get(self, kind, ids):
        return _copy([self.saved.records[kind][id] for id in ids if id in self.saved.records[kind]])

    def _value(self, record, name):
        derive = self.state.kinds[record.KIND].derived.get(name)
        return derive(self.state.game, record) if derive else getattr(record, name)

    def _where(self, kind, where):
        return [
            record
            for record in self.saved.records[kind].values()
            if all(_matches(self._value(record, name), wanted) for name, wanted in where.items())
        ]

    def _seen(self, record, through):
        character = through and self.saved.records["character"].get(getattr(record, through.field))
        return (
            not character
            or character.visibility in through.visibilities
            or character.owner_id == self.state.viewer_id
        )

    def _page(self, found, newest_first, cursor, limit):
        sign = -1 if newest_first else 1
        found = [each for each in found if cursor is None or sign * each.position > sign * cursor]
        return _copy(sorted(found, key=lambda each: sign * each.position)[:limit])

    def find(self, kind, search):
        found = [r for r in self._where(kind, search.where) if self._seen(r, search.seen_through)]
        if name := search.ordered_by:
            return _copy(sorted(found, key=lambda each: self._value(each, name))[: search.limit])
        return self._page(found, search.newest_first, search.cursor, search.limit)

    def columns(self, kind, fields, where):
        return [tuple(self._value(r, name) for name in fields) for r in self._where(kind, where)]

    def count(self, kind, where):
        return len(self._where(kind, where))

    def find_rolls(self, search):
        filters = ("status", "visibility", "group_id", "scene_id", "held_up_by")
        where = {name: getattr(search, name) for name in filters}
        viewer = self.saved.open(self.state.viewer_id)
        viewer.characters.update(self.saved.records["character"])
        found = [
            roll
            for roll in self._where("roll", {k: v for k, v in where.items() if v is not None})
            if search.character_id in (None, *(side.character_id for side in roll.sides))
            and sees_roll(viewer, roll)
        ]
        return self._page(found, True, search.cursor, search.limit)

    def find_actions(self, search):
        return [RollAction(each.id, each.position, each.action) for each in self.find_rolls(search)]

    def counter_events(self, character_id, before, limit):
        older = reversed(self.saved.log[: max(before - 1, 0)])
        found = [e for e in older if (e.kind, e.character_id) == ("counter.changed", character_id)]
        return _copy(found[:limit])

    def events(self, after, until, limit, character_id):
        return _copy(self.saved.log[after:until][:limit])


async def _odds(contest):
    return contest.odds()


class MemoryCall:
    """Stands in for a route's `call`."""

    answer_odds = staticmethod(_odds)

    def __init__(self, headers, tokens):
        self.headers, self.tokens = headers, tokens

    def _open(self, write):
        token = self.headers.get("authorization", "").removeprefix("Bearer ")
        saved, viewer_id = self.tokens.get(token, (None, None))
        if saved is None or viewer_id not in saved.records["member"]:
            raise Unauthenticated("This token is unknown.")
        if act_as := self.headers.get("act-as"):
            viewer_id = acting_as(saved.records["member"], viewer_id, act_as, write)
        return saved, saved.open(viewer_id)

    async def read(self, work, *arguments):
        return work(self._open(write=False)[1], *arguments)

    async def write(self, work, *arguments):
        saved, state = self._open(write=True)
        answer = work(state, *arguments)
        saved.save(state)
        return answer

    # These take the place of the routes of the same names, which work on the database itself.

    def _with_token(self, saved, member):
        self.tokens[token := secrets.token_hex(32)] = saved, member.id
        return {"member": show_member(member), "token": token}

    async def create_campaign(self, body):
        saved = SavedCampaign(settings.new_campaign(GAMES[body.game], body, new_id(), now()))
        state = saved.open(new_id())
        gm = members.add_first_gm(state, body.gm_name)
        saved.save(state)
        return {"campaign": settings.get(state), **self._with_token(saved, gm)}

    async def delete_campaign(self, query):
        saved, state = self._open(write=True)
        settings.check_deletion(state, query)
        saved.records.clear()

    async def add_member(self, body):
        return self._with_token(self._open(write=True)[0], await self.write(members.add, body))

    async def list_events(self, query):
        wanted = Wanted(query.after, query.limit, query.character_id, query.can)
        page = await self.read(lambda state: reading.read(state, wanted))
        answer = {"items": page.items, "last_seq": page.last_seq}
        return answer | {"more": True} if page.more else answer


def _finish(coroutine):
    """Nothing in memory waits, so a coroutine ends at its first step."""
    try:
        coroutine.send(None)
    except StopIteration as finished:
        return finished.value
    raise AssertionError("this route needs a real server")


class MemoryClient:
    """Has `httpx.Client.request`, without the cookies and redirects that would slow it."""

    def __init__(self):
        self._tokens = {}

    def _answer(self, request):
        route, found = next(
            (route, found)
            for route in ROUTES
            if request.method in route.methods
            if (found := route.path_regex.match(request.url.path))
        )
        call, arguments = MemoryCall(request.headers, self._tokens), found.groupdict()
        document = decoding.decode(request.read())
        if "body" in route.hints:
            arguments["body"] = _reader(route.hints["body"]).read(document)
        if "query" in route.hints:
            arguments["query"] = _reader(route.hints["query"]).read(
                {**document, **request.url.params}
            )
        function = getattr(call, route.operation_id, None)
        if function is None:
            function = route.function
            arguments |= {"call": call} if "call" in route.hints else {}
        answer = _finish(function(**arguments))
        if isinstance(answer, Response):
            return httpx.Response(answer.status_code, content=answer.body)
        headers = {"location": f"{route.location}/{answer['id']}"} if route.location else {}
        content = b"" if answer is None else to_json(answer)
        return httpx.Response(route.status_code or 200, content=content, headers=headers)

    def _answer_or_refusal(self, request):
        try:
            return self._answer(request)
        except Refusal as refusal:
            shown, headers = problem(refusal), {"content-type": PROBLEM_JSON}
            return httpx.Response(shown["status"], content=to_json(shown), headers=headers)

    def request(self, method, url, **options):
        request = httpx.Request(method, url, **options)
        response = self._answer_or_refusal(request)
        response.request = request
        return response
