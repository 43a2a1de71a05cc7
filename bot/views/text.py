"""Small pieces of wording, and the one place where users' text is escaped."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rules.dice import Roll
from rules.events import Terms

_MARKUP = re.compile(r"[\\*_~`|\[\]]|(?<!\S)[>#]")
_LIST_MARK = re.compile(r"(?m)^(\d*)(?=[-+.]\s|-#)")
_LIVE = re.compile(r"(@|<(?=\S)|:(?=/|\w+:))")  # mentions, timestamps, links and emoji codes
_FRACTIONS = {0.5: "½", 1.5: "1½", 2.5: "2½"}
BAR = 10


def escaped(text: str) -> str:
    """Text that Discord shows as it was typed."""
    return _LIVE.sub("\\1\u200b", _LIST_MARK.sub("\\1\u200b", _MARKUP.sub(r"\\\g<0>", text)))


plain = lru_cache(maxsize=2048)(escaped)  # for names and labels, which come again and again


def bold(text: str) -> str:
    return f"**{plain(text)}**"


def figure(value: float) -> str:
    return _FRACTIONS.get(value) or (str(value) if isinstance(value, int) else f"{value:g}").replace("-", "−")


def signed(value: int) -> str:
    return f"+{value}" if value >= 0 else figure(value)


def percent(chance: float) -> str:
    """To one decimal, and never rounded to a certainty that isn't one."""
    text = f"{100 * chance + 1e-9:.1f}".removesuffix(".0")
    if text == "0" and chance > 1e-12:
        return "<0.1%"
    return ">99.9%" if text == "100" and chance < 1 - 1e-12 else f"{text}%"


def summed(terms: Terms) -> str:
    """As in "sword 14 + longsword 3 − wounds 1". Terms of 0 are left out."""
    text = ""
    for label, value in terms:
        if value:
            sign = " − " if value < 0 else " + "
            text += f"{sign}{plain(label)} {abs(value)}" if label else f"{sign}{abs(value)}"
    return text.removeprefix(" + ").strip()


def rolled(roll: Roll) -> str:
    name = f"{roll.count if roll.count != 1 else ''}d{roll.sides}"
    if not roll.faces:
        return f"🎲 {name} **{roll.total}** (entered)"
    faces = f" ({' '.join(map(str, roll.faces))})" if len(roll.faces) > 1 else ""
    return f"🎲 {name} **{roll.total}**{faces}"


def bar(current: int, most: int) -> str:
    """Never full for the hurt, and never empty for the standing."""
    filled = 0 if current <= 0 or most <= 0 else BAR if current >= most else min(BAR - 1, max(1, BAR * current // most))
    return f"`{'█' * filled}{'░' * (BAR - filled)}`"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def dotted(parts: Iterable[str]) -> str:
    return " · ".join(filter(None, parts))


def unmarked(markdown: str) -> str:
    """The views' own text, for a file or a terminal."""
    return re.sub(r"\\(.)|[*`\u200b]", lambda found: found[1] or "", markdown)
