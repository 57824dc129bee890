"""The routes of everyday play, named after their operations in the OpenAPI document.

Each is written once, and returns what `request` returns: the answer in the blocking client, and a
coroutine in the async one. `operation` explains that to a type checker.
"""

# mypy: warn-return-any=False

from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast, overload

from tensided.client import responses
from tensided.client.base import BaseClient, Call, Fields, quoted
from tensided.wire.campaigns import Campaign, CampaignToken, Me, Member, MemberList, MemberToken
from tensided.wire.characters import Character, CharacterList
from tensided.wire.commands import CompletionList
from tensided.wire.events import Event, EventList
from tensided.wire.guides import GameList
from tensided.wire.history import FaceCounts, History
from tensided.wire.odds import Odds
from tensided.wire.roll_requests import RollList
from tensided.wire.rolls import Roll
from tensided.wire.scenes import Scene, SceneList

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer", covariant=True)


class _Async(Protocol):
    async def aclose(self) -> None: ...


class _Method(Protocol[Arguments, Answer]):
    """A method whose type depends on the kind of client that it is looked up on."""

    @overload
    def __get__(
        self, client: None, owner: type, /
    ) -> Callable[Concatenate[Any, Arguments], Any]: ...
    @overload
    def __get__(
        self, client: _Async, owner: type, /
    ) -> Callable[Arguments, Coroutine[Any, Any, Answer]]: ...
    @overload
    def __get__(self, client: object, owner: type, /) -> Callable[Arguments, Answer]: ...


class _Decorator(Protocol):
    def __call__(
        self, method: Callable[Concatenate[Any, Arguments], Answer], /
    ) -> _Method[Arguments, Answer]: ...


# It changes only the type. The quotes hide that from Jedi, which cannot follow `_Method`, so that
# editors built on it still complete the blocking client's answers.
operation = cast("_Decorator", lambda method: method)


class Operations(BaseClient):
    @operation
    def export_campaign(self) -> bytes:
        call = Call("GET", "/campaign/export", is_file=True, read=responses.whole_export)
        return self._send(call)

    @operation
    def import_campaign(self, file: bytes) -> CampaignToken:
        return self._send(Call("POST", "/campaigns/import", content=file, is_file=True))

    # Stateless

    @operation
    def resolve(self, body: Fields) -> Roll:
        return self.request("POST", "/resolve", body=body)

    @operation
    def resolve_opposed(self, body: Fields) -> Roll:
        return self.request("POST", "/resolve/opposed", body=body)

    @operation
    def resolve_command(self, body: Fields) -> Roll:
        return self.request("POST", "/resolve/command", body=body)

    @operation
    def improve(self, body: Fields) -> Roll:
        return self.request("POST", "/resolve/improve", body=body)

    @operation
    def odds(self, body: Fields) -> Odds:
        return self.request("POST", "/odds", body=body)

    @operation
    def odds_opposed(self, body: Fields) -> Odds:
        return self.request("POST", "/odds/opposed", body=body)

    @operation
    def odds_command(self, body: Fields) -> Odds:
        return self.request("POST", "/odds/command", body=body)

    @operation
    def odds_improve(self, body: Fields) -> Odds:
        return self.request("POST", "/odds/improve", body=body)

    @operation
    def list_games(self) -> GameList:
        return self.request("GET", "/games")

    # Campaigns and members

    @operation
    def create_campaign(self, body: Fields) -> CampaignToken:
        return self.request("POST", "/campaigns", body=body)

    @operation
    def get_me(self) -> Me:
        return self.request("GET", "/me")

    @operation
    def edit_campaign(self, body: Fields, *, key: str | None = None) -> Campaign:
        return self.request("PATCH", "/campaign", body=body, key=key)

    @operation
    def add_member(self, body: Fields) -> MemberToken:
        return self.request("POST", "/members", body=body)

    @operation
    def ensure_member(self, body: Fields, *, key: str | None = None) -> Member:
        return self.request("POST", "/members/ensure", body=body, key=key)

    @operation
    def list_members(self, query: Fields | None = None) -> MemberList:
        return self.request("GET", "/members", query=query)

    @operation
    def edit_member(self, id: str, body: Fields, *, key: str | None = None) -> Member:
        return self.request("PATCH", f"/members/{quoted(id)}", body=body, key=key)

    @operation
    def remove_member(self, id: str, *, key: str | None = None) -> None:
        return self.request("DELETE", f"/members/{quoted(id)}", key=key)

    @operation
    def replace_token(self, id: str) -> MemberToken:
        return self.request("POST", f"/members/{quoted(id)}/token")

    # Characters

    @operation
    def create_character(self, body: Fields, *, key: str | None = None) -> Character:
        return self.request("POST", "/characters", body=body, key=key)

    @operation
    def list_characters(self, query: Fields | None = None) -> CharacterList:
        return self.request("GET", "/characters", query=query)

    @operation
    def get_character(self, id: str) -> Character:
        return self.request("GET", f"/characters/{quoted(id)}")

    @operation
    def edit_character(self, id: str, body: Fields, *, key: str | None = None) -> Character:
        return self.request("PATCH", f"/characters/{quoted(id)}", body=body, key=key)

    @operation
    def copy_character(self, id: str, body: Fields, *, key: str | None = None) -> CharacterList:
        return self.request("POST", f"/characters/{quoted(id)}/copies", body=body, key=key)

    @operation
    def sync_characters(self, body: Fields, *, key: str | None = None) -> CharacterList:
        return self.request("POST", "/characters/sync", body=body, key=key)

    @operation
    def adjust_counter(self, id: str, body: Fields, *, key: str | None = None) -> Character:
        return self.request("POST", f"/characters/{quoted(id)}/adjustments", body=body, key=key)

    @operation
    def get_history(self, id: str, query: Fields | None = None) -> History:
        return self.request("GET", f"/characters/{quoted(id)}/history", query=query)

    # Rolls

    @operation
    def preview_roll(self, body: Fields) -> Odds:
        return self.request("POST", "/rolls/preview", body=body)

    @operation
    def create_roll(self, body: Fields, *, key: str | None = None) -> Roll:
        return self.request("POST", "/rolls", body=body, key=key)

    @operation
    def create_group_roll(self, body: Fields, *, key: str | None = None) -> RollList:
        return self.request("POST", "/rolls/group", body=body, key=key)

    @operation
    def complete_command(self, body: Fields) -> CompletionList:
        return self.request("POST", "/rolls/command/complete", body=body)

    @operation
    def preview_command(self, body: Fields) -> Odds:
        return self.request("POST", "/rolls/command/preview", body=body)

    @operation
    def roll_command(self, body: Fields, *, key: str | None = None) -> Roll:
        return self.request("POST", "/rolls/command", body=body, key=key)

    @operation
    def list_rolls(self, query: Fields | None = None) -> RollList:
        return self.request("GET", "/rolls", query=query)

    @operation
    def get_roll(self, id: str) -> Roll:
        return self.request("GET", f"/rolls/{quoted(id)}")

    @operation
    def throw_side(self, id: str, body: Fields, *, key: str | None = None) -> Roll:
        return self.request("POST", f"/rolls/{quoted(id)}/throws", body=body, key=key)

    @operation
    def preview_spend(self, id: str, body: Fields) -> Odds:
        return self.request("POST", f"/rolls/{quoted(id)}/spends/preview", body=body)

    @operation
    def spend(self, id: str, body: Fields, *, key: str | None = None) -> Roll:
        return self.request("POST", f"/rolls/{quoted(id)}/spends", body=body, key=key)

    @operation
    def react(self, id: str, body: Fields, *, key: str | None = None) -> Roll:
        return self.request("POST", f"/rolls/{quoted(id)}/reactions", body=body, key=key)

    @operation
    def strike_reaction(self, id: str, body: Fields, *, key: str | None = None) -> Roll:
        return self.request("POST", f"/rolls/{quoted(id)}/strike", body=body, key=key)

    @operation
    def pass_side(self, id: str, body: Fields | None = None, *, key: str | None = None) -> Roll:
        return self.request("POST", f"/rolls/{quoted(id)}/pass", body=body or {}, key=key)

    @operation
    def correct_roll(self, id: str, body: Fields, *, key: str | None = None) -> Roll:
        return self.request("PATCH", f"/rolls/{quoted(id)}", body=body, key=key)

    @operation
    def settle_roll(self, id: str, body: Fields | None = None, *, key: str | None = None) -> Roll:
        return self.request("POST", f"/rolls/{quoted(id)}/settle", body=body or {}, key=key)

    @operation
    def count_faces(self, query: Fields | None = None) -> FaceCounts:
        return self.request("GET", "/dice", query=query)

    # Scenes and the log

    @operation
    def start_scene(self, body: Fields, *, key: str | None = None) -> Scene:
        return self.request("POST", "/scenes", body=body, key=key)

    @operation
    def list_scenes(self, query: Fields | None = None) -> SceneList:
        return self.request("GET", "/scenes", query=query)

    @operation
    def get_scene(self, id: str) -> Scene:
        return self.request("GET", f"/scenes/{quoted(id)}")

    @operation
    def end_turn(self, id: str, body: Fields | None = None, *, key: str | None = None) -> Scene:
        return self.request("POST", f"/scenes/{quoted(id)}/turns", body=body or {}, key=key)

    @operation
    def undo_turn(self, id: str, body: Fields | None = None, *, key: str | None = None) -> Scene:
        return self.request("POST", f"/scenes/{quoted(id)}/undo", body=body or {}, key=key)

    @operation
    def edit_scene(self, id: str, body: Fields, *, key: str | None = None) -> Scene:
        return self.request("PATCH", f"/scenes/{quoted(id)}", body=body, key=key)

    @operation
    def end_scene(self, id: str, body: Fields | None = None, *, key: str | None = None) -> Scene:
        return self.request("POST", f"/scenes/{quoted(id)}/end", body=body or {}, key=key)

    @operation
    def add_note(self, body: Fields, *, key: str | None = None) -> Event:
        return self.request("POST", "/notes", body=body, key=key)

    @operation
    def list_events(self, query: Fields | None = None) -> EventList:
        return self.request("GET", "/events", query=query)
