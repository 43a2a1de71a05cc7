"""A channel as it stands, and a change to it once it is committed. This is all that the views know of the referee."""

from typing import Literal

from msgspec import Struct

from bot.fights.turn_state import TurnState
from rules.core.book import LANGUAGE
from rules.core.events import Entry
from rules.core.fight import AnyFight
from rules.core.state import AnyEncounter

Kind = Literal["opening", "action", "undo", "redo", "reminder"]


class Record(Struct, frozen=True):
    """A channel as it stands. The encounter may be one that has ended."""

    channel: int
    version: int = 0
    fight: int = 0
    encounter: AnyEncounter | None = None
    turn_state: TurnState = TurnState()

    @property
    def language(self) -> str:
        """Of all that everyone sees of the fight."""
        chosen = self.encounter.settings.get(LANGUAGE.name) if self.encounter else None
        return chosen if chosen in LANGUAGE.choices else LANGUAGE.default

    def is_fight(self, number: int) -> bool:
        """Whether a button made for the fight of that number is for this one, which an erasure may have renumbered."""
        return (self.turn_state.resumes or self.fight) <= number <= self.fight


class Outcome(Struct, frozen=True):
    """A committed change. For an undo or redo, `entry` is the action concerned."""

    kind: Kind
    record: Record
    entry: Entry
    called: tuple[int, ...]  # people who have newly come to be waited for
    fight: AnyFight  # the record's
