"""The one way in which the rules say no."""

import unicodedata
from collections.abc import Iterable

_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")  # would turn the sentence around


class Refusal(Exception):
    """A command can't be carried out. The message is plain text that names the cause and what would work."""


def listed(words: Iterable[str], last: str = "and", most: int = 12) -> str:
    """Words as a sentence lists them, cut short after `most`."""
    items = list(words)
    if len(items) > most:
        return f"{', '.join(items[:most])} and {len(items) - most} more"
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"


def quoted(text: object) -> str:
    """What a user wrote, short enough to repeat back."""
    words = " ".join(str(text)[:200].split())
    said = "".join(c for c in words if unicodedata.bidirectional(c) not in _REORDERING)
    if len(said) > 60:
        said = said[:59] + "…"
    return f"“{said}”"
