"""The slash commands that give a channel its campaign, and people their seats and links.

The bot has a GM's seat of its own in each campaign, and keeps only that seat's token. So nobody
locks it out by replacing their link, and a GM dismisses it by removing that member.
"""

import re
from contextlib import suppress

import discord
from discord import app_commands, ui
from discord.app_commands import Choice

from tensided.client import AsyncTensided, Me, Member, TensidedError
from tensided.discord_bot import messages
from tensided.discord_bot.forms import Mistake
from tensided.discord_bot.messages import Interaction, Message, button
from tensided.discord_bot.seats import Seat, channel_of, members_of, name_of, take_seat
from tensided.discord_bot.storage import Channel
from tensided.discord_bot.text import Line, title

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    read_message_history=True,
)
_SEAT_NAME = "Discord bot"
_DANGER = discord.ButtonStyle.danger

campaign = app_commands.Group(
    name="campaign",
    description="Give this channel a campaign",
    guild_only=True,
    default_permissions=discord.Permissions(manage_channels=True),
)


def _check_manages(interaction: Interaction) -> None:
    # A server can show the command to anyone, so the group's default is not enough.
    if not interaction.permissions.manage_channels:
        raise Mistake("That takes the permission to manage this channel.")


def _check_can_tie(interaction: Interaction) -> int:
    """Gives the channel's id."""
    _check_manages(interaction)
    if interaction.client.storage.channel(interaction.channel_id):
        raise Mistake("This channel has a campaign already. /campaign leave frees it.")
    needed = discord.Permissions(PERMISSIONS.value)
    in_thread = isinstance(interaction.channel, discord.Thread)
    needed.update(send_messages=not in_thread, send_messages_in_threads=in_thread)
    if lacking := [title(name) for name, on in needed & ~interaction.app_permissions if on]:
        raise Mistake(f"The bot needs these permissions here: {', '.join(lacking)}.")
    assert interaction.channel_id
    return interaction.channel_id


def _link_message(interaction: Interaction, text: str, token: str) -> Message:
    warning = Line("Keep this link to yourself: whoever has it can play as you.")
    return Message([Line(text), warning], footer=f"<{interaction.client.page_url}/#token={token}>")


async def _ask_for_link(interaction: Interaction, label: str, verb: str) -> None:
    # A modal, because a command's options can be shown to the channel.
    box: ui.TextInput[ui.Modal] = ui.TextInput(custom_id="link", placeholder="https://…/#token=…")
    await messages.ask(interaction, "Tensided", [(label, box)], verb)


async def _open_link(interaction: Interaction) -> tuple[AsyncTensided, Me]:
    """Only the link's token is used, and only with the bot's own server."""
    token = re.sub(r"^.*#token=|[>&].*$", "", messages.written(interaction)["link"].strip())
    holder = interaction.client.service(token)
    try:
        return holder, await holder.get_me()
    except TensidedError as error:
        if error.code != "unauthenticated":
            raise
        raise Mistake("That link opens no campaign on the bot's Tensided server.") from None


async def _seat_user(interaction: Interaction, gm: AsyncTensided, member: Member) -> None:
    """Makes this member the user's one seat."""
    others = [each for each in await members_of(gm, interaction) if each["id"] != member["id"]]
    await gm.edit_member(member["id"], {"external_id": str(interaction.user.id)})
    for each in others:
        await gm.edit_member(each["id"], {"external_id": ""})


@campaign.command(description="Start a campaign in this channel, with you as its GM")
@app_commands.describe(name="The campaign's name", game="Which of the two games it plays")
@app_commands.choices(
    game=[
        Choice(name="Hits: count the high dice", value="hits"),
        Choice(name="Totals: add the dice up", value="totals"),
    ]
)
async def start(interaction: Interaction, name: str, game: str) -> None:
    await messages.defer(interaction)
    bot = interaction.client
    async with bot.tying:
        channel_id = _check_can_tie(interaction)
        body = {
            "name": name,
            "game": game,
            "gm_name": _SEAT_NAME,
            "settings": {"auto_settle": True},
        }
        token = (await bot.service(bot.signup_key).create_campaign(body))["token"]
        user = {"name": name_of(interaction), "role": "gm", "external_id": str(interaction.user.id)}
        seat = await bot.service(token).add_member(user)
        bot.tie(Channel(channel_id, token, seq=0))
    text = (
        f"This channel now plays {name}, and you are its GM. Sheets are edited on the page below."
    )
    await messages.show(interaction, _link_message(interaction, text, seat["token"]))


@campaign.command(description="Tie this channel to a campaign that exists, with a GM's link")
async def tie(interaction: Interaction) -> None:
    _check_can_tie(interaction)
    await _ask_for_link(interaction, "Your link, as a GM of the campaign", "tie")


async def on_tie(interaction: Interaction) -> None:
    await messages.defer(interaction)
    bot = interaction.client
    async with bot.tying:
        channel_id = _check_can_tie(interaction)
        gm, me = await _open_link(interaction)
        if me["member"]["role"] != "gm":
            raise Mistake("That is a player's link. It takes a GM's.")
        await _seat_user(interaction, gm, me["member"])
        own = await gm.add_member({"name": _SEAT_NAME, "role": "gm"})
        bot.tie(Channel(channel_id, own["token"], me["last_seq"]))
    text = (
        f"This channel now plays {me['campaign']['name']}, and you are {me['member']['name']}. "
        "Players who have a link should use /claim before they roll."
    )
    await messages.show(interaction, messages.plain(text))


@campaign.command(description="Untie this channel from its campaign, which stays on the server")
async def leave(interaction: Interaction) -> None:
    _check_manages(interaction)
    channel_of(interaction)
    await messages.defer(interaction)
    text = (
        "Only a GM's link can tie this campaign to a channel again, so make sure that one is kept."
    )
    await messages.show(
        interaction, messages.plain(text, [[button("Leave", "leave", style=_DANGER)]])
    )


async def on_leave(interaction: Interaction) -> None:
    _check_manages(interaction)
    await messages.defer(interaction)
    bot = interaction.client
    async with bot.tying:
        channel = channel_of(interaction)
        bot.untie(channel.id)
    gm = bot.service(channel.token)
    # The seat may be gone already, or be the campaign's last GM.
    with suppress(TensidedError):
        await gm.remove_member((await gm.get_me())["member"]["id"])
    await messages.show(interaction, messages.plain("This channel no longer has a campaign."))


@app_commands.command(description="Take the seat that you already have in this campaign")
@app_commands.guild_only
async def claim(interaction: Interaction) -> None:
    channel_of(interaction)
    await _ask_for_link(interaction, "Your own link to the campaign", "claim")


async def on_claim(interaction: Interaction) -> None:
    await messages.defer(interaction)
    channel = channel_of(interaction)
    gm = interaction.client.service(channel.token)
    _, me = await _open_link(interaction)
    if me["campaign"]["id"] != (await gm.get_me())["campaign"]["id"]:
        raise Mistake("That link is for another campaign than this channel's.")
    await _seat_user(interaction, gm, me["member"])
    (await take_seat(interaction)).remember(lacks_link=False)
    await messages.show(interaction, messages.plain(f"You are now {me['member']['name']}."))


async def _give_link(interaction: Interaction, seat: Seat) -> None:
    seat.remember(lacks_link=False)
    made = await interaction.client.service(seat.channel.token).replace_token(seat.member["id"])
    text = "This page has your sheets, the rolls and the log."
    await messages.show(interaction, _link_message(interaction, text, made["token"]))


@app_commands.command(description="Get your private link to the page where sheets are edited")
@app_commands.guild_only
async def link(interaction: Interaction) -> None:
    await messages.defer(interaction)
    seat = await take_seat(interaction)
    if seat.player.lacks_link:
        await _give_link(interaction, seat)
    else:
        text = "You have a link already, and it cannot be shown again. A new one stops it working."
        rows = [[button("Replace my link", "relink", interaction.id, style=_DANGER)]]
        await messages.show(interaction, messages.plain(text, rows))


async def on_relink(interaction: Interaction, warning_id: str) -> None:
    # The route takes no idempotency key, and a double click would end the link that it has shown.
    is_repeat = warning_id in interaction.client.heeded_warnings
    interaction.client.heeded_warnings.append(warning_id)
    await messages.defer(interaction)
    if not is_repeat:
        await _give_link(interaction, await take_seat(interaction))


COMMANDS: tuple[messages.Command, ...] = (campaign, claim, link)
