"""Small pieces of wording, and the one place where users' text is escaped."""

import re
from collections.abc import Iterable
from functools import lru_cache

_MARKUP = re.compile(r"[\\*_~`|\[\]]|(?<!\S)[>#]")
_LIST_MARK = re.compile(r"(?m)^(\d*)(?=[-+.]\s|-#)")
_LIVE = re.compile(r"(@|<(?=\S)|:(?=/|\w+:))")  # mentions, timestamps, links and emoji codes
_FRACTIONS = {0.5: "½", 1.5: "1½", 2.5: "2½"}
BAR = 10


def escaped(text: str) -> str:
    """Escapes text so that Discord shows it as it was typed."""
    return _LIVE.sub("\\1\u200b", _LIST_MARK.sub("\\1\u200b", _MARKUP.sub(r"\\\g<0>", text)))


plain = lru_cache(maxsize=2048)(escaped)  # for names and labels, which come again and again


def bold(text: str) -> str:
    return f"**{plain(text)}**"


def figure(value: float) -> str:
    """A number with a true minus sign, and halves as fractions."""
    if value in _FRACTIONS:
        return _FRACTIONS[value]
    text = str(value) if isinstance(value, int) else f"{value:g}"
    return text.replace("-", "−")


def signed(value: int) -> str:
    return f"+{value}" if value >= 0 else figure(value)


def percent(chance: float) -> str:
    """A chance as a percentage to one decimal. It is never rounded to 0% or 100%."""
    text = f"{100 * chance + 1e-9:.1f}".removesuffix(".0")
    if text == "0" and chance > 1e-12:
        return "<0.1%"
    return ">99.9%" if text == "100" and chance < 1 - 1e-12 else f"{text}%"


def aside(text: str) -> str:
    return "\n".join(f"*{line}*" for line in text.splitlines() if line)


def indented(text: str) -> str:
    """Quotes text under its heading. A blank line ends the quote, for renderers that would let it run on."""
    return "".join(f"\n> {line}" for line in text.splitlines()) + "\n" if text else ""


def bar(current: int, most: int) -> str:
    """Draws a pool. The bar is never full for the hurt, and never empty for the standing."""
    if current <= 0 or most <= 0:
        filled = 0
    elif current >= most:
        filled = BAR
    else:
        filled = min(BAR - 1, max(1, BAR * current // most))
    return f"`{'█' * filled}{'░' * (BAR - filled)}`"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def dotted(parts: Iterable[str]) -> str:
    return " · ".join(filter(None, parts))


def unmarked(markdown: str) -> str:
    """Removes the views' markup, for a file or a terminal."""
    return re.sub(r"(?m)\\(.)|[*`\u200b]|__|^>", lambda found: found[1] or "", markdown)
