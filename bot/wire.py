"""From a view's message to what discord.py sends."""

from io import BytesIO
from typing import Any

import discord

from bot.views.message import OPTIONS, ROW, ROWS, Embed, Menu, Message, cut, fitted
from rules.system import Box

BOX_CHARACTERS = 4000
_NOBODY = discord.AllowedMentions.none()


def to_send(message: Message) -> dict[str, Any]:
    """Keywords for sending it as a new message."""
    keywords = _common(message)
    if message.rows:
        keywords["view"] = _view(message)
    if message.files:
        keywords["files"] = _files(message)
    return keywords


def to_edit(message: Message) -> dict[str, Any]:
    """Keywords for making an existing message into it."""
    keywords = _common(message) | {"view": _view(message) if message.rows else None}
    return keywords | {"attachments": _files(message)} if message.files else keywords


def _common(message: Message) -> dict[str, Any]:
    mentions = _NOBODY
    if message.pings:
        users = [discord.Object(user) for user in message.pings]
        mentions = discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)
    embeds = [_embed(embed) for embed in fitted(message.embeds)]
    return {"content": message.content or None, "embeds": embeds, "allowed_mentions": mentions}


def _embed(embed: Embed) -> discord.Embed:
    # Discord turns down an embed with nothing in it.
    text = embed.text or (None if embed.title or embed.footer else "Done.")
    made = discord.Embed(title=embed.title or None, description=text, colour=int(embed.colour))
    if embed.footer:
        made.set_footer(text=embed.footer)
    if embed.image:
        made.set_image(url=f"attachment://{embed.image}")
    return made


def _files(message: Message) -> list[discord.File]:
    return [discord.File(BytesIO(content), name) for name, content in message.files]


def _view(message: Message) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(message.rows[:ROWS]):
        if isinstance(row, Menu):
            options = [
                discord.SelectOption(
                    label=cut(each.label, 100), value=each.value, description=cut(each.description, 100) or None
                )
                for each in row.choices[:OPTIONS]
            ]
            view.add_item(discord.ui.Select(custom_id=row.id, placeholder=row.placeholder, options=options, row=number))
            continue
        for button in row[:ROW]:
            style, label = discord.ButtonStyle[button.style], cut(button.label, 80)
            view.add_item(
                discord.ui.Button(label=label, custom_id=button.id, style=style, disabled=button.disabled, row=number)
            )
    # Presses are routed by their ids, so discord.py need keep no view in memory.
    view.stop()
    return view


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
    found = {node["custom_id"]: node["value"] or ""} if "value" in node else {}
    for child in [*node.get("components", []), *filter(None, [node.get("component")])]:
        found |= submitted(child)
    return found
