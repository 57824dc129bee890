"""The private view of a roll, character, scene or campaign: a button for each `can` entry."""

from collections.abc import Sequence
from typing import Any

import discord

from tensided.client import Can
from tensided.discord_bot import describing, messages
from tensided.discord_bot.forms import Form
from tensided.discord_bot.messages import Interaction, Item, Message, batches, button
from tensided.discord_bot.seats import Seat, can_play, take_seat
from tensided.discord_bot.text import Line, clip, length, percent

# The last row is kept for moving between pages.
_OFFERS_ON_A_PAGE = (messages.ROWS - 1) * messages.BUTTONS_IN_A_ROW
_SIDE_NAME_LENGTH = 24


def path_of(answer: Any) -> str | None:
    """Where an answer can be read again, if it is something that has a panel."""
    for telling_field, route in (("actor", "rolls"), ("turns", "scenes"), ("sheet", "characters")):
        if answer and telling_field in answer:
            return f"/{route}/{answer['id']}"
    return None


def _lines(path: str, subject: Any) -> list[Line]:
    if path.startswith("/rolls/"):
        return describing.roll_lines(subject)
    if path.startswith("/scenes/"):
        return describing.scene_lines(subject)
    if path.startswith("/characters/"):
        return describing.character_lines(subject)
    member = subject["member"]
    return [Line(f"You are {member['name']} ({member['role']}).", subject["campaign"]["name"])]


def _label(offer: Can, side: str) -> str:
    before = f"{clip(side, _SIDE_NAME_LENGTH)}: " if side else ""
    after = f" · {percent(offer['chance'])}" if "chance" in offer else ""
    return clip(before + offer["label"], messages.LABEL_LENGTH - length(after)) + after


def forms_of(path: str, subject: Any) -> list[Form]:
    """A blank form for each offer. Where several sides have offers, a label says whose it is."""
    offers: Sequence[Can] = subject.get("can", ())
    several = len({(each["side"], each.get("index")) for each in offers if "side" in each}) > 1
    return [
        Form(path, each, _label(each, describing.side_name(subject, each) if several else ""))
        for each in offers
    ]


def panel(seat: Seat, path: str, subject: Any, *, page: int = 0, notice: str = "") -> Message:
    pages = batches(forms_of(path, subject), _OFFERS_ON_A_PAGE) or [[]]
    page %= len(pages)
    seat.storage.save_forms(pages[page])
    primary = discord.ButtonStyle.primary
    offers = [button(form.label, "offer", form.id, style=primary) for form in pages[page]]
    lines = ([Line(bold=notice)] if notice else []) + _lines(path, subject)
    last_row: list[Item] = [button("Refresh", "open", path, page)]
    if len(pages) > 1:
        last_row.append(button(f"More ({page + 1} of {len(pages)})", "open", path, page + 1))
    if path.startswith("/characters/") and can_play(subject):
        is_chosen = seat.player.character_id == subject["id"]
        label = "Stop playing" if is_chosen else "Play as"
        last_row.append(button(f"{label} {subject['name']}", "play", subject["id"], int(is_chosen)))
    return Message(lines, [*batches(offers, messages.BUTTONS_IN_A_ROW), last_row])


async def show_panel(
    interaction: Interaction, seat: Seat, path: str, *, page: int = 0, notice: str = ""
) -> None:
    subject = await seat.client.request("GET", path)
    await messages.show(interaction, panel(seat, path, subject, page=page, notice=notice))


async def on_open(interaction: Interaction, path: str, page: str = "0") -> None:
    await messages.defer(interaction)
    await show_panel(interaction, await take_seat(interaction), path, page=int(page))


async def on_choose(interaction: Interaction, _number: str) -> None:
    """A select whose values are paths. Its number only tells it from another in the message."""
    await on_open(interaction, messages.chosen(interaction)[0])


async def on_play(interaction: Interaction, character_id: str, stop: str) -> None:
    await messages.defer(interaction)
    seat = await take_seat(interaction)
    seat.remember(character_id=None if int(stop) else character_id)
    notice = "" if int(stop) else "Your rolls in this channel use this sheet."
    await show_panel(interaction, seat, f"/characters/{character_id}", notice=notice)
