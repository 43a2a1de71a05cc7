"""A prompt's buttons in four rows of a phone. Those that find no room are folded into one menu."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.views.kit import ids, screen
from bot.views.kit.message import Button, Choice, Menu, Row

MOST_ROWS = 4


class Folded(ids.Id, frozen=True, tag="folded"):
    """A menu whose values are buttons' ids. The router takes a choice in it for a press of that button."""


class Buttons(Struct, frozen=True):
    groups: Sequence[Sequence[Button]]  # each starts a row of its own, while there is room
    spare: Sequence[Button] = ()  # those of them that may be folded, the first to go first
    folded: Sequence[Button] = ()  # those that are in the menu in any case
    placeholder: str = ""

    def rows(self) -> list[Row]:
        """Only the first of the highlighted buttons stays so."""
        rows: list[Row] = []
        for count in range(len(self.spare) + 1):
            rows = self._folding(self.spare[:count])
            if len(rows) <= MOST_ROWS:
                break
        return _one_highlighted(rows)

    def _folding(self, gone: Sequence[Button]) -> list[Row]:
        entries = [Choice(button.label, button.id, button.about) for button in (*self.folded, *reversed(gone))]
        menu: list[Row] = [Menu(self.placeholder, str(Folded()), entries)] if entries else []
        first, *rest = ([button for button in group if button not in gone] for group in self.groups)
        later = [row for group in rest for row in screen.wrapped(group)]
        apart = [*screen.wrapped(first), *menu, *later] if self.folded else [*screen.wrapped(first), *later, *menu]
        if len(apart) <= MOST_ROWS:
            return apart
        return [*screen.wrapped([button for group in (first, *rest) for button in group]), *menu]


def unfolded(groups: Sequence[Sequence[Button]]) -> list[Row]:
    """The rows in the common case, in which all have room. Otherwise none."""
    rows: list[Row] = []
    for group in groups:
        rows += screen.wrapped(group)
    return _one_highlighted(rows) if len(rows) <= MOST_ROWS else []


def _one_highlighted(rows: list[Row]) -> list[Row]:
    highlighted = [button for row in rows if not isinstance(row, Menu) for button in row if button.style == "primary"]
    if len(highlighted) < 2:
        return rows
    result: list[Row] = []
    for row in rows:
        if isinstance(row, Menu):
            result.append(row)
        else:
            result.append([button if button is highlighted[0] else _subdued(button) for button in row])
    return result


def _subdued(button: Button) -> Button:
    return replace(button, style="secondary") if button.style == "primary" else button


def is_folded(row: Row) -> bool:
    return isinstance(row, Menu) and row.id == str(Folded())
