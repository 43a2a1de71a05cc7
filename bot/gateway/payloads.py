"""From a view's message to what discord.py sends."""

import re
from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from itertools import chain
from typing import Any

import discord

from bot.views.kit.message import OPTIONS, ROW, ROWS, Button, Choice, Embed, Menu, Message, Row, cut, fitted
from rules.core.system import Box
from rules.core.words import tr, worded

Keywords = dict[str, Any]

BOX_CHARACTERS = 4000
_ALT_CHARACTERS = 1024
_LABEL_CHARACTERS = 80
_MOST_SPARES = 32  # views of one shape
_STYLES = {style.name: style for style in discord.ButtonStyle}
_NOBODY = discord.AllowedMentions.none()
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")  # these turn the text that follows them around


def to_send(message: Message) -> Keywords:
    """Keywords for sending it as a new message."""
    keywords = _common(message)
    if message.rows:
        keywords["view"] = _view(message.rows)
    if message.files:
        keywords["files"] = _files(message)
    return keywords


class Parcel:
    """A message with its keywords, as from `to_send`. Once it is `done`, its view serves another of the same shape.

    Rewriting a view's buttons costs a fifth of what making them does.
    """

    def __init__(self, message: Message) -> None:
        self.message = message
        self._spares: deque[discord.ui.View] | None = None
        rows = [row for row in message.rows if not isinstance(row, Menu)]
        if message.files or not rows or len(rows) < len(message.rows):
            self.keywords = to_send(message)
            return
        self._spares = _spare_views(tuple(map(len, rows)))
        view = _rewritten(self._spares.pop(), rows) if self._spares else _view(rows)
        self.keywords = _common(message) | {"view": view}

    def done(self) -> None:
        if self._spares is not None:
            self._spares.append(self.keywords.pop("view"))


def to_edit(message: Message) -> Keywords:
    """Keywords for making an existing message into it."""
    emptied = {"content": _text(message.content) or "", "attachments": _files(message)}
    return _common(message) | with_rows(message.rows) | emptied


def with_rows(rows: Sequence[Row]) -> Keywords:
    """Keywords for changing only a message's buttons and menus."""
    return {"view": _view(rows) if rows else None}


def with_picture(message: Message, image: bytes) -> Keywords:
    """Keywords for adding the message's picture to its last embed, once the message has been sent."""
    assert message.picture is not None
    embeds = [_embed(embed) for embed in fitted(message.embeds)]
    embeds[-1].set_image(url=f"attachment://{message.picture.name}")
    return {
        "embeds": embeds,
        "attachments": [*_files(message), _file(message.picture.name, image, message.picture.alt)],
    }


def _common(message: Message) -> Keywords:
    mentions = _NOBODY
    if message.pings:
        users = [discord.Object(user) for user in message.pings]
        mentions = discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)
    embeds = [_embed(embed) for embed in fitted(message.embeds)]
    return {"content": _text(message.content), "embeds": embeds, "allowed_mentions": mentions}


def _text(text: str) -> str | None:
    """Text as Discord takes it: None if there is none."""
    return _REORDERING.sub("", text) or None


def _embed(embed: Embed) -> discord.Embed:
    made = discord.Embed(title=_text(embed.title), description=_text(embed.text), colour=int(embed.colour))
    if not (embed.title or embed.text or embed.footer):
        made.description = tr("Done.")  # Discord turns down an embed with nothing in it
    if embed.footer:
        made.set_footer(text=_text(embed.footer))
    if embed.image:
        made.set_image(url=f"attachment://{embed.image}")
    return made


def _files(message: Message) -> list[discord.File]:
    return [_file(name, content, message.alts.get(name, "")) for name, content in message.files]


def _file(name: str, content: bytes, alt: str) -> discord.File:
    return discord.File(BytesIO(content), name, description=_text(cut(alt, _ALT_CHARACTERS)))


@lru_cache(maxsize=16)
def _spare_views(shape: tuple[int, ...]) -> deque[discord.ui.View]:
    return deque(maxlen=_MOST_SPARES)


def _rewritten(view: discord.ui.View, rows: Sequence[Sequence[Button]]) -> discord.ui.View:
    items: list[Any] = view.children
    buttons = chain.from_iterable(row[:ROW] for row in rows[:ROWS])
    for item, button in zip(items, buttons, strict=True):
        item.custom_id, item.label = button.id, cut(button.label, _LABEL_CHARACTERS)
        item.style, item.disabled = _STYLES[button.style], button.disabled
    return view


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
    choices = menu.choices[:OPTIONS]
    select: discord.ui.Select[discord.ui.View] = discord.ui.Select(
        custom_id=menu.id, placeholder=menu.placeholder, max_values=min(menu.most, len(choices)) or 1, row=row
    )
    for choice in choices:
        description = _text(cut(choice.description, 100))
        select.add_option(label=cut(choice.label, 100), value=choice.value, description=description)
    return select


def _button(button: Button, row: int) -> discord.ui.Button[discord.ui.View]:
    return discord.ui.Button(
        custom_id=button.id,
        label=cut(button.label, _LABEL_CHARACTERS),
        style=_STYLES[button.style],
        disabled=button.disabled,
        row=row,
    )


def rows_of(message: discord.Message) -> list[Row]:
    """A sent message's buttons and menus, as a view made them."""
    rows: list[Row] = []
    for row in message.components:
        parts = row.children if isinstance(row, discord.ActionRow) else []
        buttons = [_button_from(part) for part in parts if isinstance(part, discord.Button)]
        if buttons:
            rows.append(buttons)
        rows += [_menu_from(part) for part in parts if isinstance(part, discord.SelectMenu)]
    return rows


def _button_from(sent: discord.Button) -> Button:
    style: Any = sent.style.name
    return Button(sent.label or "", sent.custom_id or "", style, sent.disabled)


def _menu_from(sent: discord.SelectMenu) -> Menu:
    choices = [Choice(option.label, option.value, option.description or "") for option in sent.options]
    return Menu(sent.placeholder or "", sent.custom_id or "", choices, sent.max_values)


def modal(title: str, custom_id: str, boxes: tuple[Box, ...]) -> discord.ui.Modal:
    form = discord.ui.Modal(title=cut(title, 45), custom_id=custom_id, timeout=None)
    for box in boxes:
        field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=box.key,
            style=discord.TextStyle.short if box.key == "name" else discord.TextStyle.paragraph,
            default=box.text or None,
            placeholder=cut(worded(box.hint), 100) or None,
            required=box is boxes[0],
        )
        form.add_item(discord.ui.Label(text=cut(worded(box.label), 45), component=field))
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
