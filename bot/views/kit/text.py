"""Small pieces of wording, and the one place where users' text is escaped."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from itertools import groupby

from babel.numbers import format_decimal, format_percent

from rules.core.words import Text, Words, decimal, language, listed, tr, worded

_MARKUP = re.compile(r"[\\*_~`|\[\]]|(?<!\S)[>#]")
_LIST_MARK = re.compile(r"(?m)^(\d*)(?=[-+.]\s|-#)")
_LIVE = re.compile(r"(@|<(?=\S)|:(?=/|\w+:))")  # mentions, timestamps, links and emoji codes
_FRACTIONS = {1 / 10: "⅒", 1 / 5: "⅕", 1 / 3: "⅓", 0.5: "½", 1.5: "1½", 2.5: "2½"}
_COMMAND = re.compile(r"(?<![^\s(*])/(?=\w)")
_BREAKS = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_NUMBERED = re.compile(r"(.+) ([1-9][0-9]{0,5})")
BAR = 10


def escaped(text: str) -> str:
    """Escapes text so that Discord shows it as it was typed."""
    return _LIVE.sub("\\1\u200b", _LIST_MARK.sub("\\1\u200b", _MARKUP.sub(r"\\\g<0>", text)))


def plain(text: str | Text) -> str:
    """Escapes a name or a label. It stays on one line, and never becomes the mention of a command."""
    return _plain(str(text))


@lru_cache(maxsize=2048)
def _plain(text: str) -> str:
    return _no_command(escaped(_BREAKS.sub(" ", text)))


def shown(words: Words, context: str = "") -> str:
    """A key or a label from the rules, translated and escaped."""
    return _plain(worded(words, context))


def sentence(text: str | Text) -> str:
    """Escapes text whose own commands may be tapped. A name among a Text's arguments never becomes one."""
    return escaped(text if isinstance(text, str) else text.worded(_no_command))


def _no_command(name: str) -> str:
    return _COMMAND.sub("/\u200b", name)


def bold(text: str | Text) -> str:
    return f"**{plain(text)}**"


def figure(value: float) -> str:
    """A number with a true minus sign, and the common fractions as such."""
    if value in _FRACTIONS:
        return _FRACTIONS[value]
    text = str(value) if isinstance(value, int) else decimal(float(f"{value:g}"))
    return text.replace("-", "−")


def signed(value: int) -> str:
    return f"+{value}" if value >= 0 else figure(value)


def one_decimal(value: float) -> str:
    """A mean or an estimate, which keeps its decimal even if that is 0."""
    return format_decimal(round(value, 1), "0.0", locale=language())


def percent(chance: float) -> str:
    """A chance as a percentage to one decimal. It is never rounded to 0% or 100%."""
    tenths = round(1000 * chance + 1e-8)
    if tenths == 0 and chance > 1e-12:
        return "<" + _percent(1, language())
    if tenths == 1000 and chance < 1 - 1e-12:
        return ">" + _percent(999, language())
    return _percent(tenths, language())


@lru_cache(maxsize=2048)
def _percent(tenths: int, locale: str) -> str:
    return format_percent(Decimal(tenths) / 1000, locale=locale, decimal_quantization=False)


def aside(text: str) -> str:
    return "\n".join(f"*{line}*" for line in text.splitlines() if line)


def indented(text: str) -> str:
    """Quotes text under its heading. A blank line ends the quote, for renderers that would let it run on."""
    return "".join(f"\n> {line}" for line in text.splitlines()) + "\n" if text else ""


def bar(current: int, most: int, width: int = BAR) -> str:
    """Draws a pool. The bar is never full for the hurt, and never empty for the standing."""
    if current <= 0 or most <= 0:
        filled = 0
    elif current >= most:
        filled = width
    else:
        filled = min(width - 1, max(1, width * current // most))
    return f"`{'█' * filled}{'░' * (width - filled)}`"


def headed(name: str, value: str) -> str:
    """As in "Kay: prone", with the language's spacing."""
    return tr("{name}: {value}", name=name, value=value)


def dotted(parts: Iterable[str | Text]) -> str:
    return " · ".join(filter(None, map(str, parts)))


@lru_cache(maxsize=2048)
def numbered(name: str) -> tuple[str, int]:
    """Splits "Bandit 3" into its stem and its number, which is 0 if it has none."""
    found = _NUMBERED.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, 0)


def names(group: Iterable[str], most: int = 6) -> str:
    """Lists fighters as in "Bandit 1–4, 7 and Gawain", with at most that many kinds. The text is not escaped."""
    members = tuple(group)
    return "".join(members) if len(members) < 2 else _names(members, most, language())


@lru_cache(maxsize=512)  # much the same fighters are waited for in every round
def _names(members: tuple[str, ...], most: int, _language: str) -> str:
    if len(members) == 2:
        return str(listed(members))
    kinds: dict[tuple[str, bool], list[int]] = {}
    for stem, number in map(numbered, members):
        kinds.setdefault((stem, bool(number)), []).append(number)
    texts = [_kind(stem, sorted(numbers)) for (stem, _), numbers in kinds.items()]
    if len(texts) <= most + 1:
        return str(listed(texts, most=most + 1))
    rest = sum(map(len, list(kinds.values())[most:]))
    return tr("{items} and {count} more", items=", ".join(texts[:most]), count=rest)


def runs(order: Iterable[str]) -> str:
    """Lists fighters in the order given, as in "Bandit 4, 2 › Gawain › Bandit 1". The text is not escaped."""
    return _runs(tuple(order))


@lru_cache(maxsize=512)
def _runs(order: tuple[str, ...]) -> str:
    texts = []
    for (stem, _), run in groupby(map(numbered, order), lambda name: (name[0], bool(name[1]))):
        texts.append(_kind(stem, [number for _, number in run]))
    return " › ".join(texts)


def _kind(stem: str, numbers: list[int]) -> str:
    if not numbers[0]:
        return stem
    texts = []
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        span = [str(number) for _, number in run]
        texts += [f"{span[0]}–{span[-1]}"] if len(span) > 2 else span
    return f"{stem} {', '.join(texts)}"


def unmarked(markdown: str) -> str:
    """Removes the views' markup, for a file or a terminal."""
    return re.sub(r"(?m)\\(.)|[*`\u200b]|__|~~|^>", lambda found: found[1] or "", markdown)
