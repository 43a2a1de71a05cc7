"""From a view's message to what discord.py sends."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import discord

from bot.views.message import OPTIONS, ROW, ROWS, Embed, Menu, Message, Row, cut, fitted
from rules.core.system import Box

BOX_CHARACTERS = 4000
_BUTTON, _MENU = discord.ComponentType.button.value, discord.ComponentType.select.value
_STYLES = {style.name: style.value for style in discord.ButtonStyle}
_NOBODY = discord.AllowedMentions.none()


def to_send(message: Message) -> dict[str, Any]:
    """Keywords for sending it as a new message."""
    keywords = _common(message)
    if message.rows:
        keywords["view"] = _View(message.rows)
    if message.files:
        keywords["files"] = _files(message)
    return keywords


def to_edit(message: Message) -> dict[str, Any]:
    """Keywords for making an existing message into it."""
    keywords = _common(message) | {"view": _View(message.rows) if message.rows else None}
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


class _View(discord.ui.View):
    """Only drawn, since presses are routed by their ids. Building discord.py's items would slow every answer."""

    def __init__(self, rows: Sequence[Row]) -> None:
        super().__init__(timeout=None)
        self._drawn = [{"type": discord.ComponentType.action_row.value, "components": _row(row)} for row in rows[:ROWS]]
        self.stop()  # or discord.py would keep it in memory

    def to_components(self) -> list[dict[str, Any]]:
        return self._drawn


def _row(row: Row) -> list[dict[str, Any]]:
    if isinstance(row, Menu):
        options = [
            {"label": cut(each.label, 100), "value": each.value}
            | ({"description": cut(each.description, 100)} if each.description else {})
            for each in row.choices[:OPTIONS]
        ]
        return [{"type": _MENU, "custom_id": row.id, "placeholder": row.placeholder, "options": options}]
    return [
        {
            "type": _BUTTON,
            "custom_id": each.id,
            "label": cut(each.label, 80),
            "style": _STYLES[each.style],
            "disabled": each.disabled,
        }
        for each in row[:ROW]
    ]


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
