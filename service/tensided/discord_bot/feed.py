"""Shows a campaign's log in its channel.

Nothing else posts about a campaign in public, and all that this posts is read with
`Act-As: table`, so no secret can reach a channel.
"""

import asyncio
import hashlib
import logging
from contextlib import aclosing, suppress
from http import HTTPStatus
from typing import Any, NamedTuple

import discord

from tensided.client import AsyncTensided, Event, Member, Roll, Scene, TensidedError
from tensided.discord_bot import describing
from tensided.discord_bot.messages import NO_PINGS, Message, button
from tensided.discord_bot.storage import Post, Storage
from tensided.discord_bot.text import Line

log = logging.getLogger(__name__)

_UNKNOWN_CHANNEL = 10003
_UNKNOWN_MESSAGE = 10008
_FIRST_PAUSE_SECONDS = 1
_LONGEST_PAUSE_SECONDS = 60
# When a character is hidden or revealed, this many of the latest posts are read again.
_REVISED_POSTS = 50
# A change to one of these fields of a character shows in a scene, which has no event for it.
_SHOWN_IN_A_SCENE = {"name", "out", "archived", "owner_id"}


class Public(NamedTuple):
    """What the whole table may see of a roll or a scene."""

    lines: list[Line]
    awaited: set[str]
    """Members' ids."""


def _digest(*parts: object) -> str:
    """Short enough to be a message's nonce."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _mentions(users: list[int]) -> str:
    return "Waiting for " + " ".join(f"<@{user}>" for user in users) if users else ""


def _name(members: dict[str, Member], id: str | None) -> str | None:
    return members[id]["name"] if id in members else None


def _roll(roll: Roll, members: dict[str, Member]) -> Public:
    sides: list[Any] = [*roll.get("waiting_for", ()), *roll.get("deciding", ())]
    awaited = {side["member_id"] for side in sides if "member_id" in side}
    return Public(describing.roll_lines(roll, _name(members, roll.get("author_id"))), awaited)


class Feed:
    def __init__(
        self, channel: discord.PartialMessageable, gm: AsyncTensided, storage: Storage
    ) -> None:
        self._channel = channel
        self._table = gm.acting_as("table")
        self._storage = storage

    async def follow(self) -> None:
        """Goes on from the last event shown. An event that could not be shown is tried again."""
        pause = _FIRST_PAUSE_SECONDS
        while channel := self._storage.channel(self._channel.id):
            try:
                async with aclosing(self._table.events(after=channel.seq, can=False)) as events:
                    async for event in events:
                        await self._show_or_skip(event)
                        self._storage.save_seq(channel.id, event["seq"])
                        pause = _FIRST_PAUSE_SECONDS
            except Exception as error:
                if isinstance(error, discord.NotFound) and error.code == _UNKNOWN_CHANNEL:
                    self._storage.remove_channel(channel.id)
                    return
                if isinstance(error, TensidedError) and error.code == "unauthenticated":
                    log.warning("The bot has lost its seat in channel %s's campaign.", channel.id)
                    return
                expected = isinstance(error, discord.HTTPException | TensidedError | OSError)
                log.warning("Channel %s must wait: %s", channel.id, error, exc_info=not expected)
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def _show_or_skip(self, event: Event) -> None:
        try:
            await self._show(event)
        except discord.HTTPException as error:
            # Discord will never take this message, and it must not hold up those after it.
            if error.status != HTTPStatus.BAD_REQUEST:
                raise
            log.warning("Discord refused a message for channel %s: %s", self._channel.id, error)

    async def _show(self, event: Event) -> None:
        kind = event["kind"]
        changed = set(event.get("changed", ()))
        if kind == "note":
            author = _name(await self._members(), event.get("member_id")) or "a former member"
            await self._send(
                Message([Line(event["text"], f"Note from {author}")]), [], event["seq"]
            )
        elif "roll_id" in event and (kind == "hidden" or kind.startswith("roll.")):
            await self._update(f"/rolls/{event['roll_id']}", event)
        elif kind.startswith("scene."):
            await self._update(f"/scenes/{event['scene_id']}", event)
        elif "character_id" in event and (kind == "hidden" or "visibility" in changed):
            for path in reversed(self._storage.latest_posts(self._channel.id, _REVISED_POSTS)):
                await self._update(path, event)
            await self._update_scene(event)
        elif kind == "character.changed" and changed & _SHOWN_IN_A_SCENE:
            await self._update_scene(event)

    async def _update_scene(self, event: Event) -> None:
        if scene := (await self._table.get_me()).get("scene"):
            await self._update(f"/scenes/{scene['id']}", event)

    async def _members(self) -> dict[str, Member]:
        return {each["id"]: each for each in await self._table.list("/members")}

    async def _read(self, path: str, members: dict[str, Member]) -> Public | None:
        """Read afresh, since it may have been hidden while its event waited to be shown."""
        try:
            subject = await self._table.request("GET", path)
            return await self._scene(subject) if "turns" in subject else _roll(subject, members)
        except TensidedError as error:
            if error.code != "not_found":
                raise
            return None

    async def _scene(self, scene: Scene) -> Public:
        owner = None
        if scene["status"] == "running" and "current_id" in scene:
            owner = (await self._table.get_character(scene["current_id"])).get("owner_id")
        return Public(describing.scene_lines(scene), {owner} if owner else set())

    async def _update(self, path: str, event: Event) -> None:
        """Makes the one public message of a roll or scene say what the table may see of it."""
        post = self._storage.post(self._channel.id, path)
        members = await self._members()
        public = await self._read(path, members)
        if public is None:
            if post:
                await self._delete(post.message_id)
                await self._delete(post.ping_id)
                self._storage.remove_post(self._channel.id, path)
            return
        users = {
            id: user for id in public.awaited & members.keys() if (user := _user_id(members[id]))
        }
        awaited = sorted(set(users.values()))
        # Whoever has just acted is looking already.
        known = [users.get(event.get("member_id", "")), *(post.awaited if post else ())]
        to_ping = [user for user in awaited if user not in known]
        message = Message(public.lines, [[button("Open", "open", path)]], _mentions(awaited))
        digest = _digest(public.lines, awaited)
        if post and post.digest == digest:
            return
        if post and await self._edit(post, message):
            ping_id = await self._ping(post, awaited, to_ping, event["seq"])
            post = Post(post.message_id, digest, awaited, ping_id)
        else:
            await self._delete(post.ping_id if post else None)
            post = Post(await self._send(message, to_ping, path, event["seq"]), digest, awaited)
        self._storage.save_post(self._channel.id, path, post)

    async def _ping(self, post: Post, awaited: list[int], new: list[int], seq: int) -> int | None:
        """An edit pings nobody, so a short reply does. It stays until its people have acted."""
        if awaited and not new:
            return post.ping_id
        await self._delete(post.ping_id)
        if not new:
            return None
        message = Message([], footer=_mentions(new))
        return await self._send(message, new, post.message_id, seq, reply_to=post.message_id)

    async def _send(
        self, message: Message, ping: list[int], *identity: object, reply_to: int | None = None
    ) -> int:
        arguments = message.arguments("files")
        users = [discord.Object(user) for user in ping]
        arguments["allowed_mentions"] = NO_PINGS.merge(discord.AllowedMentions(users=users))
        if reply_to:
            original = self._channel.get_partial_message(reply_to)
            arguments["reference"] = original.to_reference(fail_if_not_exists=False)
        # For a few minutes, Discord answers a repeated nonce with the message that it already has.
        nonce = _digest(self._channel.id, *identity)
        return (await self._channel.send(**arguments, nonce=nonce)).id

    async def _edit(self, post: Post, message: Message) -> bool:
        """False if somebody has deleted the message."""
        try:
            await self._channel.get_partial_message(post.message_id).edit(**message.arguments())
        except discord.NotFound as error:
            if error.code != _UNKNOWN_MESSAGE:
                raise
            return False
        return True

    async def _delete(self, message_id: int | None) -> None:
        if message_id:
            with suppress(discord.NotFound):
                await self._channel.get_partial_message(message_id).delete()


def _user_id(member: Member) -> int | None:
    """None for an id from some other system. Discord's have 17 to 19 digits."""
    external_id = member.get("external_id", "")
    is_snowflake = (
        external_id.isascii() and external_id.isdecimal() and 17 <= len(external_id) <= 19
    )
    return int(external_id) if is_snowflake and int(external_id) < 2**63 else None
