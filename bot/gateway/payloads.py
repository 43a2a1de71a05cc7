"""From a view's message to what discord.py sends."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import discord

from bot.views.message import OPTIONS, ROW, ROWS, Button, Embed, Menu, Message, Row, cut, fitted
from rules.core.system import Box

BOX_CHARACTERS = 4000
_NOBODY = discord.AllowedMentions.none()


def to_send(message: Message) -> dict[str, Any]:
    """Keywords for sending it as a new message."""
    keywords = _common(message)
    if message.rows:
        keywords["view"] = _view(message.rows)
    if message.files:
        keywords["files"] = _files(message)
    return keywords


def to_edit(message: Message) -> dict[str, Any]:
    """Keywords for making an existing message into it."""
    keywords = _common(message)
    keywords["view"] = _view(message.rows) if message.rows else None
    if message.files:
        keywords["attachments"] = _files(message)
    return keywords


def _common(message: Message) -> dict[str, Any]:
    mentions = _NOBODY
    if message.pings:
        users = [discord.Object(user) for user in message.pings]
        mentions = discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)
    embeds = [_embed(embed) for embed in fitted(message.embeds)]
    return {"content": message.content or None, "embeds": embeds, "allowed_mentions": mentions}


def _embed(embed: Embed) -> discord.Embed:
    made = discord.Embed(title=embed.title or None, description=embed.text or None, colour=int(embed.colour))
    if not (embed.title or embed.text or embed.footer):
        made.description = "Done."  # Discord turns down an embed with nothing in it
    if embed.footer:
        made.set_footer(text=embed.footer)
    if embed.image:
        made.set_image(url=f"attachment://{embed.image}")
    return made


def _files(message: Message) -> list[discord.File]:
    return [discord.File(BytesIO(content), name) for name, content in message.files]


def _view(rows: Sequence[Row]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(rows[:ROWS]):
        if isinstance(row, Menu):
            view.add_item(_menu(row, number))
        else:
            for button in row[:ROW]:
                view.add_item(_button(button, number))
    view.stop()  # presses are routed by their ids, so discord.py need not keep it in memory
    return view


def _menu(menu: Menu, row: int) -> discord.ui.Select[discord.ui.View]:
    select: discord.ui.Select[discord.ui.View] = discord.ui.Select(
        custom_id=menu.id, placeholder=menu.placeholder, row=row
    )
    for choice in menu.choices[:OPTIONS]:
        description = cut(choice.description, 100) or None
        select.add_option(label=cut(choice.label, 100), value=choice.value, description=description)
    return select


def _button(button: Button, row: int) -> discord.ui.Button[discord.ui.View]:
    return discord.ui.Button(
        custom_id=button.id,
        label=cut(button.label, 80),
        style=discord.ButtonStyle[button.style],
        disabled=button.disabled,
        row=row,
    )


def modal(title: str, custom_id: str, boxes: tuple[Box, ...]) -> discord.ui.Modal:
    form = discord.ui.Modal(title=cut(title, 45), custom_id=custom_id, timeout=None)
    for box in boxes:
        field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=box.key,
            style=discord.TextStyle.short if box.key == "name" else discord.TextStyle.paragraph,
            default=box.text or None,
            placeholder=cut(box.hint, 100) or None,
            required=box is boxes[0],
        )
        form.add_item(discord.ui.Label(text=cut(box.label, 45), component=field))
    form.stop()
    return form


def submitted(node: Any) -> dict[str, str]:
    """The text of each box in a submitted form."""
    found = {}
    if "value" in node:
        found[node["custom_id"]] = node["value"] or ""
    if node.get("component"):
        found |= submitted(node["component"])
    for child in node.get("components", []):
        found |= submitted(child)
    return found
