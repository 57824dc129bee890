"""Draws a form as selects and modals, takes what is entered, and sends it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import discord
from discord import ui

from tensided.client import Can, FormField, TensidedError
from tensided.discord_bot import forms, messages, panels
from tensided.discord_bot.forms import Form, Mistake
from tensided.discord_bot.messages import Interaction, Item, Message, batches, button
from tensided.discord_bot.seats import Seat, take_seat
from tensided.discord_bot.text import Line, clip

_INPUT_LENGTH = 4000
# These cannot be taken back, so they ask first even when there is nothing to fill in.
_CONFIRMED = ("void", "remove", "end")


def _select(form: Form, index: int, field: FormField, part: int) -> Item:
    options = form.options(field)
    start = part * messages.OPTIONS
    shown = options[start : start + messages.OPTIONS]
    picked = form.picked.get(field["pointer"], [])
    span = f" ({start + 1} to {start + len(shown)})" if len(shown) < len(options) else ""
    return ui.Select(
        custom_id=messages.custom_id("pick", form.id, index, start),
        placeholder=clip(field["label"], messages.LABEL_LENGTH) + span,
        min_values=0,
        max_values=max(min(len(shown), field.get("max", len(shown))), 1)
        if forms.takes_list(field)
        else 1,
        # A value may be longer than Discord allows, so its place stands for it.
        options=[
            messages.option(f"{field['label']}: {label}", str(place), default=value in picked)
            for place, (value, label) in enumerate(shown)
        ],
    )


def _modals(form: Form) -> list[Sequence[tuple[int, FormField]]]:
    typed = [(index, field) for index, field in form.fields() if form.is_typed(field)]
    return batches(typed, messages.INPUTS_IN_A_MODAL)


def _message(form: Form, notice: str = "") -> Message:
    send = button(form.label, "send", form.id, style=discord.ButtonStyle.success)
    send.disabled = bool(form.missing())
    buttons = [send]
    for number, inputs in enumerate(_modals(form)):
        labels = ", ".join(field["label"] for _, field in inputs)
        buttons.append(button(f"{labels}…", "write", form.id, number))
    buttons.append(button("Back", "open", form.path))

    selects = [
        (index, field, part)
        for index, field in form.fields()
        for part in range(len(batches(form.options(field), messages.OPTIONS)))
    ]
    # One more button may be needed, to turn the page.
    button_rows = len(buttons) // messages.BUTTONS_IN_A_ROW + 1
    pages = batches(selects, messages.ROWS - button_rows) or [[]]
    page = form.page % len(pages)
    if len(pages) > 1:
        label = f"More choices ({page + 1} of {len(pages)})"
        buttons.insert(-1, button(label, "turn", form.id, page + 1))

    lines = [Line(bold=notice)] if notice else []
    lines.append(Line(bold=form.label))
    lines += [
        Line(f"{field['label']}: {form.summary(field) or 'needed'}")
        for _, field in form.fields()
        if field["required"] or form.summary(field)
    ]
    rows: list[Sequence[Item]] = [[_select(form, *each)] for each in pages[page]]
    return Message(lines, rows + batches(buttons, messages.BUTTONS_IN_A_ROW))


def _load(interaction: Interaction, id: str) -> Form:
    if form := interaction.client.storage.form(id):
        return form
    raise Mistake("These buttons have expired. Press Refresh or Back, or use the command again.")


async def _redraw(interaction: Interaction, form: Form, notice: str = "") -> None:
    interaction.client.storage.save_forms([form])
    await messages.show(interaction, _message(form, notice))


async def open_form(interaction: Interaction, seat: Seat, form: Form) -> None:
    """Shows the form in a reply that has been deferred."""
    if any(field["type"] in forms.CHARACTER_TYPES for field in form.offer["fields"]):
        query = {"limit": forms.MOST_LISTED_CHARACTERS, "can": False}
        page = await seat.client.list_characters(query)
        if "next" not in page:
            form.characters = [(each["id"], each["name"]) for each in page["items"]]
    await _redraw(interaction, form)


def _is_one_modal(form: Form) -> bool:
    """Whether all that it needs is to be written, so that a modal can be the whole form."""
    fields = form.offer["fields"]
    return (
        len(fields) <= messages.INPUTS_IN_A_MODAL
        and any(field["required"] for field in fields)
        and all(field["type"] in ("text", "integer") for field in fields)
    )


async def on_offer(interaction: Interaction, id: str) -> None:
    form = _load(interaction, id)
    if _is_one_modal(form):
        await on_write(interaction, id, "0")
    elif not form.offer["fields"] and form.offer["action"] not in _CONFIRMED:
        await on_send(interaction, id)
    else:
        await messages.defer(interaction)
        await open_form(interaction, await take_seat(interaction), form)


async def on_pick(interaction: Interaction, id: str, index: str, start: str) -> None:
    form = _load(interaction, id)
    field = form.offer["fields"][int(index)]
    among = [value for value, _ in form.options(field)[int(start) :][: messages.OPTIONS]]
    form.pick(field, among, [among[int(place)] for place in messages.chosen(interaction)])
    await _redraw(interaction, form)


async def on_turn(interaction: Interaction, id: str, page: str) -> None:
    await _redraw(interaction, replace(_load(interaction, id), page=int(page)))


def _input(form: Form, index: int, field: FormField) -> ui.TextInput[Any]:
    most = field.get("max", _INPUT_LENGTH) if field["type"] == "text" else _INPUT_LENGTH
    return ui.TextInput(
        custom_id=str(index),
        style=discord.TextStyle.paragraph if forms.takes_lines(field) else discord.TextStyle.short,
        placeholder=forms.hint(field) or None,
        default=form.typed.get(field["pointer"]) or None,
        required=field["required"] and not form.options(field),
        max_length=min(most, _INPUT_LENGTH),
    )


async def on_write(interaction: Interaction, id: str, number: str) -> None:
    form = _load(interaction, id)
    modals = _modals(form)
    inputs = [
        (field["label"], _input(form, index, field))
        for index, field in modals[int(number) % len(modals)]
    ]
    await messages.ask(interaction, form.label, inputs, "written", id)


async def on_written(interaction: Interaction, id: str) -> None:
    form = _load(interaction, id)
    form.write({int(index): text for index, text in messages.written(interaction).items()})
    if _is_one_modal(form):
        await _send(interaction, form)
    else:
        await _redraw(interaction, form)


async def on_send(interaction: Interaction, id: str) -> None:
    await _send(interaction, _load(interaction, id))


async def _send(interaction: Interaction, form: Form) -> None:
    await messages.defer(interaction)
    seat = await take_seat(interaction)
    try:
        values = form.values(await seat.characters() if form.names_characters() else [])
        answer = await seat.client.perform(form.offer, values, key=form.id)
    except Mistake as mistake:
        await _redraw(interaction, form, str(mistake))
    except TensidedError as error:
        if error.code == "stale_version":
            await _offer_again(interaction, seat, form)
        elif error.code == "idempotency_key_reused":
            await panels.show_panel(interaction, seat, form.path, notice="That was already sent.")
        else:
            await _redraw(interaction, form, error.detail)
    else:
        if path := panels.path_of(answer):
            await messages.show(interaction, panels.panel(seat, path, answer))
        else:
            await panels.show_panel(interaction, seat, form.path, notice=f"Done: {form.label}")


def _request_of(offer: Can) -> object:
    return offer["method"], offer["path"], offer["body"] | {"version": None}


async def _offer_again(interaction: Interaction, seat: Seat, stale: Form) -> None:
    """Shows what has changed. A form that is still on offer keeps what was entered."""
    notice = "That has changed since you opened it, so nothing was done."
    subject = await seat.client.request("GET", stale.path)
    fresh = panels.forms_of(stale.path, subject)
    same = [each for each in fresh if _request_of(each.offer) == _request_of(stale.offer)]
    if same and (stale.picked or stale.typed):
        form = replace(stale, id=same[0].id, offer=same[0].offer, label=same[0].label)
        await _redraw(interaction, form, f"{notice} {subject.get('text', '')}")
    else:
        await messages.show(interaction, panels.panel(seat, stale.path, subject, notice=notice))
