"""What a reader may know: the one place where hidden fighters and NPCs' figures are kept from players."""

from msgspec import Struct

from bot.views.text import bar, figure
from rules.core.events import Did, Entry, Event
from rules.core.fight import AnyFight
from rules.core.system import AnySystem
from rules.engine.access import sees_figures

GROUP_MARK = Did(None, "together")
_ABOUT_NOBODY = ("leftover", "kept", GROUP_MARK.deed)


class Audience(Struct, frozen=True):
    system: AnySystem
    gm: bool  # the reader is a GM, and nobody else sees the message
    masked: bool  # NPCs' figures are kept from the reader

    @classmethod
    def of(cls, fight: AnyFight, gm: bool = False) -> "Audience":
        return cls(fight.system, gm, not sees_figures(fight, gm))

    def seen(self, entry: Entry) -> list[Event]:
        """The events of an action that the reader may be told."""
        if not self.gm and is_secret(entry):
            return []
        return [event for event in entry if (self.gm or not event.secret) and event != GROUP_MARK]

    def pool(self, name: str, current: int, most: int, npc: bool, with_bar: bool = True, label: bool = True) -> str:
        """As in "`████░░` **13/15** strain", or "hurt"."""
        unit = name.upper() if len(name) <= 2 else name
        if npc and self.masked:
            word = f"*{_word(current, most)}*"
            return word if name == self.system.pools[0] else f"{unit}: {word}"
        figures = f"**{figure(current)}/{most}**"
        if label:
            figures += f" {unit}"
        return f"{bar(current, most)} {figures}" if with_bar else figures


def is_secret(entry: Entry) -> bool:
    """Whether an action concerns hidden fighters alone."""
    told = [event.secret for event in entry if not (isinstance(event, Did) and event.deed in _ABOUT_NOBODY)]
    return bool(told) and all(told)


def _word(current: int, most: int) -> str:
    if current >= most:
        return "unhurt"
    if current <= 0:
        return "at the limit"
    if 3 * current > 2 * most:
        return "scratched"
    return "hurt" if 3 * current > most else "badly hurt"
