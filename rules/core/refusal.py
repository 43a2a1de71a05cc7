"""The one way in which the rules say no."""

import unicodedata
from typing import Self

from rules.core.words import Argument, Text, msg

_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")  # would turn the sentence around


class Refusal(Exception):
    """A command can't be carried out. The template names the cause and what would work, in plain text."""

    def __init__(self, template: str | Text = "", /, **arguments: Argument) -> None:
        self.text = msg(template, **arguments) if isinstance(template, str) else template
        super().__init__(self.text)

    def detached(self) -> Self:
        """A copy with no traceback. Keep only such a copy, and raise only a copy of that.

        A traceback holds its callers' variables. With the refusal among them, a whole fight or file would stay
        in memory until the next full collection.
        """
        copy = type(self).__new__(type(self), *self.args)
        vars(copy).update(vars(self))
        return copy


def quoted(text: object) -> Text:
    """What a user wrote, short enough to repeat back."""
    words = " ".join(str(text)[:200].split())
    said = "".join(c for c in words if unicodedata.bidirectional(c) not in _REORDERING)
    if len(said) > 60:
        said = said[:59] + "…"
    return msg("“{text}”", text=said)
