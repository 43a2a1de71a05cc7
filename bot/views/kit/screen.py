"""How much of a phone's screen a message takes. The figures are pixels of the practice table, 390 px wide."""

import re
import textwrap
from collections.abc import Sequence
from functools import lru_cache

from bot.views.kit.message import ROW, Button, Embed, Menu, Message, Row

SCREEN = 560  # what the channel shows at once
LETTERS, LINE = 36, 19  # of an embed's text
BUTTON_ROW = 40
_ROW_WIDTH = 300
_UNSEEN = re.compile(r"[*_`~\\]")
_MENTION = re.compile(r"<[@#t][^>]*>")


def lines(markdown: str, letters: int = LETTERS) -> int:
    count = 0
    for line in _UNSEEN.sub("", markdown).splitlines():
        count += 1 if len(line) <= letters else _wrapped(line, letters)
    return count


@lru_cache(maxsize=2048)
def _wrapped(line: str, letters: int) -> int:
    return len(textwrap.wrap(line, letters)) or 1


def height(message: Message) -> int:
    pixels = 24 + 22 * lines(_MENTION.sub("@someone", message.content)) + rows_height(message.rows)
    if message.picture:
        pixels += 16 + message.picture.height
    return pixels + sum(map(_embed_height, message.embeds))


def _embed_height(embed: Embed) -> int:
    pixels = 34 + LINE * lines(embed.text)
    if embed.title:
        pixels += 12 + 22 * lines(embed.title, 28)
    if embed.footer:
        pixels += 8 + 17 * lines(embed.footer, 40)
    return pixels


def rows_height(rows: Sequence[Row]) -> int:
    count = 0
    for row in rows:
        count += 1 if isinstance(row, Menu) or len(row) == 1 else len(wrapped(row))
    return BUTTON_ROW * count


def wrapped(buttons: Sequence[Button]) -> list[Row]:
    """The buttons in their order, in rows that a phone need not break."""
    rows: list[list[Button]] = []
    left = 0
    for button in buttons:
        width = 32 + 7 * len(button.label)
        if width > left or len(rows[-1]) == ROW:
            rows.append([])
            left = _ROW_WIDTH
        rows[-1].append(button)
        left -= width
    return list(rows)
