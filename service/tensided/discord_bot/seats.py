"""Which member of a channel's campaign a Discord user is. Their user id is the `external_id`."""

from dataclasses import dataclass, replace
from typing import Any

from tensided.client import AsyncTensided, Character, Member, TensidedError
from tensided.discord_bot.forms import Mistake, find_character
from tensided.discord_bot.messages import Interaction
from tensided.discord_bot.storage import Channel, Player, Storage


@dataclass
class Seat:
    storage: Storage
    channel: Channel
    member: Member
    client: AsyncTensided
    """Has only this member's rights and sight."""

    @property
    def player(self) -> Player:
        return self.storage.player(self.channel.id, self.member["id"])

    def remember(self, **changes: Any) -> None:
        self.storage.save_player(
            self.channel.id, self.member["id"], replace(self.player, **changes)
        )

    async def characters(self) -> list[Character]:
        """All that the member can list."""
        return await self.client.list("/characters", {"can": False})

    async def character_id(self, named: str | None = None) -> str | None:
        """The one that they named, or else whom they chose to play, or else their oldest."""
        if named:
            return find_character(await self.characters(), named)["id"]
        if (chosen := self.player.character_id) and await self._still_plays(chosen):
            return chosen
        query = {"owner_id": self.member["id"], "limit": 1, "can": False}
        page = await self.client.list_characters(query)
        return page["items"][0]["id"] if page["items"] else None

    async def _still_plays(self, character_id: str) -> bool:
        try:
            return can_play(await self.client.get_character(character_id))
        except TensidedError as error:
            if error.code != "not_found":
                raise
            return False


def can_play(character: Character) -> bool:
    return any(offer["action"] == "roll" for offer in character.get("can", ()))


def channel_of(interaction: Interaction) -> Channel:
    if channel := interaction.client.storage.channel(interaction.channel_id):
        return channel
    raise Mistake("This channel has no campaign. Whoever manages it can use /campaign start.")


async def members_of(gm: AsyncTensided, interaction: Interaction) -> list[Member]:
    """The user's seats, oldest first."""
    return (await gm.list_members({"external_id": str(interaction.user.id)}))["items"]


async def find_seat(interaction: Interaction) -> Seat | None:
    """The user's seat, if the channel has a campaign and they have joined it."""
    bot = interaction.client
    if channel := bot.storage.channel(interaction.channel_id):
        gm = bot.service(channel.token)
        for member in await members_of(gm, interaction):
            return Seat(bot.storage, channel, member, gm.acting_as(member["id"]))
    return None


async def take_seat(interaction: Interaction) -> Seat:
    """The user's seat. The first time, they join as a player."""
    if seat := await find_seat(interaction):
        return seat
    bot, user, channel = interaction.client, interaction.user, channel_of(interaction)
    gm = bot.service(channel.token)
    member = await gm.ensure_member({"external_id": str(user.id), "name": name_of(interaction)})
    seat = Seat(bot.storage, channel, member, gm.acting_as(member["id"]))
    seat.remember(lacks_link=True)
    return seat


def name_of(interaction: Interaction) -> str:
    # The service refuses a name that is all invisible characters, and Discord does not.
    user = interaction.user
    return user.display_name if any(map(str.isalnum, user.display_name)) else user.name
